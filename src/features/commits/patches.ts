// The lines that commits add and remove, read from git as it prints them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { DAY_MS } from '../../tree/durations';
import { RENAMES, renamesIn } from '../../workspace/git/renames';
import type { SafeGit } from '../../workspace/git/safe-git';

export interface FilePatch {
  /** From the top of the repository: its name, and the one that it had if it was renamed. */
  paths: string[];
  hunks: { added: string[]; removed: string[] }[];
}

export interface Patch {
  commit: string;
  subject: string;
  /** A rebase moves the second and leaves the first. */
  authoredAt: number;
  committedAt: number;
  files: FilePatch[];
}

/** Whatever the user's settings say. */
export const PATCH_OPTIONS = [
  ...['--patch', '--unified=0', '--inter-hunk-context=0', '--find-renames', '--no-color', '--no-relative'],
  ...['--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/', '--submodule=short'],
];
const FORMAT = '--format=%x00%H %at %ct %s';

/** Only the files that are wanted are kept. */
export function commitsIn(
  git: SafeGit,
  revisions: string[],
  isWanted: (path: string) => boolean,
): AsyncGenerator<Patch> {
  const log = [
    '-c',
    'core.quotePath=false',
    'log',
    '--root',
    '--cc',
    '--no-follow',
    '--no-notes',
    FORMAT,
    ...PATCH_OPTIONS,
  ];
  return patchesIn(git.output([...log, ...revisions]), isWanted);
}

/** A diff that no commit heads counts as one made now. */
export async function* patchesIn(
  output: AsyncIterable<Buffer>,
  isWanted: (path: string) => boolean,
): AsyncGenerator<Patch> {
  const decoder = new StringDecoder();
  let patch: Patch = uncommitted([]);
  // A merge has a column of signs for each parent. Its own lines are those that differ from all of them.
  let [rest, isHeader, plus, minus] = ['', false, '+', '-'];
  let file: FilePatch = { paths: [], hunks: [] };
  let hunk: FilePatch['hunks'][number] | undefined;
  for await (const chunk of output) {
    const lines = (rest + decoder.write(chunk)).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const [sign] = line;
      if (sign === '\0') {
        if (patch.commit) yield patch;
        const [commit = '', authored, committed, ...subject] = line.slice(1).split(' ');
        const [authoredAt, committedAt] = [Number(authored) * 1000 + 999, Number(committed) * 1000 + 999];
        patch = { commit, subject: subject.join(' '), authoredAt, committedAt, files: [] };
      } else if (line.startsWith('diff '))
        [file, hunk, isHeader] = [{ paths: [], hunks: [] }, undefined, true];
      else if (sign === '@') {
        if (isHeader && file.paths.some(isWanted)) patch.files.push(file);
        isHeader = false;
        [plus, minus] = ['+'.repeat(line.indexOf(' ') - 1), '-'.repeat(line.indexOf(' ') - 1)];
        hunk = patch.files.at(-1) === file ? { added: [], removed: [] } : undefined;
        if (hunk) file.hunks.push(hunk);
      } else if (isHeader) file.paths.push(...pathIn(line).filter((path) => !file.paths.includes(path)));
      else if (line.startsWith(plus)) hunk?.added.push(line.slice(plus.length));
      else if (line.startsWith(minus)) hunk?.removed.push(line.slice(minus.length));
    }
  }
  if (patch.commit || patch.files.length > 0) yield patch;
}

export const uncommitted = (files: FilePatch[]): Patch => ({
  commit: '',
  subject: '',
  authoredAt: Date.now(),
  committedAt: Infinity,
  files,
});

function pathIn(line: string): string[] {
  const [, quote, path] = /^(?:---|\+\+\+) ("?)[ab]\/(.*?)\1\t?$/.exec(line) ?? [];
  return path === undefined ? [] : [quote ? path.replace(/\\(["\\])/g, '$1') : path];
}

/** What commits since then have renamed, oldest first. Git is asked only if one of the `paths` is gone. */
export async function renamesSince(git: SafeGit, time: number, paths: string[]): Promise<[string, string][]> {
  if (paths.every((path) => existsSync(join(git.folder, path)))) return [];
  const asked = [
    'log',
    '--ignore-missing',
    '--reverse',
    '--format=',
    ...RENAMES,
    sinceOption(time),
    'HEAD',
    '--',
  ];
  return renamesIn(String(await git.bytes(asked).catch(() => '')));
}

/** A day earlier, as clocks differ. */
export const sinceOption = (time: number): string =>
  `--since=${Math.floor(Math.max(0, time - DAY_MS) / 1000)} +0000`;
