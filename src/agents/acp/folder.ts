import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CoppiceError } from '../../tree/errors';
import type { Folder } from '../agent';
import { OtherFolderError } from '../errors';

/** A program can do whatever the user can, so it starts only where Coppice's own agent may run commands. */
export function requireFolder(name: string, folder: Folder | undefined): string {
  if (!folder) throw new CoppiceError(`${name} works in a folder. Open one, or pick a model.`);
  if (folder.standing === 'untrusted') {
    throw new CoppiceError(
      `${name} does not start in a workspace that is not trusted. Trust this one, or pick a model.`,
    );
  }
  if (folder.standing === 'other') {
    throw new OtherFolderError(
      `This session began outside this folder, so ${name} does not work on it here. Open its folder, or fork it into this one.`,
    );
  }
  if (existsSync(folder.root)) return folder.root;
  throw new CoppiceError(`${name} cannot start, as the folder ${folder.root} is gone.`);
}

/** Where a program finds no project's settings, and no workspace lists its session. */
export class EmptyFolder {
  private constructor(readonly path: string) {}

  static async make(): Promise<EmptyFolder> {
    return new EmptyFolder(await mkdtemp(join(tmpdir(), 'coppice-empty-')));
  }

  remove(): Promise<void> {
    return rm(this.path, { recursive: true, force: true, maxRetries: 5 });
  }
}
