import { chmod, lstat, mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { writeWhole } from '../store/durable';
import { CoppiceError, ifMissing } from '../tree/errors';
import { LIMITS, megabytes } from '../tree/limits';

/** Windows and macOS open `.GIT`, and Windows also `.git.`, `.git::$DATA` and `GIT~1`, as `.git`. */
export const isGitFolder = (name: string): boolean => /^(\.git|git~\d)[. ]*(:.*)?$/i.test(name);
const NEW_FILE_MODE = 0o666;
const ANY_WRITE = 0o222;

/** A file that is known to lie in the workspace, once every link is followed. */
export interface WorkspaceFile {
  /** Relative, with forward slashes: the name that the journal knows it by. */
  path: string;
  absolute: string;
}

/** The one door to the user's files. Paths come from models and imported sessions, so none is trusted. */
export class WorkspaceFolder {
  constructor(readonly root: string) {}

  async locate(path: string): Promise<WorkspaceFile> {
    const root = await realpath(this.root);
    const absolute = await followLinks(resolve(this.root, path));
    const inside = relative(root, absolute);
    const parts = inside.split(sep);
    if (parts[0] === '..' || isAbsolute(inside)) throw new CoppiceError(`${path} is outside the workspace.`);
    if ([...parts, ...path.split(/[\\/]/)].some(isGitFolder)) {
      throw new CoppiceError(`${path} is in a .git folder, which Coppice never touches.`);
    }
    return { path: parts.join('/'), absolute };
  }

  /** Null only when the file does not exist: one that cannot be read is an error, never taken for absent. */
  async read({ path, absolute }: WorkspaceFile): Promise<Buffer | null> {
    const file = await stat(absolute).catch(ifMissing);
    if (!file) return null;
    if (!file.isFile()) throw new CoppiceError(`${path || '.'} is not a file.`);
    if (file.size > LIMITS.attachmentBytes) {
      throw new CoppiceError(`${path} is larger than the limit of ${megabytes(LIMITS.attachmentBytes)}.`);
    }
    return readFile(absolute);
  }

  async write({ path, absolute }: WorkspaceFile, bytes: Uint8Array): Promise<void> {
    const existing = await stat(absolute).catch(ifMissing);
    // Replacing a file asks only its folder for permission.
    if (existing && (existing.mode & ANY_WRITE) === 0) throw new CoppiceError(`${path} is read-only.`);
    await mkdir(dirname(absolute), { recursive: true });
    await writeWhole(absolute, [bytes], existing?.mode ?? NEW_FILE_MODE);
    // The umask has had its say in the new file's mode.
    if (existing) await chmod(absolute, existing.mode);
  }
}

/** `realpath` for a path whose end may not exist yet. */
async function followLinks(path: string): Promise<string> {
  const missing: string[] = [];
  for (let existing = path; ; existing = dirname(existing)) {
    const real = await realpath(existing).catch(ifMissing);
    if (real !== undefined) return join(real, ...missing);
    if (existing === dirname(existing) || (await lstat(existing).catch(ifMissing))) {
      throw new CoppiceError(`${existing} leads nowhere.`);
    }
    missing.unshift(basename(existing));
  }
}
