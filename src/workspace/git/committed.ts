// What commits hold, in the part of a repository that lies in a folder. Paths are from that folder.
import { createHash } from 'node:crypto';
import type { FileMode } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { LIMITS } from '../../tree/limits';
import { prefixOf } from './layout';
import { git, gitList, gitOutput, limitedTo } from './run';

export interface CommittedFile {
  path: string;
  id: string;
  mode: FileMode;
}

const MODES: Record<string, FileMode> = { 100644: 'file', 100755: 'executable', 120000: 'link' };

/** All of a commit's files, or those that it has at these paths. */
export async function filesIn(folder: string, commit: string, paths?: string[]): Promise<CommittedFile[]> {
  const wanted = paths && new Set(paths);
  const output = await git(folder, ['ls-tree', '-r', '-z', commit, ...(paths ? limitedTo(paths) : [])]);
  return [...output.matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g)].flatMap(([, bits = '', id = '', path = '']) =>
    !wanted || wanted.has(path) ? { path, id, mode: MODES[bits] ?? 'file' } : [],
  );
}

/** The files in which two commits differ. Null is the time before the first. */
export async function pathsBetween(
  folder: string,
  from: string | null,
  to: string | null,
): Promise<string[]> {
  if (from === to) return [];
  const idOf = async (commit: string | null): Promise<string> =>
    commit ?? (await git(folder, ['hash-object', '-t', 'tree', '--stdin'])).trim();
  const options = ['-r', '-z', '--name-only', '--no-renames', '--relative', '--ignore-submodules=all'];
  return gitList(folder, ['diff-tree', ...options, await idOf(from), await idOf(to)]);
}

/** Each file as git would check it out. One over the limit has no bytes. */
export async function* checkedOut(
  folder: string,
  files: CommittedFile[],
): AsyncGenerator<[CommittedFile, Buffer | undefined]> {
  const prefix = prefixOf(folder);
  for (const areLinks of [false, true]) {
    const batch = files.filter(({ mode }) => (mode === 'link') === areLinks);
    if (batch.length === 0) continue;
    // The size that git tells is that before its filters, so a mark has to part the files.
    const mark = crypto.randomUUID();
    const args = ['cat-file', `--batch=${mark}`, ...(areLinks ? [] : ['--filters'])];
    const asked = batch.map(({ id, path }) =>
      areLinks ? `${id}\n` : `${id} ${prefix}${path.replace(/[\r\n]/g, '?')}\n`,
    );
    for await (const bytes of partsAfter(`${mark}\n`, gitOutput(folder, args, { input: asked.join('') }))) {
      const file = batch.shift();
      if (file) yield [file, bytes];
    }
    if (batch.length > 0) throw new CoppiceError('git no longer has all that its commit held');
  }
}

/** What follows each mark, without the line end that git adds. Memory stays bounded at any size. */
async function* partsAfter(mark: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer | undefined> {
  let part: Buffer[] | undefined;
  let size = 0;
  let rest: Buffer = Buffer.alloc(0);
  const fits = (): boolean => size <= LIMITS.attachmentBytes + 1;
  const take = (length: number): void => {
    size += length;
    if (fits()) part?.push(rest.subarray(0, length));
    rest = rest.subarray(length);
  };
  const whole = (pieces: Buffer[]): Buffer | undefined =>
    fits() ? Buffer.concat(pieces).subarray(0, -1) : undefined;

  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    for (let at = rest.indexOf(mark); at !== -1; at = rest.indexOf(mark)) {
      take(at);
      if (part) yield whole(part);
      [part, size, rest] = [[], 0, rest.subarray(mark.length)];
    }
    take(Math.max(0, rest.length - mark.length));
  }
  take(rest.length);
  if (part) yield whole(part);
}

/**
 * Git calls a file clean whichever line ends it has, if it converts them, and whatever a filter takes out.
 * The size in the index tells. Undefined where no choice of line ends has that size.
 */
export function asItStood(bytes: Buffer, indexedSize: number | undefined): Buffer | undefined {
  if (!indexedSize || bytes.length === indexedSize) return bytes;
  return (bytes.includes(0) ? [] : ['\n', '\r\n'])
    .map((end) => Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, end), 'latin1'))
    .find(({ length }) => length === indexedSize);
}

/** As `ID PATH`, the versions that the commits from `since` to `HEAD` made or replaced. */
export async function versionsSince(folder: string, since: string, paths: string[]): Promise<Set<string>> {
  const options = ['-z', '--raw', '--no-abbrev', '--no-renames', '--relative', '--no-follow', '--format='];
  const output = await git(folder, [
    'log',
    ...options,
    '--no-show-signature',
    `${since}..`,
    ...limitedTo(paths),
  ]);
  const changes = [...output.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0/g)];
  return new Set(changes.flatMap(([, before, after, path]) => [`${before} ${path}`, `${after} ${path}`]));
}

/** The id that git gives a file's content, in a repository whose ids have this length. */
export const gitIdOf = (bytes: Buffer, length = 40): string =>
  createHash(length === 40 ? 'sha1' : 'sha256')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');

export const GIT_MODES: Record<FileMode, string> = { file: '100644', executable: '100755', link: '120000' };
