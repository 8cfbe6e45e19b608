import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { CoppiceError, ifMissing } from '../tree/errors';
import { BLOB_HASH, SESSION_ID } from '../tree/ids';

const JOURNAL_SUFFIX = '.jsonl';

/** A journal, or with an `agent` the folder of that one's kept files. */
export interface TrashedFile {
  id: string;
  time: number;
  agent: string | undefined;
  path: string;
}

type LockFileKind = 'lock' | 'holder' | 'wanted';

/** Where everything is stored. Ids and hashes are checked here, so no name can lead out of it. */
export class Home {
  readonly root: string;

  constructor(setting?: string) {
    const folder = setting || process.env.COPPICE_HOME || '~/.coppice';
    this.root = resolve(expandTilde(folder));
  }

  /** The store that a journal lies in. */
  static around(journal: string): Home {
    return new Home(dirname(dirname(journal)));
  }

  get sessions(): string {
    return join(this.root, 'sessions');
  }

  get blobs(): string {
    return join(this.root, 'blobs');
  }

  get deltas(): string {
    return join(this.blobs, 'deltas');
  }

  /** Other agents' own files, packed: a folder for each session. */
  get kept(): string {
    return join(this.root, 'kept');
  }

  /** Which repository each folder was a clone of. */
  get projects(): string {
    return join(this.root, 'projects');
  }

  /** Bytes that were taken out of journals. */
  get damagedBytes(): string {
    return join(this.root, 'damaged');
  }

  get trash(): string {
    return join(this.root, 'trash');
  }

  get scratch(): string {
    return join(this.root, 'scratch');
  }

  /** Copies of workspaces, in which things are tried. */
  get copies(): string {
    return join(this.root, 'copies');
  }

  /** Where a session works apart from the user's folder, until it is finished. */
  worktree(id: string): string {
    return join(this.root, 'worktrees', checked(id, SESSION_ID));
  }

  /** Ignored files of a finished worktree that had no place in the user's folder. */
  unmerged(id: string): string {
    return join(this.root, 'unmerged', checked(id, SESSION_ID));
  }

  /** The sample session's files. */
  get sample(): string {
    return join(this.root, 'sample');
  }

  /** Recordings of folders, outside any journal. */
  get records(): string {
    return join(this.root, 'records');
  }

  /** The program that agents call. */
  get hook(): string {
    return join(this.root, 'hook');
  }

  /** What has been seen of other agents' files, and worked out from sessions: a cache. */
  get sources(): string {
    return join(this.root, 'sources');
  }

  /** Held by whoever writes kept files. */
  get syncLock(): string {
    return join(this.sources, 'sync.lock');
  }

  /** That cache's part for one session. */
  notes(id: string): string {
    return join(this.sources, 'notes', checked(id, SESSION_ID));
  }

  /** The index of every session's words: a cache. */
  get search(): string {
    return join(this.root, 'search');
  }

  /** What spares reading each long journal line by line: a cache. */
  get indexes(): string {
    return join(this.root, 'indexes');
  }

  get locks(): string {
    return join(this.root, 'locks');
  }

  /** The folders and files that are Coppice's own. The root may be one that the user keeps other things in. */
  get ownPaths(): string[] {
    const { sessions, blobs, kept, trash, records, hook, scratch, locks, catalog, search, indexes } = this;
    const caches = [
      catalog,
      `${catalog}.lock`,
      search,
      indexes,
      this.sources,
      join(this.root, 'adapters'),
      join(this.root, 'worktrees'),
      join(this.root, 'unmerged'),
    ];
    return [
      sessions,
      blobs,
      kept,
      this.projects,
      this.damagedBytes,
      trash,
      records,
      hook,
      scratch,
      locks,
      ...caches,
    ];
  }

  get catalog(): string {
    return join(this.root, 'catalog.json');
  }

  journal(id: string): string {
    return join(this.sessions, checked(id, SESSION_ID) + JOURNAL_SUFFIX);
  }

