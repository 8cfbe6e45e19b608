// Work on one session, against pi.
import { copyFile, mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Home } from '../../../src/store/home';
import { type Lab, SESSION_ID } from '../lab';
import { type Cost, medianTime } from '../probes/meter';
import { mb, ms, type Section, staysResponsive } from '../report';
import { alternate } from '../statistics';
import { Transcript } from '../transcripts';
import { againstPi, heapOf, type Race, timeOf } from './against-pi';

const LONG = { entries: 100_000, shape: 'chain' } as const;
/** That many entries too. */
const BYTES_OF_LONG_TRANSCRIPT = 75e6;

export async function open(lab: Lab): Promise<Section> {
  const { home, journal, piFile } = await lab.stored(LONG);
  const context = (): Promise<Cost> => lab.coppice.context(home, SESSION_ID);
  const { pi, coppice, touched, unindexed } = await alternate(lab.rounds, {
    pi: () => lab.pi.context(piFile),
    unindexed: (): Promise<Cost> => rm(new Home(home).indexes, { recursive: true }).then(context),
    coppice: (): Promise<Cost> => lab.coppice.visit(home, SESSION_ID).then(context),
    touched: (): Promise<Cost> => utimes(journal, new Date(), new Date()).then(context),
  });
  await lab.coppice.visit(home, SESSION_ID);

  const short = await lab.stored({ entries: 1000, shape: 'chain' });
  const section = againstPi([
    timeOf('Open 100,000 entries, and build the context', { pi, coppice }, 5),
    timeOf('Open them after another program touched the file', { pi, coppice: touched }),
    timeOf('Open them the first time, with no index', { pi, coppice: unindexed }),
    heapOf('Heap kept for them', { pi, coppice }, 5),
    await moveLeaf(lab),
    await moveLeafAmongEdits(lab),
    timeOf('Open 1,000 entries', await openBoth(lab, short.piFile, short.home, SESSION_ID), 1),
    ...(lab.sample ? [await openSample(lab, lab.sample)] : []),
  ]);
  section.targets.push(staysResponsive('Open 100,000 entries', Math.max(coppice.blockMs, unindexed.blockMs)));
  return section;
}

/** Each program's start is what the same takes in a session of 100 entries. */
async function moveLeaf(lab: Lab): Promise<Race> {
  const wholeTimes = async (entries: number): Promise<Record<'pi' | 'coppice', { ms: number }>> => {
    // Sessions of their own, as the moves stay in them.
    const { home, piFile } = await lab.stored({ ...LONG, entries, messageBytes: 1000 });
    let turn = entries / 2 - 20;
    return alternate(3 * lab.rounds, {
      pi: () => medianTime(1, () => lab.pi.moveLeaf(piFile)),
      coppice: () => lab.command({ home: lab.folder, storePath: home }, 'branch', SESSION_ID, String(turn--)),
    });
  };
  const [start, { pi, coppice }] = [await wholeTimes(100), await wholeTimes(LONG.entries)];
  const work = '`coppice branch` in 100,000 entries, less its start';
  return { work, pi: pi.ms - start.pi.ms, coppice: coppice.ms - start.coppice.ms, unit: ms, target: 5 };
}

/** Here Coppice also works out which files differ at that turn, which pi does not. */
function moveLeafAmongEdits(lab: Lab): Promise<Race> {
  return lab.inEmptyFolder(async (home) => {
    const transcript = new Transcript(home, 'pi', 1);
    await transcript.write(BYTES_OF_LONG_TRANSCRIPT);
    const place = { home, cwd: transcript.cwd };
    await mkdir(place.cwd, { recursive: true });
    const id = (await lab.command(place, 'import', transcript.path)).output.trim();
    let turn = 2000;
    const coppice = (): Promise<{ ms: number }> => lab.command(place, 'branch', id, String(turn--));
    // The first two derive its files, and hold them against the disk.
    await coppice().then(coppice);
    const times = await alternate(lab.rounds, {
      pi: () => medianTime(1, () => lab.pi.moveLeaf(transcript.path)),
      coppice,
    });
    const work = 'The same among tool calls and edits, with its start';
    return { work, pi: times.pi.ms, coppice: times.coppice.ms, unit: ms };
  });
}

/** Runs this short are cheap, and vary much. */
function openBoth(
  lab: Lab,
  piFile: string,
  home: string,
  id: string,
): Promise<Record<'pi' | 'coppice', Cost>> {
  return alternate(3 * lab.rounds, {
    pi: () => lab.pi.open(piFile),
    coppice: () => lab.coppice.open(home, id),
  });
}

function openSample(lab: Lab, file: string): Promise<Race> {
  return lab.inEmptyFolder(async (home) => {
    await lab.coppice.import(home, file);
    const id = basename((await readdir(new Home(home).sessions))[0] ?? '', '.jsonl');
    await lab.coppice.visit(home, id);
    // pi rewrites a file of an older version when it first opens it, so it gets a copy and that turn for free.
    const copy = join(home, 'pi.jsonl');
    await copyFile(file, copy);
    await lab.pi.open(copy);
    const { pi, coppice } = await openBoth(lab, copy, home, id);
    // The two count different records as entries.
    const work = `Open a real pi session of ${mb((await stat(file)).size)}`;
    return timeOf(work, { pi, coppice: { ...coppice, count: pi.count } }, 1);
  });
}

export async function fork(lab: Lab): Promise<Section> {
  const races: Race[] = [];
  for (const shape of ['chain', 'bushy'] as const) {
    const { home, piFile } = await lab.stored({ ...LONG, shape });
    const costs = await alternate(lab.rounds, {
      pi: () => lab.inEmptyFolder((folder) => lab.pi.fork(piFile, folder)),
      coppice: () => lab.coppice.fork(home, SESSION_ID),
    });
    races.push(timeOf(`Fork 100,000 entries, ${shape}`, costs, 2));
  }
  return againstPi(races);
}
