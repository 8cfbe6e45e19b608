// The hunks of Claude Code's commands keep tabs and CRLF. But they show a link as a file of one line, and may
// have lost the mark of a last line that has no line end.
import {
  type Crossing,
  type Edit,
  MISFIT,
  type Side,
  unlessGarbled,
  UNTOLD_LINE_ENDS,
  withoutLastEnd,
} from './edit';
import { crossingsOver, type Hunk, linesOn, sideOf, textOf } from './unified-diff';

const MAY_BE_LINK = 'the transcript does not tell whether it was a link';
const SIGNS = { before: '-', after: '+' } as const;
const SIDES: Side[] = ['before', 'after'];

/** `whole` is the one side of a file that was created or deleted. */
export function shownBy(hunks: Hunk[], whole: Side | undefined, hasMarks: boolean): Omit<Edit, 'path'> {
  const text = textOf(hunks);
  if (text !== unlessGarbled(text)) return { hunks: text };
  if (whole) return { hunks: text, ...wholeFile(hunks, whole, hasMarks) };
  const last = hunks.at(-1);
  if (!last) return {};

  const crossings = crossingsOver(hunks);
  if (hasMarks) {
    const isLike = (side: Side): boolean => last.oldStart === 1 && isLikeLink(wholeSide(hunks, side));
    return { ...crossings, hunks: text, unsure: SIDES.filter(isLike) };
  }
  const ending = endingOf(last);
  return {
    ...crossings,
    hunks: text,
    forwards: unmarked(crossings.forwards, last, 'before'),
    backwards: unmarked(crossings.backwards, last, 'after'),
    unsure: ending.isFlipped ? [] : ending.changed,
  };
}

const isLikeLink = (text: string): boolean => text !== '' && !text.includes('\n');

const wholeSide = (hunks: Hunk[], side: Side): string =>
  hunks.flatMap(({ lines }) => sideOf(SIGNS[side], lines)).join('');

function wholeFile(hunks: Hunk[], side: Side, hasMarks: boolean): Omit<Edit, 'path'> {
  const text = wholeSide(hunks, side);
  if (text !== '' && !hasMarks)
    return { outlines: { [side]: { texts: [text, withoutLastEnd(text)], cause: UNTOLD_LINE_ENDS } } };
  return isLikeLink(text)
    ? { outlines: { [side]: { texts: [text], cause: MAY_BE_LINK } } }
    : { [side]: text };
}

interface Ending {
  /** The sides whose last line is one that changed. A hunk has context after it unless the file ends there. */
  changed: Side[];
  /** The last line is the same on both, so it changed by gaining or losing its line end. */
  isFlipped: boolean;
}

function endingOf({ lines }: Hunk): Ending {
  const tail = lines.slice(lines.findLastIndex((line) => line.startsWith(' ')) + 1);
  const [removed, added] = [linesOn('-', tail), linesOn('+', tail)];
  return {
    changed: SIDES.filter((side) => (side === 'before' ? removed : added).length > 0),
    isFlipped: added.length > 0 && added.at(-1) === removed.at(-1),
  };
}

/** Where the hunks leave it open, the other side ends as this one does. */
function unmarked(cross: Crossing, last: Hunk, from: Side): Crossing {
  const { changed, isFlipped } = endingOf(last);
  const start = from === 'before' ? last.oldStart : last.newStart;
  const length = start - 1 + sideOf(SIGNS[from], last.lines).length;
  const isAtEnd = changed.length > 0 && last.lines[0]?.startsWith(' ');
  return (text) => {
    const isBare = text !== '' && !text.endsWith('\n');
    const ended = isBare ? `${text}\n` : text;
    if (isAtEnd && (ended.split('\n').length - 1 !== length || (isBare && !changed.includes(from))))
      return MISFIT;
    const crossed = cross(ended);
    const staysBare = isFlipped ? !isBare : isBare && changed.length !== 1;
    return staysBare && typeof crossed === 'string' ? withoutLastEnd(crossed) : crossed;
  };
}