  index(id: string): string {
    return join(this.indexes, `${checked(id, SESSION_ID)}.index`);
  }

  blob(hash: string): string {
    return join(this.blobs, checked(hash, BLOB_HASH));
  }

  delta(hash: string): string {
    return join(this.deltas, checked(hash, BLOB_HASH));
  }

  keptFolder(id: string, agent: string): string {
    return join(this.kept, `${checked(id, SESSION_ID)}.${checked(agent, SESSION_ID)}`);
  }

  async keptFolders(): Promise<{ id: string; agent: string; path: string }[]> {
    return ((await readdir(this.kept).catch(ifMissing)) ?? []).flatMap((name) => {
      const [id = '', agent, rest] = name.split('.');
      return SESSION_ID.test(id) && agent && !rest ? { id, agent, path: join(this.kept, name) } : [];
    });
  }

  async isKept(id: string): Promise<boolean> {
    return (await this.keptFolders()).some((kept) => kept.id === id);
  }

  lockFile(id: string, kind: LockFileKind): string {
    return join(this.locks, `${checked(id, SESSION_ID)}.${kind}`);
  }

  /** A new name for bytes that were taken out of a journal. */
  damaged(id: string, kind: 'tail' | 'original' | 'replacement'): string {
    const unique = `${Date.now()}-${crypto.randomUUID().slice(0, 4)}`;
    return join(this.damagedBytes, `${checked(id, SESSION_ID)}.${unique}.${kind}`);
  }

  /** Those of one session, or of all. */
  async damagedFiles(id?: string): Promise<string[]> {
    const names = (await readdir(this.damagedBytes).catch(ifMissing)) ?? [];
    return names
      .filter((name) => id === undefined || name.startsWith(`${id}.`))
      .map((name) => join(this.damagedBytes, name));
  }

  /** With an agent, it is for that one's kept files. */
  trashed(id: string, time: number, agent?: string): string {
    return join(this.trash, `${checked(id, SESSION_ID)}.${time}.${agent ?? 'journal'}`);
  }

  /** Oldest first. */
  async trashedFiles(): Promise<TrashedFile[]> {
    const names = (await readdir(this.trash).catch(ifMissing)) ?? [];
    const trashed = names.flatMap((name) => {
      const [, id, time, kind] = /^([a-z][a-z0-9-]*)\.(\d+)\.([a-z-]+)$/.exec(name) ?? [];
      const agent = kind === 'journal' ? undefined : kind;
      return id ? { id, time: Number(time), agent, path: join(this.trash, name) } : [];
    });
    return trashed.sort((a, b) => a.time - b.time);
  }

  deletionMark(id: string): string {
    return join(this.trash, `${checked(id, SESSION_ID)}.deleted`);
  }

  /** Sessions with a file of this kind beside their lock. A note may be a dead process's. */
  lockedIds(kind: LockFileKind): Promise<string[]> {
    return idsIn(this.locks, `.${kind}`);
  }

  /** Some may have been imported again since. */
  deletedIds(): Promise<string[]> {
    return idsIn(this.trash, '.deleted');
  }

  sessionIds(): Promise<string[]> {
    return idsIn(this.sessions, JOURNAL_SUFFIX);
  }

  /** Sessions with a holder's note, which may be a dead one's. */
  async announcedIds(): Promise<Set<string>> {
    return new Set(await this.lockedIds('holder'));
  }
}

function checked(name: string, pattern: RegExp): string {
  if (pattern.test(name)) return name;
  throw new CoppiceError(`${JSON.stringify(name.slice(0, 80))} can name nothing in the store.`);
}

async function idsIn(folder: string, suffix: string): Promise<string[]> {
  const names = (await readdir(folder).catch(ifMissing)) ?? [];
  return names
    .filter((name) => name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .filter((id) => SESSION_ID.test(id));
}

export function expandTilde(path: string, home = homedir()): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}
