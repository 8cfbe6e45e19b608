// From a timeline of edits, and the disk, to each edit's two sides.
import { Chain, type State } from './chain';
import { type FileNow, fileNow } from './disk';
import { withTrueLineEnds } from './line-ends';
import { isWindowsPath } from './paths';
import { GAP, type Gap, type Moment, type PlacedEdit } from './timeline';

export interface SolvedEdit {
  edit: PlacedEdit;
  path: string;
  before: State;
  after: State;
}

/** The kernel's clock for files runs behind by up to a tick. */
const TICK_MS = 20;

export interface Setting {
  folder: string | null;
  /** The folder's files may stand in for content. Their line ends and ages are looked at anyway. */
  mayCopyDisk: boolean;
  /** Where the timeline is only a session's end: whether the session has changed a file before. */
  wasChanged?: (path: string) => boolean;
}

export async function solve(
  timeline: Moment[],
  { folder, mayCopyDisk, wasChanged }: Setting,
): Promise<SolvedEdit[]> {
  const byPath = editsByPath(timeline);
  const disk = new Map<string, FileNow | undefined>();
  for (const [path, edits] of byPath) {
    disk.set(path, await fileNow(folder, path));
    withTrueLineEnds(edits, disk.get(path)?.text, isWindowsPath(folder) || !!wasChanged?.(path));
  }

  const chains = new Set<Chain>();
  const open = new Map<string, { chain: Chain; at: number; last: PlacedEdit }>();
  const lastAt = new Map<Gap, number>();
  const gapSince = (at = -1): Gap =>
    [GAP.command, GAP.user].find((gap) => (lastAt.get(gap) ?? -1) > at) ?? GAP.none;
  const solved: SolvedEdit[] = [];

  for (const [at, edit] of timeline.entries()) {
    if (typeof edit === 'number') lastAt.set(edit, at);
    if (typeof edit === 'number' || !byPath.has(edit.path)) continue;
    const { path, movedTo } = edit;
    const stateAt = (path: string, text: State['text']): [Chain, State] => {
      const { chain = new Chain(!!wasChanged), at: since } = open.get(path) ?? {};
      chains.add(chain);
      open.set(path, { chain, at, last: edit });
      return [chain, chain.add({ gap: gapSince(since) }, text)];
    };
    const presumed = (path: string, isAddition?: boolean): null | undefined =>
      !open.has(path) && !wasChanged?.(path) && isNew(edit, disk.get(path), isAddition) ? null : undefined;

    const [chain, before] = stateAt(
      path,
      edit.before === undefined ? presumed(path, edit.isAddition) : edit.before,
    );
    const after = chain.add(edit.isRead ? { gap: GAP.none } : edit, edit.after);
    if (movedTo) {
      const [, overwritten] = stateAt(movedTo, presumed(movedTo, true));
      open.set(movedTo, { chain, at, last: edit }).delete(path);
      const [, left] = stateAt(path, null);
      solved.push({ edit, path, before, after: left }, { edit, path: movedTo, before: overwritten, after });
    } else if (!edit.isRead) solved.push({ edit, path, before, after });
  }

  for (const [path, { chain, at, last }] of mayCopyDisk ? open : []) {
    const file = disk.get(path);
    if (file) chain.add({ gap: gapToDisk(file, last, gapSince(at)) }, file.text);
  }
  for (const chain of chains) chain.solve();
  return solved;
}

/** Of the files that were changed. A file that is moved is listed under both names. */
function editsByPath(timeline: Moment[]): Map<string, PlacedEdit[]> {
  const edits = timeline.filter((moment) => typeof moment !== 'number');
  const changed = edits.flatMap(({ isRead, path, movedTo }) => (isRead ? [] : [path, movedTo ?? path]));
  const byPath = new Map(changed.map((path): [string, PlacedEdit[]] => [path, []]));
  for (const edit of edits) byPath.get(edit.path)?.push(edit);
  return byPath;
}

/** Whether a file did not exist before the first edit that names it. */
function isNew(edit: PlacedEdit, file: FileNow | undefined, isAddition = false): boolean {
  const { bornAt, folderBornAt = 0 } = file ?? {};
  if (bornAt === undefined || folderBornAt > edit.answeredAt) return isAddition;
  const isOlder = bornAt < edit.calledAt - TICK_MS;
  return !isOlder && (isAddition || (!!edit.writesInPlace && bornAt <= edit.answeredAt));
}

/** A file that was not written after its last edit is what that edit left. One that was can only confirm. */
function gapToDisk({ modifiedAt, folderBornAt = 0 }: FileNow, last: PlacedEdit, since: Gap): Gap {
  if (modifiedAt <= last.answeredAt && !last.isHooked) return GAP.none;
  return folderBornAt > last.answeredAt && since !== GAP.command ? GAP.user : GAP.command;
}
