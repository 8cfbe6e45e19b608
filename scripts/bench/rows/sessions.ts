// Work on one session, against pi, at each size and in each shape.
import { equal } from 'node:assert/strict';
import { link, mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Outline } from '../conversation';
import { type Lab, SESSION_ID, type Stored } from '../lab';
import type { Cost } from '../probes/meter';
import { amount, atLeast, mb, ms, scales, type Section, staysResponsive, times } from '../report';
import { alternate } from '../statistics';

type Race = Record<'coppice' | 'pi' | 'floor', Cost>;

const COLUMNS = ['Entries', 'Shape', 'Floor', 'pi', 'Coppice', 'Speed-up'];

async function race(
  lab: Lab,
  title: string,
  measure: (stored: Stored) => Promise<Race>,
  withHeap = false,
): Promise<Section> {
  const section: Section = {
    title,
    rows: [withHeap ? [...COLUMNS, "pi's heap", "Coppice's heap"] : COLUMNS],
    targets: [],
  };
  for (const shape of ['chain', 'bushy'] as const) {
    const run = async (entries: Outline['entries']): Promise<Race> => {
      const { coppice, pi, floor } = await measure(await lab.stored({ entries, shape }));
      equal(coppice.count, pi.count, `${title}: Coppice and pi did not do the same work.`);
      const speeds = [ms(floor.ms), ms(pi.ms), ms(coppice.ms), times(pi.ms / coppice.ms)];
      section.rows.push([amount(entries), shape, ...speeds, mb(pi.keptBytes), mb(coppice.keptBytes)]);
      return { coppice, pi, floor };
    };
    await run(1000);
    const medium = (await run(10_000)).coppice;
    const { coppice, pi } = await run(100_000);

    const name = `${title}, ${shape}`;
    section.targets.push(
      atLeast(`${name}: speed-up at 100,000`, pi.ms / coppice.ms, 2, times),
      scales(`${name}: time`, medium.ms, coppice.ms),
    );
    if (!withHeap) continue;
    section.targets.push(
      atLeast(`${name}: pi's heap over Coppice's`, pi.keptBytes / coppice.keptBytes, 3, times),
      scales(`${name}: heap`, medium.keptBytes, coppice.keptBytes),
      staysResponsive(name, coppice.blockMs),
    );
  }
  return section;
}

export function open(lab: Lab): Promise<Section> {
  const measure = ({ home, journal, piFile }: Stored): Promise<Race> =>
    alternate(lab.rounds, {
      pi: () => lab.pi.open(piFile),
      coppice: () => lab.coppice.open(home, SESSION_ID),
      floor: () => lab.floor.read(journal),
    });
  return race(lab, 'Open', measure, true);
}

export function context(lab: Lab): Promise<Section> {
  return race(lab, 'Open and build the context', ({ home, journal, piFile }) =>
    alternate(lab.rounds, {
      pi: () => lab.pi.context(piFile),
      coppice: () => lab.coppice.context(home, SESSION_ID),
      floor: () => lab.floor.read(journal),
    }),
  );
}

export function fork(lab: Lab): Promise<Section> {
  return race(lab, 'Fork at the leaf', ({ journal, piFile }) => {
    let bytes = 0;
    const forkIn = async (home: string): Promise<Cost> => {
      await mkdir(join(home, 'sessions'));
      await link(journal, join(home, 'sessions', basename(journal)));
      const cost = await lab.coppice.fork(home, SESSION_ID);
      bytes = cost.bytes;
      return cost;
    };
    return alternate(lab.rounds, {
      pi: () => lab.inEmptyFolder((folder) => lab.pi.fork(piFile, folder)),
      coppice: () => lab.inEmptyFolder(forkIn),
      floor: () => lab.inEmptyFolder((folder) => lab.floor.write(join(folder, 'copy'), bytes)),
    });
  });
}
