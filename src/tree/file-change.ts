// A file's state, and a change from one state to another. The hook loads this, so it imports no schema.
import type { FileChange, FileState } from './entries';

/** A file's content that Coppice could not record or work out. */
export const UNKNOWN = 'unknown';

/** A blob, `UNKNOWN`, or null where there is no such file. */
export type Content = FileState['content'];

export const ABSENT: FileState = { content: null };

export const unknownBecause = (cause: string | undefined): FileState => ({ content: UNKNOWN, cause });

function sideOf(change: FileChange, side: 'before' | 'after'): FileState {
  const content = change[side];
  return {
    content,
    mode: content === null ? undefined : change.modes?.[side],
    permissions: change.permissions?.[side],
    folders: change.folders?.[side],
    cause: content === UNKNOWN ? change.cause : undefined,
  };
}

export const stateBefore = (change: FileChange): FileState => sideOf(change, 'before');
export const stateAfter = (change: FileChange): FileState => sideOf(change, 'after');

export function changeBetween(path: string, from: FileState, to: FileState): FileChange {
  const pair = <Value>(before?: Value, after?: Value): { before?: Value; after?: Value } | undefined =>
    (before ?? after) === undefined ? undefined : { before, after };
  const [before, after] = [from.mode ?? to.mode, to.mode ?? from.mode];
  return {
    path,
    before: from.content,
    after: to.content,
    modes: before && after && { before, after },
    permissions: pair(from.permissions, to.permissions),
    folders: pair(from.folders, to.folders),
    cause: [to, from].find(({ content }) => content === UNKNOWN)?.cause,
  };
}

export const reversed = (change: FileChange): FileChange => ({
  ...changeBetween(change.path, stateAfter(change), stateBefore(change)),
  isGuess: change.isGuess,
  isShared: change.isShared,
});

/** A mode that nobody looked at is like any other, and nothing is like unknown content. */
export const isSameState = (a: FileState, b: FileState): boolean =>
  a.content === b.content &&
  a.content !== UNKNOWN &&
  (!a.mode || !b.mode || (a.mode === b.mode && a.permissions === b.permissions));

export const isExact = ({ before, after }: FileChange): boolean => before !== UNKNOWN && after !== UNKNOWN;

export const changesNothing = (change: FileChange): boolean =>
  isSameState(stateBefore(change), stateAfter(change));

export function statusOf({ before, after }: FileChange): 'added' | 'deleted' | 'modified' {
  return before === null ? 'added' : after === null ? 'deleted' : 'modified';
}

/** Changes of one file as one, whatever happened between them. */
export function composed(changes: [FileChange, ...FileChange[]]): FileChange {
  const [first, last] = [changes[0], changes.at(-1) ?? changes[0]];
  if (first === last) return first;
  // An edit tool says nothing of modes, and leaves them as they are.
  const looked = changes.filter(({ modes }) => modes);
  const from = { ...stateBefore(looked[0] ?? first), content: first.before, cause: first.cause };
  const to = { ...stateAfter(looked.at(-1) ?? last), content: last.after, cause: last.cause };
  return {
    ...changeBetween(first.path, from, to),
    from: first.from,
    isGuess: first.isGuess ?? last.isGuess,
    isShared: changes.some(({ isShared }) => isShared) || undefined,
  };
}

/** Splits the changes of one file wherever something else changed it between two of them. */
export function stretchesOf<Item>(items: Item[], changeOf: (item: Item) => FileChange): [Item, ...Item[]][] {
  const stretches: [Item, ...Item[]][] = [];
  for (const item of items) {
    const stretch = stretches.at(-1);
    const last = stretch?.at(-1);
    if (last && isSameState(stateAfter(changeOf(last)), stateBefore(changeOf(item)))) stretch?.push(item);
    else stretches.push([item]);
  }
  return stretches;
}

/** The fewest changes that say the same of one file. */
export const compacted = (changes: FileChange[]): FileChange[] =>
  stretchesOf(changes, (change) => change)
    .map((stretch) => (stretch.every(isExact) ? composed(stretch) : stretch))
    .flat()
    .filter((change) => !changesNothing(change));

export const SHARED_FOLDER = 'Something else worked in the folder meanwhile, so some changes may be its own.';
