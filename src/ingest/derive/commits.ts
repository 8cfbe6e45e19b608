// Which commit was checked out when, and what it held. A commit's own date will not do: it may have come later.
import { isUtf8 } from 'node:buffer';
import type { FileMode } from '../../tree/entries';
import { LIMITS } from '../../tree/limits';
import type { SafeGit } from '../../workspace/git/safe-git';

export interface CommittedFile {
  id: string;
  mode: FileMode;
  /** Undefined for what is no text, or too large. */
  text?: string;
}

interface Checkout {
  commit: string;
  /** The start of the second that git names. */
  time: number;
  /** A commit leaves the files as they are. A pull, a checkout or a reset writes them. */
  writesFiles: boolean;
}

const MOST_CHECKOUTS = 2000;
const MODES: Record<string, FileMode> = { '100755': 'executable', '120000': 'link' };

export class Commits {
  private readonly files = new Map<string, CommittedFile>();

  /** The newest first. */
  constructor(private readonly checkouts: Checkout[] = []) {}

  static async of(git: SafeGit): Promise<Commits> {
    const format = ['-z', '--date=unix', '--format=%H %gd %gs', `--max-count=${MOST_CHECKOUTS}`];
    const lines = await git.fields(['log', '--walk-reflogs', '--ignore-missing', ...format, 'HEAD', '--']);
    const checkouts = lines.flatMap((line) => {
      const [, commit, seconds, action] = /^(\w+) \S*@\{(\d+)\} (\w*)/.exec(line) ?? [];
      return commit ? { commit, time: Number(seconds) * 1000, writesFiles: action !== 'commit' } : [];
    });
    return new Commits(checkouts);
  }

  at(time: number): string | undefined {
    return this.checkouts.find((it) => it.time <= time)?.commit;
  }

  /** Each time that git may have written files between two moments: the commit that it left, and the one it came to. */
  movesBetween(start: number, end: number): [string, string][] {
    return this.checkouts.flatMap(({ commit, time, writesFiles }, index): [string, string][] => {
      const left = this.checkouts[index + 1]?.commit;
      return left && writesFiles && time <= end && time + 1000 > start ? [[left, commit]] : [];
    });
  }

  /** Of those that have been loaded. */
  file(commit: string | undefined, path: string): CommittedFile | undefined {
    return this.files.get(`${commit} ${path}`);
  }

  async load(git: SafeGit, pathsByCommit: Map<string, Set<string>>): Promise<void> {
    const wanted = new Set<string>();
    for (const [commit, paths] of pathsByCommit) {
      for (const line of await git.fieldsFor(['ls-tree', '-z', '--long', commit], [...paths])) {
        const [, mode = '', id, size, path] = /^(\d+) blob (\w+) +(\S+)\t([^]*)/.exec(line) ?? [];
        if (id) this.files.set(`${commit} ${path}`, { id, mode: MODES[mode] ?? 'file' });
        if (id && Number(size) <= LIMITS.attachmentBytes) wanted.add(id);
      }
    }
    const texts = await textsOf(git, [...wanted]);
    for (const file of this.files.values()) file.text = texts.get(file.id);
  }
}

async function textsOf(git: SafeGit, ids: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (ids.length === 0) return texts;
  const output = await git.bytes(['cat-file', '--batch=%(objectsize)'], `${ids.join('\n')}\n`);
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start));
    const bytes = Number.isNaN(size) ? undefined : output.subarray(start, start + size);
    if (bytes && isUtf8(bytes)) texts.set(id, bytes.toString());
    at = bytes ? start + size + 1 : start;
  }
  return texts;
}
