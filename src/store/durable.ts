// Writes that survive a power cut.
import { existsSync, type PathLike } from 'node:fs';
import { type FileHandle, mkdir, open, rename, rm, rmdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../tree/errors';

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;
export const TEMPORARY_SUFFIX = '.tmp';
const FLUSH_BYTES = 4 << 20;
const RENAME_RETRIES = 20;
const RENAME_PAUSE_MS = 50;

export type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

export async function ensureFolder(folder: string): Promise<void> {
  if (existsSync(folder)) return;
  const parent = dirname(folder);
  if (parent !== folder) await ensureFolder(parent);
  // Node's recursive one never ends on a file system that answers ENOENT for what it will not make.
  await mkdir(folder, { mode: PRIVATE_FOLDER }).catch((error: unknown) => {
    if (errorCode(error) !== 'EEXIST') throw error;
  });
  await syncFolder(parent).catch(async (error: unknown) => {
    // Left in place, it would pass for durable the next time.
    await rmdir(folder).catch(() => undefined);
    throw error;
  });
}

export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder; NTFS journals names by itself.
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  try {
    await handle.sync();
  } catch (error) {
    // Nor can some shared and virtual file systems, which say so like this.
    if (!['EINVAL', 'ENOTSUP'].includes(errorCode(error) ?? '')) throw error;
  } finally {
    await handle.close();
  }
}

export async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

/** The file appears whole or not at all, and a file that it replaces stays whole until then. */
export async function writeWhole(path: string, chunks: Chunks, mode = PRIVATE_FILE): Promise<void> {
  const folder = dirname(path);
  const temporary = `${path}.${crypto.randomUUID().slice(0, 8)}${TEMPORARY_SUFFIX}`;
  const isNew = !existsSync(path);
  await ensureFolder(folder);
  let leftover: string | undefined = temporary;
  try {
    await fill(await open(temporary, 'wx', mode), chunks);
    await renameOver(temporary, path);
    leftover = isNew ? path : undefined;
    await syncFolder(folder);
  } catch (error) {
    // The first failure is the one to report.
    if (leftover) await rm(leftover, { force: true }).catch(() => undefined);
    throw error;
  }
}

/** Windows refuses while a scanner or an indexer has either file open, which is seldom for long. */
export async function renameOver(from: PathLike, to: PathLike, retries = RENAME_RETRIES): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    const isInUse =
      process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '');
    if (!isInUse || retries === 0) throw error;
    await sleep(RENAME_PAUSE_MS);
    await renameOver(from, to, retries - 1);
  }
}

/** Writes, syncs and closes. */
export async function fill(file: FileHandle, chunks: Chunks): Promise<void> {
  try {
    let [position, flushed] = [0, 0];
    let flushing: Promise<void> | undefined;
    for await (const chunk of chunks) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      await writeAt(file, bytes, position);
      position += bytes.length;
      if (flushing || position - flushed < FLUSH_BYTES) continue;
      // The disk works while the rest is made, which shortens the last sync. A failure stays to be awaited.
      flushed = position;
      flushing = file.datasync().then(() => (flushing = undefined));
      flushing.catch(() => undefined);
    }
    await Promise.all([flushing, file.sync()]);
  } finally {
    await file.close();
  }
}
