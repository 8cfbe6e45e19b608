// From a timeline of edits, the disk and git, to each edit's two sides.
import type { Text } from '../../formats/edits/edit';
import { Chain, type ChainLink, type State } from './chain';
import { checkedWith } from './commands';
import { type FileNow, fileNow, isOlderThan, wasMadeBy } from './disk';
import { GitWitness } from './git-witness';
import { guess } from './guess';
import { withTrueLineEnds } from './line-ends';
import { isWindowsPath } from './paths';
import { prove } from './prove';
import { type Command, GAP, isCommand, isEdit, type Moment, type PlacedEdit } from './timeline';

export interface SolvedEdit {
  edit: PlacedEdit;
  path: string;
  from?: string;
  before: State;
  after: State;
  /** Of a file that was deleted or moved, where git tells. */
  isExecutable?: boolean;
}

export interface Solution {
  edits: SolvedEdit[];
  commands: Command[];
  hasAskedGit: boolean;
}

export interface Setting {
  folder: string | null;
  /** The folder's files and commits may stand in for content. Line ends and ages are looked at anyway. */
  mayCopyDisk: boolean;
  /** Where the timeline is only a session's end: whether the session has changed a file before. */
  wasChanged?: (path: string) => boolean;
}

type Disk = Map<string, FileNow | undefined>;

const isSure = ({ text, isGuess }: State): boolean => text !== undefined && !isGuess;

export async function solve(all: Moment[], setting: Setting): Promise<Solution> {
  const edits = all.filter(isEdit);
  const changed = new Set(
    edits.flatMap(({ isRead, path, movedTo }) => (isRead ? [] : [path, movedTo ?? path])),
  );
  const timeline = all.filter((moment) => !isEdit(moment) || changed.has(moment.path));
  const disk: Disk = new Map();
  for (const path of changed) disk.set(path, await fileNow(setting.folder, path));
  const solvedWith = (git: GitWitness | undefined): Solution => {
    const witness = git ?? new GitWitness();
    const checked = checkedWith(witness, timeline);
    const solved = sidesOf(withLineEnds(checked, disk, witness, setting), disk, witness, setting);
    return { edits: solved, commands: checked.filter(isCommand), hasAskedGit: git !== undefined };
  };

  // Asking git takes several processes, and most sessions need none.
  const alone = solvedWith(undefined);
  const isOpen = ({ edit, before, after }: SolvedEdit): boolean =>
    !!edit.command || !isSure(before) || !isSure(after) || after.text === null;
  if (!setting.mayCopyDisk || !alone.edits.some(isOpen)) return alone;
  const git = await GitWitness.about(timeline.filter(isEdit), setting.folder);
  return git ? solvedWith(git) : alone;
}

function withLineEnds(timeline: Moment[], disk: Disk, git: GitWitness, setting: Setting): Moment[] {
  const byPath = new Map([...disk.keys()].map((path): [string, PlacedEdit[]] => [path, []]));
  for (const edit of timeline.filter(isEdit)) byPath.get(edit.path)?.push(edit);
  const replaced = new Map<Moment, Moment | undefined>();
  for (const [path, edits] of byPath) {
    const committed = setting.wasChanged?.(path) ? undefined : git.textAt(path, edits[0]?.calledAt ?? 0);
    const witnesses = { onDisk: disk.get(path)?.text, committed, isWindows: isWindowsPath(setting.folder) };
    const asTheyStood = withTrueLineEnds(edits, witnesses);
    for (const [index, edit] of edits.entries()) replaced.set(edit, asTheyStood[index]);
  }
  return timeline.map((moment) => replaced.get(moment) ?? moment);
}

function sidesOf(timeline: Moment[], disk: Disk, git: GitWitness, setting: Setting): SolvedEdit[] {
  const chains = new Set<Chain>();
  const open = new Map<string, { chain: Chain; at: number; last: PlacedEdit }>();
  const solved: SolvedEdit[] = [];
  const named = new Set(timeline.filter(isEdit).flatMap((it) => (it.command ? (it.movedTo ?? it.path) : [])));
  // A command that names all that it changed is still a gap for a file that git does not see.
  let [lastGap, lastCommand] = [-1, -1];
  const since = (path: string, at = -1): ChainLink => {
    const last = git.seen.has(path) || named.has(path) ? lastGap : Math.max(lastGap, lastCommand);
    return { between: last > at ? 'gap' : 'pause' };
  };

  for (const [at, edit] of timeline.entries()) {
    if (edit === GAP || (isCommand(edit) && !edit.isComplete)) lastGap = at;
    else if (isCommand(edit)) lastCommand = at;
    if (!isEdit(edit)) continue;
    const { path, movedTo, outlines } = edit;
    const stateAt = (path: string, state: State): [Chain, State] => {
      const { chain = new Chain(), at: earlier } = open.get(path) ?? {};
      chains.add(chain);
      open.set(path, { chain, at, last: edit });
      return [chain, chain.add(since(path, earlier), state)];
    };
    const nullIfNew = (path: string): null | undefined => {
      const last = open.get(path)?.last;
      const isFirstKnown = last !== undefined || !setting.wasChanged?.(path);
      return isFirstKnown && wasMadeBy(edit, disk.get(path), last) ? null : undefined;
    };

    const text = statedBefore(edit, disk.get(path));
    const [chain, before] = stateAt(path, {
      text: text === undefined && edit.mayCreate ? nullIfNew(path) : text,
      outline: outlines?.before,
      committed: git.textAt(path, edit.calledAt),
    });
    const link: ChainLink = edit.isRead ? { between: 'pause' } : edit;
    const after = chain.add(link, { text: edit.after, outline: outlines?.after });
    const isGone = movedTo !== undefined || edit.after === null;
    const about = { edit, isExecutable: isGone && git.fileAt(path, edit.calledAt)?.mode === 'executable' };
    if (movedTo) {
      const [, overwritten] = stateAt(movedTo, { text: edit.command ? null : nullIfNew(movedTo) });
      open.set(movedTo, { chain, at, last: edit }).delete(path);
      const [, left] = stateAt(path, { text: null });
      solved.push({ ...about, path, before, after: left });
      solved.push({ ...about, path: movedTo, from: path, before: overwritten, after });
    } else if (!edit.isRead) solved.push({ ...about, path, before, after });
  }

  for (const [path, { chain, last }] of setting.mayCopyDisk ? open : []) {
    const file = disk.get(path);
    // A file that was not written after its last edit is what that edit left.
    const isAsLeft = file && file.modifiedAt <= last.answeredAt && !last.isHooked;
    const state = { text: file?.text, committed: git.textAt(path, Infinity) };
    chain.add({ between: isAsLeft ? 'pause' : 'gap' }, state);
  }
  for (const { stages } of chains) {
    prove(stages);
    guess(stages);
  }
  return solved;
}

/** A file that a command brought into git's sight, from where it was ignored, is said to be created. */
const statedBefore = (edit: PlacedEdit, file: FileNow | undefined): Text | undefined =>
  edit.command && edit.before === null && isOlderThan(edit, file) ? undefined : edit.before;
