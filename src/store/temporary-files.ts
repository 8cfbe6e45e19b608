// Temporary files that leave no litter. Each has a claim in the store, locked while its maker lives.
import { type FileHandle, open, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ifMissing } from '../tree/errors';
import { PRIVATE_FILE, TEMPORARY_SUFFIX } from './durable';
import { lockFile } from './file-lock';
import type { Home } from './home';

const CLAIM_SUFFIX = '.claim';

/** Gives `work` a path in a folder to make a file at, and removes that file afterwards or after a kill. */
export async function withScratchFile<T>(
  home: Home,
  folder: string,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const name = `.coppice-${crypto.randomUUID()}`;
  const [path, claimPath] = [join(folder, name + TEMPORARY_SUFFIX), join(home.scratch, name + CLAIM_SUFFIX)];
  // A store that is read-only or full takes no claim, and that is when an export is needed most.
  const claim = await lockFile(claimPath).catch(() => undefined);
  try {
    await claim?.write(path).catch(() => undefined);
    return await work(path);
  } finally {
    for (const file of [path, claimPath]) await rm(file, { force: true }).catch(() => undefined);
    await claim?.close();
  }
}

/** Removes what dead processes left. */
export async function sweepScratch(home: Home): Promise<void> {
  const names = (await readdir(home.scratch).catch(ifMissing)) ?? [];
  for (const name of names.filter((name) => name.endsWith(CLAIM_SUFFIX))) {
    const claim = await lockFile(join(home.scratch, name));
    if (!claim) continue;
    try {
      const path = await claim.readFile('utf8');
      if (basename(path) === name.replace(CLAIM_SUFFIX, TEMPORARY_SUFFIX)) await rm(path, { force: true });
      await rm(join(home.scratch, name), { force: true });
    } finally {
      await claim.close();
    }
  }
}

/** It goes when it is closed, or when the process dies. */
export async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `coppice-${crypto.randomUUID()}`);
  const file = await open(path, 'wx+', PRIVATE_FILE);
  await rm(path);
  return file;
}
