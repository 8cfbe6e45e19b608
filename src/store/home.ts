import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { blobHash, sessionId } from '../tree/entries';
import { ifMissing } from '../tree/errors';

const JOURNAL_SUFFIX = '.jsonl';

/** Where everything is stored. Ids and hashes are checked here, so no name can lead out of it. */
export class Home {
  readonly root: string;

  constructor(setting?: string) {
    const folder = setting || process.env.COPPICE_HOME || '~/.coppice';
    this.root = resolve(expandTilde(folder));
  }

  get sessions(): string {
    return join(this.root, 'sessions');
  }

  get blobs(): string {
    return join(this.root, 'blobs');
  }

  /** Bytes that were taken out of journals. */
  get kept(): string {
    return join(this.root, 'damaged');
  }

  get catalog(): string {
    return join(this.root, 'catalog.json');
  }

  journal(id: string): string {
    return join(this.sessions, sessionId.parse(id) + JOURNAL_SUFFIX);
  }

  blob(hash: string): string {
    return join(this.blobs, blobHash.parse(hash));
  }

  lockFile(id: string, kind: 'lock' | 'holder' | 'wanted'): string {
    return join(this.root, 'locks', `${sessionId.parse(id)}.${kind}`);
  }

  /** A new name for bytes that were taken out of a journal. */
  damaged(id: string, kind: 'tail' | 'original' | 'replacement'): string {
    const unique = `${Date.now()}-${crypto.randomUUID().slice(0, 4)}`;
    return join(this.kept, `${sessionId.parse(id)}.${unique}.${kind}`);
  }

  /** What is kept of one session, or of all. */
  async keptFiles(id?: string): Promise<string[]> {
    const names = (await readdir(this.kept).catch(ifMissing)) ?? [];
    return names
      .filter((name) => id === undefined || name.startsWith(`${id}.`))
      .map((name) => join(this.kept, name));
  }

  sessionIds(): Promise<string[]> {
    return idsIn(this.sessions, JOURNAL_SUFFIX);
  }

  /** Sessions with a holder's note, which may be a dead one's. */
  async announcedIds(): Promise<Set<string>> {
    return new Set(await idsIn(join(this.root, 'locks'), '.holder'));
  }
}

async function idsIn(folder: string, suffix: string): Promise<string[]> {
  const names = (await readdir(folder).catch(ifMissing)) ?? [];
  return names
    .filter((name) => name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .filter((id) => sessionId.safeParse(id).success);
}

export function expandTilde(path: string, home = homedir()): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}
