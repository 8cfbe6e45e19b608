// Puts an export where the user asked, whole or not at all.
import { createReadStream } from 'node:fs';
import { access, constants, open, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { type Chunks, ensureFolder, fill, PRIVATE_FILE, renameOver, syncFolder } from '../../store/durable';
import type { Home } from '../../store/home';
import { sweepScratch, withScratchFile } from '../../store/temporary-files';
import { causeOf, CoppiceError, errorCode } from '../../tree/errors';
import { pathWithin } from '../../workspace/paths';

export async function save(home: Home, file: string, chunks: Chunks, overwrite: boolean): Promise<string> {
  const path = resolve(file);
  const target = await withoutLinks(path);
  for (const own of home.ownPaths) {
    if (pathWithin(await withoutLinks(own), target) === undefined) continue;
    throw new CoppiceError(
      `${path} belongs to Coppice's store, and no export is written there. Name another file.`,
    );
  }
  const existing = await stat(path).catch(() => undefined);
  // The new file is renamed into place, which would put an end to a device, a pipe or a link.
  if (existing?.isFile() === false)
    throw new CoppiceError(`${path} is not a regular file. Name one to write.`);
  if (existing && !overwrite) throw new CoppiceError(`${path} exists already, and is left as it is.`);

  await sweepScratch(home).catch(() => undefined);
  try {
    await ensureFolder(dirname(target));
    await write(
      home,
      (await canStageIn(home, dirname(target))) ? home.scratch : dirname(target),
      target,
      chunks,
    );
    await syncFolder(dirname(target));
  } catch (error) {
    throw new CoppiceError(`${path} could not be written (${causeOf(error)}).`);
  }
  return path;
}

/** Staged in the store, a killed export leaves nothing in the user's folder. */
async function canStageIn(home: Home, folder: string): Promise<boolean> {
  try {
    await ensureFolder(home.scratch);
    await access(home.scratch, constants.W_OK);
    return (await stat(home.scratch)).dev === (await stat(folder)).dev;
  } catch {
    return false;
  }
}

function write(home: Home, stage: string, target: string, chunks: Chunks): Promise<void> {
  return withScratchFile(home, stage, async (staged) => {
    await fill(await open(staged, 'wx', PRIVATE_FILE), chunks);
    await renameOver(staged, target).catch((error: unknown) => {
      // Two mounts of one device.
      if (errorCode(error) !== 'EXDEV' || stage === dirname(target)) throw error;
      return write(home, dirname(target), target, createReadStream(staged));
    });
  });
}

/** Also for a path that does not exist yet. */
async function withoutLinks(path: string): Promise<string> {
  if (path === dirname(path)) return path;
  return realpath(path).catch(async () => join(await withoutLinks(dirname(path)), basename(path)));
}
