// The user's git as a witness of what a transcript leaves out.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { CoppiceError } from '../../tree/errors';
import { repositoryAround } from '../../workspace/git/layout';
import { SafeGit } from '../../workspace/git/safe-git';
import { Commits, type CommittedFile } from './commits';
import { type Conversion, conversionsOf, seenAmong } from './conversions';
import type { PlacedEdit } from './timeline';

export class GitWitness {
  /** With no arguments, it knows nothing. */
  constructor(
    readonly commits = new Commits(),
    readonly conversions: ReadonlyMap<string, Conversion> = new Map(),
    readonly seen: ReadonlySet<string> = new Set(),
  ) {}

  /** Undefined where git cannot be asked. */
  static async about(edits: PlacedEdit[], folder: string | null): Promise<GitWitness | undefined> {
    if (folder === null || !isAbsolute(folder) || !existsSync(folder)) return undefined;
    const root = repositoryAround(folder);
    const all = new Set(edits.flatMap(({ path, movedTo }) => [path, movedTo ?? path]));
    const paths = [...all].filter((path) => repositoryAround(dirname(join(folder, path))) === root);
    // With no repository, nothing is converted or ignored.
    if (!root) return new GitWitness(undefined, new Map(paths.map((it) => [it, 'none'])), new Set(paths));
    try {
      const git = await SafeGit.in(folder);
      const [commits, conversions, seen] = await Promise.all([
        Commits.of(git),
        conversionsOf(git, paths),
        seenAmong(git, paths),
      ]);
      const own = edits.filter(({ path }) => conversions.has(path));
      await commits.load(git, wantedFor(own, commits));
      return new GitWitness(commits, conversions, seen);
    } catch (error) {
      if (error instanceof CoppiceError) return undefined;
      throw error;
    }
  }

  fileAt(path: string, time: number): CommittedFile | undefined {
    return this.commits.file(this.commits.at(time), path);
  }

  /** What a file held when it was last committed before a time, if git has its very bytes. */
  textAt(path: string, time: number): string | undefined {
    const file = this.fileAt(path, time);
    return this.conversions.get(path) === 'none' && file?.mode !== 'link' ? file?.text : undefined;
  }
}

function wantedFor(edits: PlacedEdit[], commits: Commits): Map<string, Set<string>> {
  const wanted = new Map<string, Set<string>>();
  for (const { path, calledAt, answeredAt, command } of edits) {
    const moves = command ? commits.movesBetween(calledAt, answeredAt).flat() : [];
    for (const commit of [commits.at(calledAt), commits.at(Infinity), ...moves])
      if (commit) wanted.set(commit, (wanted.get(commit) ?? new Set<string>()).add(path));
  }
  return wanted;
}
