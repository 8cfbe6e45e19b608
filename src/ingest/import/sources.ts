// Imports from what is not one file.
import { open, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { SessionStore } from '../../sessions/session-store';
import { ensureFolder, fill, PRIVATE_FILE } from '../../store/durable';
import { withScratchFile } from '../../store/temporary-files';
import { causeOf, CoppiceError, NotASessionError } from '../../tree/errors';
import { LIMITS, megabytes } from '../../tree/limits';
import { Owners } from '../join/owners';
import { importFile, type ImportOptions, type ImportReport, PartialImportError } from './import';

export interface FolderImport {
  reports: ImportReport[];
  /** Each message names its file. */
  failures: { path: string; error: Error }[];
  /** Files with a session's ending that hold none. */
  passedOver: string[];
}

const SESSION_FILE = /\.(jsonl?|zst|zip)$/i;
/** Subagents are read with the session that started them. */
const LEFT_ALONE = /^(\.git|node_modules|subagents|agent-[\w-]+\.jsonl)$/;

/** Imports every session file in and below a folder. One that fails does not stop the rest. */
export async function importFolder(
  store: SessionStore,
  folder: string,
  options: ImportOptions = {},
): Promise<FolderImport> {
  const paths = await sessionFilesIn(resolve(folder));
  const owners = await Owners.in(store);
  const result: FolderImport = { reports: [], failures: [], passedOver: [] };
  for (const [done, path] of paths.entries()) {
    const onProgress = (fraction: number): void => options.onProgress?.((done + fraction) / paths.length);
    try {
      result.reports = result.reports.concat(
        await importFile(store, path, { ...options, owners, onProgress }),
      );
    } catch (error) {
      options.signal?.throwIfAborted();
      if (error instanceof PartialImportError) result.reports = result.reports.concat(error.imported);
      if (error instanceof NotASessionError) result.passedOver.push(path);
      else result.failures.push({ path, error: error instanceof Error ? error : new Error(causeOf(error)) });
    }
  }
  if (result.passedOver.length === paths.length)
    throw new NotASessionError(`${folder} holds no session file.`);
  return result;
}

/** Links are not followed, so no loop can form. */
async function sessionFilesIn(folder: string): Promise<string[]> {
  const items = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw new CoppiceError(`Cannot read ${folder}: ${causeOf(error)}.`);
  });
  let paths: string[] = [];
  for (const item of items.filter(({ name }) => !LEFT_ALONE.test(name))) {
    const path = join(folder, item.name);
    if (item.isDirectory()) paths = paths.concat(await sessionFilesIn(path));
    else if (item.isFile() && SESSION_FILE.test(item.name)) paths.push(path);
  }
  return paths.sort();
}

/** Imports bytes that can be read only once. Readers go over a file several times, so they are saved first. */
export async function importStream(
  store: SessionStore,
  bytes: AsyncIterable<Uint8Array>,
  options: ImportOptions = {},
): Promise<ImportReport[]> {
  const { name = 'standard input', signal } = options;
  async function* limited(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of bytes) {
      signal?.throwIfAborted();
      if ((size += chunk.length) > LIMITS.fileBytes) {
        throw new CoppiceError(
          `Cannot read ${name}. It is larger than the limit of ${megabytes(LIMITS.fileBytes)}.`,
        );
      }
      yield chunk;
    }
  }
  await ensureFolder(store.home.scratch);
  return withScratchFile(store.home, store.home.scratch, async (path) => {
    await fill(await open(path, 'wx', PRIVATE_FILE), limited());
    return importFile(store, path, { ...options, name });
  });
}
