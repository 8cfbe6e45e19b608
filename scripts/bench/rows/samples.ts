// Real sessions: the largest files of a folder, and pi's own time for those that are pi's.
import { copyFile, readdir, stat } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { openForeign } from '../../../src/formats/readers';
import { Home } from '../../../src/store/home';
import type { Lab } from '../lab';
import { amount, mb, ms, type Section, times } from '../report';
import { alternate } from '../statistics';

const LARGEST = 5;

export async function samples(lab: Lab, folder: string): Promise<Section> {
  const rows = [['File', 'Size', 'Turns', 'Import', 'Longest block', 'Open', "pi's open", 'Speed-up']];
  for (const { file, size } of await filesBySize(folder)) {
    const foreign = await openForeign(file).catch(() => undefined);
    if (!foreign) continue;
    const figures = await lab.inEmptyFolder((home) =>
      measure(lab, home, file, foreign.reader.agent === 'pi'),
    );
    if (rows.push([relative(folder, file), mb(size), ...figures]) > LARGEST) break;
  }
  if (rows.length === 1) throw new Error(`${folder} holds no session that Coppice reads.`);
  return { title: 'Real sessions', rows, targets: [] };
}

async function measure(lab: Lab, home: string, file: string, isPis: boolean): Promise<string[]> {
  const { imported } = await alternate(lab.rounds, {
    imported: () => lab.inEmptyFolder((empty) => lab.coppice.import(empty, file)),
  });
  await lab.coppice.import(home, file);
  const [largest] = await filesBySize(new Home(home).sessions);
  const id = basename(largest?.file ?? '', '.jsonl');
  const open = (): Promise<{ ms: number }> => lab.coppice.open(home, id);
  const figures = [amount(imported.count), ms(imported.ms), ms(imported.blockMs)];
  if (!isPis) return [...figures, ms((await alternate(lab.rounds, { open })).open.ms)];

  // pi rewrites a file of an older version when it first opens it, so it gets a copy and that turn for free.
  const copy = join(home, 'pi.jsonl');
  await copyFile(file, copy);
  await lab.pi.open(copy);
  const costs = await alternate(lab.rounds, { pi: () => lab.pi.open(copy), open });
  return [...figures, ms(costs.open.ms), ms(costs.pi.ms), times(costs.pi.ms / costs.open.ms)];
}

async function filesBySize(folder: string): Promise<{ file: string; size: number }[]> {
  const files: { file: string; size: number }[] = [];
  for (const name of await readdir(folder, { recursive: true })) {
    const file = join(folder, name);
    const stats = await stat(file);
    if (stats.isFile()) files.push({ file, size: stats.size });
  }
  return files.sort((a, b) => b.size - a.size);
}
