// The agents' folders are listed every few seconds, and seldom change.
import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';

export interface Item {
  name: string;
  path: string;
  isFolder: boolean;
}

/** Some file systems keep times only this exactly, so a younger folder may change and keep its time. */
const SETTLED_MS = 2000;

const listed = new Map<string, { changedAt: number; items: readonly Item[] }>();

/** A folder that cannot be listed has none. */
export async function itemsIn(folder: string): Promise<readonly Item[]> {
  try {
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.ctimeMs;
    const known = listed.get(folder);
    if (known && known.changedAt === changedAt) return known.items;
    listed.delete(folder);
    if (changedAt === undefined) return [];

    const isSettled = Date.now() - changedAt > SETTLED_MS;
    const start = join(folder, sep);
    const found = await readdir(folder, { withFileTypes: true });
    const items = found.map((it) => ({ name: it.name, path: start + it.name, isFolder: it.isDirectory() }));
    if (isSettled) listed.set(folder, { changedAt, items });
    return items;
  } catch {
    return [];
  }
}
