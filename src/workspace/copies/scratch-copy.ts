// A copy of a workspace under Coppice's home. It is a cache: whoever uses it holds a shared lock, and it goes with the last.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type FileHandle, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../store/durable';
import { lockFile } from '../../store/file-lock';
import type { Home } from '../../store/home';
import { ifMissing } from '../../tree/errors';
import { freshId } from '../../tree/ids';
import { parseObject } from '../../tree/json';
import { commonFolderOf } from '../git/layout';
import { real } from '../paths';
import { FolderCache } from '../snapshot/cache';
import { copyListed, namedIn, unignoredIn } from './plain-copy';
import { addWorktree, removeWorktree, repairWorktree, repositoryOf } from './worktree';

const [NOTE, LOCK] = ['.note.json', '.lock'];

const note = z.object({
  /** What is copied: the repository, or else the folder. */
  source: z.string(),
  /** Of its own folder, once `source` has another. */
  name: z.string().optional(),
  isWorktree: z.boolean(),
  /** From `source` to the workspace. */
  prefix: z.string(),
  /** From `source` to the repositories in it, of which it has worktrees too. */
  nested: z.array(z.string()).optional(),
  /** A digest of its files when the journal last had them all. Without one, it holds nothing of value. */
  seal: z.string().optional(),
});
type Note = z.infer<typeof note>;

export class ScratchCopy {
  private constructor(
    private readonly home: Home,
    private readonly place: string,
    private note: Note,
    private lock: FileHandle | undefined,
  ) {}

  /** Settles where the copy will be. `fill` makes it. */
  static async reserve(
    home: Home,
    folder: string,
    place = join(
      home.copies,
      freshId(6, (id) => existsSync(join(home.copies, id))),
    ),
  ): Promise<ScratchCopy> {
    const repository = await repositoryOf(folder);
    const about = {
      source: repository?.top ?? folder,
      prefix: repository?.prefix ?? '',
      isWorktree: !!repository,
    };
    const copy = new ScratchCopy(home, place, about, await lockFile(join(place, LOCK), { shared: true }));
    await copy.write(about);
    return copy;
  }

  /** Takes a share in the copy that a folder lies in, if it lies in one. */
  static async around(home: Home, folder: string): Promise<ScratchCopy | undefined> {
    const [name = '..'] = relative(home.copies, folder).split(sep);
    const copy = /^\w+$/.test(name) ? await ScratchCopy.at(home, join(home.copies, name)) : undefined;
    if (copy) copy.lock = await lockFile(join(copy.place, LOCK), { shared: true });
    return copy;
  }

  static async all(home: Home): Promise<ScratchCopy[]> {
    const names = (await readdir(home.copies).catch(ifMissing)) ?? [];
    const copies = await Promise.all(names.map((name) => ScratchCopy.at(home, join(home.copies, name))));
    return copies.filter((copy) => copy !== undefined);
  }

  static async at(home: Home, place: string): Promise<ScratchCopy | undefined> {
    const about = note.safeParse(parseObject(await readFile(join(place, NOTE), 'utf8').catch(() => ''))).data;
    return about && new ScratchCopy(home, place, about, undefined);
  }

  /** The workspace's counterpart. It has the same name, which tools and window titles go by. */
  get root(): string {
    return join(this.top, this.note.prefix, '.');
  }

  /** The folder that it is a copy of. */
  get original(): string {
    return join(this.note.source, this.note.prefix, '.');
  }

  /** All that it copies: the repository, or else the folder. */
  get source(): string {
    return this.note.source;
  }

  /** The counterpart of `source`. */
  get top(): string {
    return join(this.place, this.note.name ?? (basename(this.note.source) || 'root'));
  }

  /** `ignored` are globs, from the workspace, of files to copy although git ignores them. */
  async fill(ignored: string[], signal: AbortSignal): Promise<void> {
    const { source, prefix, isWorktree } = this.note;
    const folders = { from: join(source, prefix), to: this.root, signal };
    const onNested = (folder: string): Promise<void> =>
      this.write({ ...this.note, nested: [relative(source, folder), ...(this.note.nested ?? [])] });
    if (isWorktree) await addWorktree(source, this.top, { signal, onNested });
    else await copyListed(unignoredIn(source), { ...folders, what: 'This folder is' });
    await mkdir(this.root, { recursive: true });
    await copyListed(namedIn(folders.from, ignored), { ...folders, what: 'The ignored files are' });
  }

  /** For a copy of a copy, which may outlast the one that it was made from. */
  async belongTo(original: string): Promise<void> {
    const source = (await repositoryOf(original))?.top ?? original;
    await this.write({ ...this.note, source, name: basename(this.top) });
  }

  /** Ties it to its repository again, which has been moved. Returns whether that is the one that it was made from. */
  async followMove(original: string): Promise<boolean> {
    const [top, { nested = [] }] = [(await repositoryOf(original))?.top, this.note];
    for (const path of top ? ['.', ...nested] : [])
      await repairWorktree(join(top ?? '', path), join(this.top, path));
    const isTied = top !== undefined && commonFolderOf(this.top) === commonFolderOf(top);
    if (isTied) await this.belongTo(original);
    return isTied;
  }

  /** From now on, any change counts as work that must not be lost. */
  async seal(): Promise<void> {
    await this.write({ ...this.note, seal: await this.digest() });
  }

  unseal(): Promise<void> {
    return this.write({ ...this.note, seal: undefined });
  }

  async hasOwnChanges(): Promise<boolean> {
    const { seal } = this.note;
    return seal !== undefined && existsSync(this.top) && seal !== (await this.digest());
  }

  /** Gives up this process's share, and leaves the copy to the next sweep. */
  async letGo(): Promise<void> {
    await this.lock?.close();
    this.lock = undefined;
  }

  /** It stays while another process uses it, and unless forced, when it holds changes that the journal lacks. */
  async remove({ force = false } = {}): Promise<'removed' | 'in use' | 'changed'> {
    await this.letGo();
    if (!existsSync(this.place)) return 'removed';
    const lock = await lockFile(join(this.place, LOCK));
    if (!lock) return 'in use';
    try {
      this.note = (await ScratchCopy.at(this.home, this.place))?.note ?? this.note;
      if (!force && (await this.hasOwnChanges())) return 'changed';
      await this.unseal();
      const { source, isWorktree, nested = [] } = this.note;
      for (const folder of [this.root, this.top]) await new FolderCache(this.home, real(folder)).remove();
      for (const path of isWorktree ? [...nested, '.'] : [])
        await removeWorktree(join(source, path), join(this.top, path));
      await rm(this.top, { recursive: true, force: true, maxRetries: 3 });
    } finally {
      await lock.close();
    }
    await rm(this.place, { recursive: true, force: true });
    return 'removed';
  }

  private async write(about: Note): Promise<void> {
    await writeWhole(join(this.place, NOTE), [JSON.stringify(about)]);
    this.note = about;
  }

  private async digest(): Promise<string> {
    const stamps: string[] = [];
    for await (const { path, stamp } of unignoredIn(this.top)) stamps.push(`${path} ${stamp}`);
    return createHash('sha256').update(stamps.sort().join('\0')).digest('hex');
  }
}

/** Removes these copies where nobody uses them. Returns those that stay for their changes. */
export async function removeCopies(copies: ScratchCopy[]): Promise<ScratchCopy[]> {
  const changed: ScratchCopy[] = [];
  // One that cannot be removed now is tried again at the next sweep.
  for (const copy of copies)
    if ((await copy.remove().catch(() => undefined)) === 'changed') changed.push(copy);
  return changed;
}
