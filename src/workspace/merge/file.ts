// A three-way merge of a file: whether it exists, what it holds, and its permissions.
import { type Blobs, requireBlob } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import { isSameState, stateAfter, stateBefore, UNKNOWN } from '../../tree/file-change';
import { hasMarkers } from './conflicts';
import { type Merged, mergeTexts } from './text';

const OWNER_WRITE = 0o200;

export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, 8000).includes(0);

export const isClean = ({ mine, theirs }: Merged<FileState>): boolean => isSameState(mine, theirs);

/** Latin-1 gives every byte back as it was, whatever the file's encoding. Undefined for what has no lines. */
export async function textOf(blobs: Blobs, { content, mode }: FileState): Promise<string | undefined> {
  if (content === null || content === UNKNOWN || mode === 'link') return undefined;
  const bytes = await requireBlob(blobs, content);
  return isBinary(bytes) ? undefined : bytes.toString('latin1');
}

export const storeText = (blobs: Blobs, text: string): Promise<string> =>
  blobs.put(Buffer.from(text, 'latin1'));

/** Makes the change from `base` to `theirs` in `mine`. What comes of it is put in `blobs`. */
export async function mergeFile(
  blobs: Blobs,
  base: FileState,
  mine: FileState,
  theirs: FileState,
): Promise<Merged<FileState>> {
  const clean = (state: FileState): Merged<FileState> => ({ mine: state, theirs: state });
  if (isSameState(base, theirs) || isSameState(mine, theirs)) return clean(mine);
  // Modes that nobody looked at are as the disk has them, but no tool edits a link.
  const hasBecomeLink = mine.mode === 'link' && !base.mode;
  const access = theirs.mode && (base.mode !== theirs.mode || base.permissions !== theirs.permissions);
  const { mode, permissions } = access || mine.content === null || hasBecomeLink ? theirs : mine;
  const holding = (content: FileState['content']): FileState =>
    content === null ? theirs : { content, mode, permissions, folders: theirs.folders };

  const isLocked = ({ permissions = OWNER_WRITE }: FileState): boolean => !(permissions & OWNER_WRITE);
  const isUntouched = isSameState(base, mine) && !hasBecomeLink;
  const isProtected = isLocked(mine) && !isLocked(base);
  if (isUntouched && !isProtected) return clean(holding(theirs.content));

  const conflict = { mine, theirs: holding(theirs.content) };
  if ([base, mine, theirs].some(({ content, mode }) => content === null || mode === 'link')) return conflict;
  const contents = await mergeContents(blobs, base, mine, theirs);
  if (!contents) return conflict;
  const bothSetAccess =
    access && ![base, theirs].some((it) => it.mode === mine.mode && it.permissions === mine.permissions);
  return {
    mine: bothSetAccess || isProtected ? mine : holding(contents.mine),
    theirs: holding(contents.theirs),
  };
}

async function mergeContents(
  blobs: Blobs,
  base: FileState,
  mine: FileState,
  theirs: FileState,
): Promise<Merged<FileState['content']> | undefined> {
  if ([base, mine, theirs].some(({ content }) => content === UNKNOWN)) return undefined;
  if (base.content === mine.content) return { mine: theirs.content, theirs: theirs.content };
  if ([base.content, mine.content].includes(theirs.content))
    return { mine: mine.content, theirs: mine.content };
  const [from, my, their] = await Promise.all([base, mine, theirs].map((state) => textOf(blobs, state)));
  if (from === undefined || my === undefined || their === undefined) return undefined;
  const merged = mergeTexts(from, my, their);
  return { mine: await storeText(blobs, merged.mine), theirs: await storeText(blobs, merged.theirs) };
}

/** The file with a change made in it. Undefined where the two conflict. */
export async function withChange(
  blobs: Blobs,
  file: FileState,
  change: FileChange,
): Promise<FileState | undefined> {
  const merged = await mergeFile(blobs, stateBefore(change), file, stateAfter(change));
  return isClean(merged) ? merged.mine : undefined;
}

/** Whether making a change would leave the file as it is. */
export async function hasChange(blobs: Blobs, file: FileState, change: FileChange): Promise<boolean> {
  const changed = await withChange(blobs, file, change);
  return changed !== undefined && isSameState(changed, file);
}

/** Whether a text has git's conflict markers, and had none before. */
export async function gainsMarkers(blobs: Blobs, before: FileState, after: FileState): Promise<boolean> {
  return hasMarkers(await textOf(blobs, after)) && !hasMarkers(await textOf(blobs, before));
}
