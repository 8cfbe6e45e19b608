import { basename, dirname, join, resolve } from 'node:path';
import type { Surroundings } from '../reader';
import { itemsIn } from '../source/listing';

const THREAD_FOLDERS = ['sessions', 'archived_sessions'];
const ROLLOUT = /^rollout-.*\.jsonl(\.zst)?$/;

export const codexHome = ({ home, env }: Surroundings): string => env.CODEX_HOME || join(home, '.codex');

/** The Codex folder that a file lies in, unless it was copied out of it. */
export function homeAbove(path: string): string | undefined {
  for (let folder = dirname(resolve(path)); folder !== dirname(folder); folder = dirname(folder)) {
    if (THREAD_FOLDERS.includes(basename(folder))) return dirname(folder);
  }
  return undefined;
}

async function rolloutsIn(folder: string, recursive = true): Promise<string[]> {
  const items = await itemsIn(folder);
  const folders = recursive ? items.filter(({ isFolder }) => isFolder) : [];
  const below = await Promise.all(folders.map(({ path }) => rolloutsIn(path)));
  return items
    .filter(({ name }) => ROLLOUT.test(name))
    .map(({ path }) => path)
    .concat(...below);
}

export async function everyRollout(home: string): Promise<string[]> {
  return (await Promise.all(THREAD_FOLDERS.map((folder) => rolloutsIn(join(home, folder))))).flat();
}

/** Another thread's file: beside `neighbour`, or anywhere in its Codex folder. The id only filters names. */
export async function findThread(id: string, neighbour: string): Promise<string | undefined> {
  const isIt = (path: string): boolean =>
    basename(path)
      .replace(/\.jsonl(\.zst)?$/, '')
      .replace(/_/g, '-')
      .endsWith(`-${id}`);
  const beside = (await rolloutsIn(dirname(resolve(neighbour)), false)).find(isIt);
  const home = homeAbove(neighbour);
  if (beside || !home) return beside;
  return (await everyRollout(home)).find(isIt);
}
