// What a restore that is asked for by name does beyond a move.
import type { Blobs } from '../../../store/blobs';
import { isSameState, stateBefore, UNKNOWN } from '../../../tree/file-change';
import type { FilesAt } from '../../../tree/files-at';
import { gitIdOf, versionsSince } from '../../../workspace/git/committed';
import { storeText, textOf } from '../../../workspace/merge/file';
import { withWrittenLines } from '../../../workspace/merge/text';
import type { SnapshotContents } from '../../../workspace/snapshot/contents';
import type { Differing } from './differing';
import { changeOf } from './rows';
import type { PlannedChange } from './types';

/**
 * A file that `rm` or `git reset` threw away comes back `whole`. That is `refused` where it had been committed, and
 * a later commit changed it: then someone meant it.
 */
export async function rescuesOf(
  contents: SnapshotContents,
  { snapshot }: FilesAt,
  all: Differing[],
): Promise<Map<Differing, 'whole' | 'refused'>> {
  const rescues = new Map<Differing, 'whole' | 'refused'>();
  const files = all.filter(
    ({ then, isChangedOutside, lost }) =>
      then?.content && then.content !== UNKNOWN && (isChangedOutside || lost.size > 0),
  );
  const paths = files.map(({ file }) => file.path);
  const commit = (files.length > 0 && snapshot?.repositories.get('')?.commit) || null;
  const [atTarget, atHead, replaced] = await Promise.all([
    contents.committed('', commit, paths),
    contents.committed('', commit && 'HEAD', paths),
    commit ? versionsSince(contents.root, commit, paths).catch(() => undefined) : undefined,
  ]);
  for (const it of files) {
    const { file, now, then, isChangedOutside, lost } = it;
    const isAsIn = (states: typeof atHead): boolean => states.get(file.path)?.content === now.content;
    const bytes =
      replaced?.size && isAsIn(atHead) ? await contents.blobs.find(then?.content ?? '') : undefined;
    if (bytes && replaced?.has(`${gitIdOf(bytes, commit?.length)} ${file.path}`)) rescues.set(it, 'refused');
    else if (isChangedOutside && (now.content === null || (lost.size > 0 && isAsIn(atTarget))))
      rescues.set(it, 'whole');
  }
  return rescues;
}

/** For a file that needs no merging: what would take back the user's later edits of the turns' own lines. */
export async function editedSince(
  blobs: Blobs,
  { file, now, then, wanted }: Differing,
): Promise<PlannedChange | undefined> {
  if (!then?.content || then.content === UNKNOWN || now.content === null || now.content === UNKNOWN)
    return undefined;
  const [first] = wanted;
  if (!first && file.steps.length > 0) return undefined;
  const original = first ? stateBefore(first.change) : { content: null };
  const texts = await Promise.all([original, then, now].map((it) => textOf(blobs, it))).catch(
    () => undefined,
  );
  if (!texts) return undefined;
  const [before = '', written, edited] = texts;
  const isText = written !== undefined && edited !== undefined;
  const after = isText
    ? { ...now, content: await storeText(blobs, withWrittenLines(before, written, edited)) }
    : then;
  return isSameState(now, after) ? undefined : { ...changeOf(file.path, now, after), hold: 'edited' };
}
