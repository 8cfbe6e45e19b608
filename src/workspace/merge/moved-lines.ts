// A diff sees a moved function as one deleted and another added. So that a change follows its lines instead, the
// other two texts of a merge are first put in the same order.
import type { Anchor, Comparable } from './anchors';
import { type Hunk, labelledHunks, withHunks } from './hunks';
import { labelled } from './labels';
import { depthOf, isBlank, isFlat, likeliestStart } from './layout';
import type { Range } from './regions';

/** Lines of the base that stayed together, and where they are now. */
interface Block {
  start: number;
  end: number;
  place: number;
}

/** One side of a merge. */
export interface Side {
  lines: string[];
  againstBase: Comparable;
  hunks: Hunk[];
}

/** `tangle` has the moved lines, where one side has added others between them that could go with either. */
type Sides = [base: string[], mine: Side, theirs: Side, tangle?: Range];

function sideOf(base: string[], lines: string[]): Side {
  const againstBase = labelled(base, lines);
  return { lines, againstBase, hunks: labelledHunks(againstBase, lines) };
}

/** Leaves the order as it is unless just one side has moved lines, and the other's changes can follow. */
export function inOneOrder(base: string[], myLines: string[], theirLines: string[]): Sides {
  const [mine, theirs] = [sideOf(base, myLines), sideOf(base, theirLines)];
  const [my, their] = [blocksOf(mine.againstBase), blocksOf(theirs.againstBase)];
  const [myCuts, theirCuts] = [cutsOf(my), cutsOf(their)];
  const tangle = tangleOf(base, myCuts, mine, theirs) ?? tangleOf(base, theirCuts, theirs, mine);
  const [blocks, cuts, { hunks }] = my.length > 1 ? [my, myCuts, theirs] : [their, theirCuts, mine];
  if (my.length > 1 === their.length > 1 || hunks.some((hunk) => isInTheWay(base, hunk, cuts)))
    return [base, mine, theirs, tangle];

  const ordered = (hunks: Hunk[]): string[] =>
    blocks
      .toSorted((a, b) => a.place - b.place)
      .flatMap((block) =>
        withHunks(base, partsIn(hunks, block, block === blocks.at(-1)), block.start, block.end),
      );
  const [lines, other] = [ordered([]), ordered(hunks)];
  return blocks === my
    ? [lines, sideOf(lines, myLines), sideOf(lines, other)]
    : [lines, sideOf(lines, other), sideOf(lines, theirLines)];
}

/** One block where nothing has moved. Otherwise the first and the last, which may be empty, keep their places. */
function blocksOf({ from: base, to: moved, anchors: inner }: Comparable): Block[] {
  const anchors: Anchor[] = [[-1, -1], ...inner, [base.length, moved.length]];
  const places = new Map(anchors.toSorted(([, a], [, b]) => a - b).map((anchor, place) => [anchor, place]));
  const blocks = [{ start: 0, end: base.length, place: 0 }];
  for (const [index, anchor] of anchors.entries()) {
    const [above, block, place = 0] = [anchors[index - 1], blocks.at(-1), places.get(anchor)];
    if (!above || !block || places.get(above) === place - 1) continue;
    block.end = cutBetween(base, moved, above, anchor);
    blocks.push({ start: block.end, end: base.length, place });
  }
  return blocks;
}

/** Where one block ends and the next begins. */
const cutsOf = (blocks: Block[]): number[] => blocks.slice(1).map(({ start }) => start);

/** Each anchor takes along the lines that are still beside it. Where that leaves a choice, the layout decides. */
function cutBetween(
  base: string[],
  moved: string[],
  [top, movedTop]: Anchor,
  [bottom, movedBottom]: Anchor,
): number {
  let [down, up] = [top + 1, bottom];
  while (down < bottom && base[down] === moved[movedTop + down - top]) down++;
  while (up > top + 1 && base[up - 1] === moved[movedBottom + up - 1 - bottom]) up--;
  return likeliestStart(base, Math.min(down, up), Math.max(down, up));
}

/** New lines at a cut could belong to either side of it, unless they head a paragraph or are one among others. */
function isInTheWay(base: string[], { start, end, lines }: Hunk, cuts: number[]): boolean {
  if (start < end) return lines.length > 0 && cuts.some((cut) => start < cut && cut < end);
  if (!cuts.includes(start)) return false;
  if (start === base.length) return depthOf(lines) > 0;
  const movesParagraphs = cuts.every((cut) => isBlank(base[cut - 1]) || cut === base.length);
  return isBlank(lines.at(-1)) ? depthOf(lines) > 0 || !movesParagraphs : !isBlank(base[start - 1]);
}

/** In a flat list, such as of imports, a new line belongs to no other and can stay where it is. */
function tangleOf(base: string[], cuts: number[], mover: Side, other: Side): Range | undefined {
  const [start = 0, end = 0] = [cuts[0], cuts.at(-1)];
  const isOwn = ({ lines }: Hunk): boolean =>
    !mover.hunks.some((it) => it.lines.join('').includes(lines.join('')));
  const isLoose = (hunk: Hunk): boolean =>
    hunk.start === hunk.end && isInTheWay(base, hunk, cuts) && isOwn(hunk);
  return !isFlat(base.slice(start, end)) && other.hunks.some(isLoose) ? { start, end } : undefined;
}

const partsIn = (hunks: Hunk[], { start, end }: Block, isLast: boolean): Hunk[] =>
  hunks
    .filter((hunk) => (hunk.start < end || isLast) && (hunk.end > start || hunk.start === start))
    .map((hunk) => ({ ...hunk, start: Math.max(hunk.start, start), end: Math.min(hunk.end, end) }));
