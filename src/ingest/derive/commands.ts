// What Claude Code says of a command, it has from git. So the hunks show a file as git stores it, and what a
// script had git bring in looks like the command's own work.
import { type Crossing, keepingLineEnds, UNTOLD_LINE_ENDS } from '../../formats/edits/edit';
import type { GitWitness } from './git-witness';
import { type Command, isEdit, type Moment, type PlacedEdit } from './timeline';

/** The timeline with no more than can be believed of its commands. */
export function checkedWith(git: GitWitness, timeline: Moment[]): Moment[] {
  const brought = new Set<Command | undefined>();
  for (const edit of timeline.filter(isEdit))
    if (edit.command && isGits(edit, git)) brought.add(edit.command);
  return timeline.flatMap((moment): Moment | [] => {
    if (isEdit(moment)) return brought.has(moment.command) ? [] : asOnDisk(moment, git);
    const isBrought = typeof moment === 'object' && brought.has(moment);
    return isBrought ? { ...moment, isComplete: false, isGits: true } : moment;
  });
}

/** Git tells times only to the second. An edit that fits the new commit was made after the move. */
function isGits(
  { path, movedTo, before, forwards, calledAt, answeredAt }: PlacedEdit,
  git: GitWitness,
): boolean {
  return git.commits.movesBetween(calledAt, answeredAt).some((move) => {
    const [left, entered] = move.map((commit) => git.commits.file(commit, path));
    const text = entered?.text;
    const isLater =
      text !== undefined && (before === text || (!movedTo && typeof forwards?.(text) === 'string'));
    return left?.id !== entered?.id && !isLater;
  });
}

function asOnDisk(edit: PlacedEdit, git: GitWitness): PlacedEdit {
  const { path, movedTo, before, after, command } = edit;
  const conversion = git.fileAt(path, edit.calledAt)?.mode === 'link' ? 'content' : git.conversions.get(path);
  if (!command || conversion === 'none') return edit;

  if (conversion === 'content') {
    const sides = { before: before === null ? null : undefined, after: after === null ? null : undefined };
    const crossings = { forwards: undefined, backwards: undefined, backwardsAnywhere: undefined };
    return { ...edit, ...sides, ...(!movedTo && crossings), outlines: undefined };
  }
  if (before?.includes('\n')) {
    const outlines = { ...edit.outlines, before: { texts: [before], cause: UNTOLD_LINE_ENDS } };
    return { ...edit, before: undefined, outlines };
  }
  if (movedTo || !edit.forwards) return edit;
  return {
    ...edit,
    forwards: inEitherEnds(edit.forwards),
    backwards: inEitherEnds(edit.backwards),
    backwardsAnywhere: inEitherEnds(edit.backwardsAnywhere),
    unsure: ['before', 'after'],
  };
}

function inEitherEnds(cross: Crossing = () => undefined): Crossing {
  return (text) => {
    const crossed = cross(text);
    return typeof crossed === 'string' ? crossed : keepingLineEnds(cross)(text);
  };
}
