// A plain `mv` leaves no record: one file is gone, and another with its lines is new to git.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ALIKE_ENOUGH, likeness, linesOf } from '../../engine/authorship/lines';
import { textOf } from '../../engine/authorship/turn-renames';
import { Commits } from '../../ingest/derive/commits';
import { fileNow } from '../../ingest/derive/disk';
import type { Session } from '../../sessions/session';
import { netChanges } from '../../tree/files';
import { pathTo } from '../../tree/turns';
import { SafeGit } from '../../workspace/git/safe-git';
import { pathWithin } from '../../workspace/paths';
import type { Clue } from './candidates';

/** Past this, only files of the same name are compared. */
const MOST_FILES_COMPARED = 1000;
const MOST_WORDS = 8;

export interface GoneFile {
  file: string;
  /** How alike it was to the new one. */
  share: number;
}

/** None for what is absent or no text. */
export const linesIn = async (file: string): Promise<string[]> =>
  linesOf((await fileNow(dirname(file), basename(file)))?.text ?? '');

/** Undefined where the new file is committed itself. Git compares the folder, so that has to be trusted. */
export async function goneFromCommit(
  root: string,
  file: string,
  lines: string[],
): Promise<GoneFile[] | undefined> {
  const git = await SafeGit.in(root);
  const [head] = await git.fields(['log', '-z', '-1', '--format=%H', '--ignore-missing', 'HEAD', '--']);
  if (!head) return [];
  if ((await git.fieldsFor(['ls-tree', '-z', head], [pathWithin(root, file) ?? ''])).length > 0)
    return undefined;

  const deleted = await git.fields(['diff-index', '-z', '--name-only', '--diff-filter=D', head, '--']);
  const isFew = deleted.length <= MOST_FILES_COMPARED;
  const paths = deleted.filter((path) => isFew || basename(path) === basename(file));
  const commits = new Commits();
  await commits.load(git, new Map([[head, new Set(paths)]]));
  return paths.map((path) => ({
    file: join(root, path),
    share: likeness(linesOf(commits.file(head, path)?.text ?? ''), lines),
  }));
}

/** A session that wrote most of the lines is likely to have one of their longest words. */
export function clueToGone(folder: string, lines: string[]): Clue {
  const longestOf = (line: string): string[] =>
    (line.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length).slice(0, 1);
  const words = [...new Set(lines.flatMap(longestOf))].sort((a, b) => b.length - a.length);
  const some = words.slice(0, MOST_WORDS).map((word) => word.slice(0, 100));
  return {
    isWanted: (path) => !existsSync(resolve(folder, path)),
    words: some.length > 0 ? some : undefined,
  };
}

/** A file that a turn made, or changed much, is in no commit as it was. */
export async function goneFromSession(
  { tree, blobs }: Session,
  folder: string,
  lines: string[],
): Promise<GoneFile[]> {
  const gone: GoneFile[] = [];
  for (const { path, after } of netChanges(tree, pathTo(tree.leaf))) {
    const file = resolve(folder, path);
    const text = existsSync(file) ? undefined : await textOf(blobs, after);
    if (text) gone.push({ file, share: likeness(linesOf(text), lines) });
  }
  return gone;
}

/** Of several that are as alike, only one with the same name will do. */
export function likeliestSource(file: string, all: GoneFile[]): string | undefined {
  const gone = all.filter((it) => !existsSync(it.file));
  const best = gone.reduce((most, { share }) => Math.max(most, share), ALIKE_ENOUGH);
  const likest = [...new Set(gone.filter(({ share }) => share === best).map((it) => it.file))];
  const [source, ...others] =
    likest.length > 1 ? likest.filter((it) => basename(it) === basename(file)) : likest;
  return others.length === 0 ? source : undefined;
}
