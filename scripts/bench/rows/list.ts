import { equal } from 'node:assert/strict';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Home } from '../../../src/store/home';
import { flush, type Lab } from '../lab';
import type { Cost } from '../probes/meter';
import { amount, atLeast, ms, scales, type Section, times } from '../report';
import { alternate } from '../statistics';

export async function list(lab: Lab): Promise<Section> {
  const few = await listCopies(lab, 100);
  const many = await listCopies(lab, 1000);
  return {
    title: 'List sessions of 200 entries',
    rows: [
      ['Sessions', 'Floor', 'pi', 'Coppice', 'Speed-up', 'With no catalog', 'Speed-up'],
      ...[few, many].map(({ floor, pi, warm, cold }) => [
        ...[amount(pi.count), ms(floor.ms), ms(pi.ms)],
        ...[warm, cold].flatMap((cost) => [ms(cost.ms), times(pi.ms / cost.ms)]),
      ]),
    ],
    targets: [
      atLeast('List 1,000: speed-up', many.pi.ms / many.warm.ms, 20, times),
      atLeast('List 1,000 with no catalog: speed-up', many.pi.ms / many.cold.ms, 1, times),
      scales('List: time', few.warm.ms, many.warm.ms),
      scales('List with no catalog: time', few.cold.ms, many.cold.ms),
    ],
  };
}

async function listCopies(
  lab: Lab,
  sessions: number,
): Promise<Record<'pi' | 'cold' | 'warm' | 'floor', Cost>> {
  const { journal, piFile } = await lab.stored({ entries: 200, shape: 'chain' });
  return lab.inEmptyFolder(async (folder) => {
    const [home, piFolder] = [new Home(folder), join(folder, 'pi')];
    await Promise.all([mkdir(home.sessions), mkdir(piFolder)]);
    for (let index = 0; index < sessions; index++) {
      await copy(journal, home.journal(`s${index}`));
      await copy(piFile, join(piFolder, `s${index}.jsonl`));
    }
    const costs = await alternate(lab.rounds, {
      pi: () => lab.pi.list(piFolder),
      cold: async () => {
        await rm(home.catalog, { force: true });
        return lab.coppice.list(folder);
      },
      warm: () => lab.coppice.list(folder),
      floor: () => lab.floor.stat(home.sessions),
    });
    for (const [name, { count }] of Object.entries(costs)) equal(count, sessions, `${name} lost sessions.`);
    return costs;
  });
}

const copy = (from: string, to: string): Promise<void> => copyFile(from, to).then(() => flush(to));
