// A commit of chosen contents. The working tree is not touched, and what the user had staged stays staged.
import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { type Blobs, FILES_AT_ONCE, requireBlob } from '../../store/blobs';
import type { FileState } from '../../tree/entries';
import { CoppiceError, ifMissing } from '../../tree/errors';
import { isBinary } from '../merge/file';
import { mergeTexts } from '../merge/text';
import { GIT_MODES } from './committed';
import { gitFolderOf, prefixOf, repositoryAround } from './layout';
import { RENAMES, renamesIn } from './renames';
import { git, gitBytes, gitList, limitedTo } from './run';
import { mergesUnderWay } from './status';

export function requireNoMerge(folder: string): void {
  if (mergesUnderWay(repositoryAround(folder) ?? folder).size > 0)
    throw new CoppiceError('Git is in the middle of a merge or a rebase. Finish that first.');
}

/** Paths are from `folder`, and contents are as they would be on disk. The user's hooks and signing run. */
export async function commitFiles(
  folder: string,
  files: Map<string, FileState>,
  message: string,
  blobs: Blobs,
): Promise<{ commit: string; changedByHook: string[] }> {
  const top = repositoryAround(folder) ?? folder;
  requireNoMerge(top);
  const [index, prefix] = [join(gitFolderOf(top), 'index'), prefixOf(folder)];
  const paths = [...files.keys()].map((path) => prefix + path);
  const head = (await git(top, ['rev-parse', '-q', '--verify', 'HEAD']).catch(() => '')).trim();
  const newNames = new Map(
    renamesIn(head && (await git(top, ['diff-index', '--cached', ...RENAMES, head, '--']))),
  );
  const before = await entriesAt(top, head, paths);
  const staged = await entriesAt(
    top,
    undefined,
    paths.flatMap((path) => [path, newNames.get(path) ?? path]),
  );

  const store = async ([path, state]: [string, FileState]): Promise<[string, Listed | undefined]> => [
    prefix + path,
    await stored(top, prefix + path, state, before.get(prefix + path), blobs),
  ];
  const wanted = new Map(await pMap(files, store, { concurrency: FILES_AT_ONCE }));
  const env = { GIT_INDEX_FILE: `${index}.coppice-${process.pid}` };
  try {
    // A copy knows which files are unchanged, and so spares reading them all.
    await copyFile(index, env.GIT_INDEX_FILE).catch(ifMissing);
    await git(top, ['read-tree', ...(head ? ['--reset', head] : ['--empty'])], { env });
    await list(top, wanted, env);
    await git(top, ['commit', '--quiet', '--file', '-'], { env, input: message, runsHooks: true });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }

  // A hook may have changed what was committed.
  const commit = (await git(top, ['rev-parse', 'HEAD'])).trim();
  const [after, restaged] = [await entriesAt(top, commit, paths), new Map<string, Listed | undefined>()];
  for (const path of paths) {
    // Else committing the staged rename would take these changes out again.
    const name = (after.has(path) && newNames.get(path)) || path;
    restaged.set(name, await restage(top, before.get(path), staged.get(name), after.get(path)));
  }
  await list(top, restaged);
  const changedByHook = [...files.keys()].filter(
    (path) => after.get(prefix + path)?.id !== wanted.get(prefix + path)?.id,
  );
  return { commit, changedByHook };
}

interface Listed {
  mode: string;
  id: string;
}

/** In a commit, or with none given, in the index. */
async function entriesAt(
  top: string,
  commit: string | undefined,
  paths: string[],
): Promise<Map<string, Listed>> {
  const asked = commit === undefined ? ['ls-files', '--stage'] : ['ls-tree', '-r', commit];
  const lines = commit === '' ? [] : await gitList(top, [...asked, '-z', ...limitedTo(paths)]);
  return new Map(
    lines.map((line) => {
      const [, mode = '', id = '', path = ''] =
        /^(\d+) (?:blob |commit )?(\w+)[^\t]*\t([^]*)/.exec(line) ?? [];
      return [path, { mode, id }];
    }),
  );
}

async function stored(
  top: string,
  path: string,
  { content, mode }: FileState,
  before: Listed | undefined,
  blobs: Blobs,
): Promise<Listed | undefined> {
  if (content === null) return undefined;
  const filters = mode === 'link' ? '--no-filters' : `--path=${path}`;
  const id = await git(top, ['hash-object', '-w', filters, '--stdin'], {
    input: await requireBlob(blobs, content),
  });
  return { mode: mode ? GIT_MODES[mode] : (before?.mode ?? GIT_MODES.file), id: id.trim() };
}

async function list(
  top: string,
  entries: Map<string, Listed | undefined>,
  env?: NodeJS.ProcessEnv,
): Promise<void> {
  const [gone, lines] = [[] as string[], [] as string[]];
  for (const [path, entry] of entries)
    if (entry) lines.push(`${entry.mode} ${entry.id}\t${path}\0`);
    else gone.push(`${path}\0`);
  if (gone.length > 0)
    await git(top, ['update-index', '--force-remove', '-z', '--stdin'], { env, input: gone.join('') });
  await git(top, ['update-index', '-z', '--index-info'], { env, input: lines.join('') });
}

/** The staged version with the commit's changes made in it, so that it differs from the commit as it did before. */
async function restage(
  top: string,
  before?: Listed,
  staged?: Listed,
  after?: Listed,
): Promise<Listed | undefined> {
  if (staged?.id === before?.id && staged?.mode === before?.mode) return after;
  if (!before || !staged || !after || staged.id === after.id) return staged;
  const read = ({ id }: Listed): Promise<Buffer> => gitBytes(top, ['cat-file', 'blob', id]);
  const [base, mine, theirs] = await Promise.all([read(before), read(staged), read(after)]);
  if ([base, mine, theirs].some(isBinary)) return staged;
  const merged = mergeTexts(base.toString('latin1'), mine.toString('latin1'), theirs.toString('latin1'));
  const id = await git(top, ['hash-object', '-w', '--no-filters', '--stdin'], {
    input: Buffer.from(merged.mine, 'latin1'),
  });
  return { mode: staged.mode === before.mode ? after.mode : staged.mode, id: id.trim() };
}
