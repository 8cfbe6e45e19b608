// What the last snapshot of a folder learned, which spares the next one reading it again.
import { existsSync, statSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { renameOver } from '../../store/durable';
import type { Home } from '../../store/home';
import { JsonFolder, keyFor } from '../../store/json-folder';
import { ifMissing } from '../../tree/errors';
import { BLOB_HASH } from '../../tree/ids';
import { stampOf } from '../disk-reader';
import { gitFolderOf, repositoryAround } from '../git/layout';
import { type Tracked, tracked, trackedIn } from '../git/tracked';

const cached = z.object({
  /** Each file's path, stamp and blob. */
  files: z.array(z.tuple([z.string(), z.string(), z.string().check(z.regex(BLOB_HASH))])),
  /** Each repository's path, and the stamp of its index. */
  repositories: z.array(z.tuple([z.string(), z.string(), tracked])),
});

export const folderCachesIn = (home: Home): JsonFolder<z.infer<typeof cached>> =>
  new JsonFolder(home, 'folders', cached);

type Stamped<Value> = Map<string, { stamp: string; value: Value }>;

export class FolderCache {
  private files: Stamped<string> = new Map();
  private repositories: Stamped<Tracked> = new Map();
  private readonly indexesToCopy = new Map<string, string>();
  private isChanged = false;
  private loading: Promise<void> | undefined;
  private readonly stored: ReturnType<typeof folderCachesIn>;
  private readonly key: string;

  constructor(
    home: Home,
    private readonly root: string,
  ) {
    [this.stored, this.key] = [folderCachesIn(home), keyFor(root)];
  }

  load(): Promise<void> {
    return (this.loading ??= this.stored
      .read(this.key)
      .then(({ files = [], repositories = [] } = { files: [], repositories: [] }) => {
        this.files = new Map(files.map(([path, stamp, value]) => [path, { stamp, value }]));
        this.repositories = new Map(repositories.map(([path, stamp, value]) => [path, { stamp, value }]));
      }));
  }

  blobOf(path: string, stamp: string): string | undefined {
    const known = this.files.get(path);
    return known?.stamp === stamp ? known.value : undefined;
  }

  noteBlob(path: string, stamp: string, blob: string): void {
    this.isChanged ||= this.blobOf(path, stamp) !== blob;
    this.files.set(path, { stamp, value: blob });
  }

  async trackedIn(repository: string): Promise<Tracked> {
    const folder = join(this.root, repository);
    const index = join(gitFolderOf(repositoryAround(folder) ?? folder), 'index');
    const stats = statSync(index, { throwIfNoEntry: false });
    const stamp = stats ? stampOf(stats) : '';
    await this.load();
    const known = this.repositories.get(repository);
    if (known?.stamp === stamp) return known.value;
    const value = await trackedIn(folder);
    this.repositories.set(repository, { stamp, value });
    if (stats) this.indexesToCopy.set(repository, index);
    this.isChanged = true;
    return value;
  }

  /** Git's index as the last snapshot found it. Only that knows the size of a file that has been staged since. */
  earlierIndexOf(repository: string): string | undefined {
    return existsSync(this.indexCopy(repository)) ? this.indexCopy(repository) : undefined;
  }

  async save(isListed: (path: string) => boolean): Promise<void> {
    if (!this.isChanged) return;
    await mkdir(this.stored.folder, { recursive: true, mode: 0o700 });
    for (const [repository, index] of this.indexesToCopy) {
      const temporary = `${this.indexCopy(repository)}.${process.pid}-${Math.random()}`;
      await copyFile(index, temporary).then(
        () => renameOver(temporary, this.indexCopy(repository)),
        ifMissing,
      );
    }
    const rowsOf = <Value>(map: Stamped<Value>): [string, string, Value][] =>
      [...map].map(([path, { stamp, value }]) => [path, stamp, value]);
    const files = rowsOf(this.files).filter(([path]) => isListed(path));
    await this.stored.write(this.key, { files, repositories: rowsOf(this.repositories) });
    this.indexesToCopy.clear();
    this.isChanged = false;
  }

  async remove(): Promise<void> {
    for (const name of (await readdir(this.stored.folder).catch(ifMissing)) ?? [])
      if (name.startsWith(this.key)) await rm(join(this.stored.folder, name), { force: true });
  }

  private indexCopy(repository: string): string {
    return join(this.stored.folder, `${this.key}.${keyFor(repository)}.index`);
  }
}
