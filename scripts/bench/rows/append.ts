import { stat, truncate } from 'node:fs/promises';
import { type Lab, SESSION_ID } from '../lab';
import { amount, atMost, ms, type Section, times } from '../report';
import { alternate } from '../statistics';

const WRITES = 300;
const TEXT = 'some words '.repeat(100).slice(0, 1000);

type Times = Record<'pi' | 'floor' | 'append' | 'move', { ms: number }> & { entries: number };

export async function append(lab: Lab): Promise<Section> {
  const small = await timesAt(lab, 100);
  const large = await timesAt(lab, 100_000);
  const overFloor = (sizes: Times, work: 'append' | 'move'): number => sizes[work].ms / sizes.floor.ms;
  return {
    title: 'Append, and move the leaf',
    rows: [
      ['Entries', 'Floor', "pi's append, not synced", 'Append', 'Over the floor', 'Move', 'Over the floor'],
      ...[small, large].map((at) => [
        ...[amount(at.entries), ms(at.floor.ms), ms(at.pi.ms)],
        ...(['append', 'move'] as const).flatMap((work) => [ms(at[work].ms), times(overFloor(at, work))]),
      ]),
    ],
    targets: (['append', 'move'] as const).flatMap((work) => {
      const name = work === 'append' ? 'Append' : 'Move';
      return [
        atMost(`${name}: over the floor`, Math.max(overFloor(small, work), overFloor(large, work)), 2, times),
        atMost(`${name}: at 100,000 over at 100`, large[work].ms / small[work].ms, 1.25, times),
      ];
    }),
  };
}

async function timesAt(lab: Lab, entries: number): Promise<Times> {
  const { home, journal, piFile } = await lab.stored({ entries, shape: 'chain' });
  const costs = await alternate(lab.rounds, {
    pi: () => undoing(piFile, () => lab.pi.append(piFile, WRITES, TEXT)),
    append: () => undoing(journal, () => lab.coppice.append(home, SESSION_ID, WRITES, TEXT)),
    floor: () => undoing(journal, () => lab.floor.append(journal, WRITES, TEXT)),
    move: () => undoing(journal, () => lab.coppice.move(home, SESSION_ID, WRITES)),
  });
  return { ...costs, entries };
}

/** Other rows use the same files. */
async function undoing<T>(file: string, work: () => Promise<T>): Promise<T> {
  const { size } = await stat(file);
  return work().finally(() => truncate(file, size));
}
