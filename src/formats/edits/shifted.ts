// Taking hunks out of a text that has been edited since, so that their line numbers no longer hold.
import { type Crossing, MISFIT } from './edit';

/** Lines that changed together, between lines that stayed. */
interface Block {
  above: string[];
  removed: string[];
  added: string[];
  below: string[];
  /** The signs of the sides that end here with no line end. */
  bare: string[];
}

/** A later edit may have come close, so less context will do, but never none. */
const WIDTHS = [3, 2, 1];

/** `asShown` does to a line what the hunks did to theirs. */
export function undoingAnywhere(
  hunks: { lines: string[] }[],
  asShown = (line: string): string => line,
): Crossing {
  return (text) => {
    const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
    const shown = lines.map(asShown);
    const parts: string[][] = [];
    let [done, isBare] = [0, text !== '' && !text.endsWith('\n')];
    for (const block of hunks.flatMap(({ lines }) => blocksIn(lines))) {
      const [at, ...others] = placesOf(block, shown, asShown);
      if (others.length > 0) return undefined;
      if (at === undefined || at < done) return MISFIT;
      parts.push(lines.slice(done, at), block.removed);
      done = at + block.added.length;
      if (block.bare.length > 0 && done === lines.length) isBare = block.bare.includes('-');
    }
    const undone = [...parts.flat(), ...lines.slice(done)];
    return undone.join('\n') + (isBare || undone.length === 0 ? '' : '\n');
  };
}

function blocksIn(marked: string[]): Block[] {
  const blocks: Block[] = [];
  let context: string[] = [];
  for (const [index, line] of marked.entries()) {
    const [sign, earlier] = [line.charAt(0), marked[index - 1]?.charAt(0) ?? ''];
    if (sign === '\\') {
      if (context.length === 0) blocks.at(-1)?.bare.push(earlier);
    } else if (sign === '-' || sign === '+') {
      if (context.length > 0 || blocks.length === 0)
        blocks.push({ above: context, removed: [], added: [], below: (context = []), bare: [] });
      blocks.at(-1)?.[sign === '-' ? 'removed' : 'added'].push(line.slice(1));
    } else context.push(line.slice(1));
  }
  return blocks;
}

/** Where the added lines start, with as much of their context as is still there. */
function placesOf(block: Block, lines: string[], asShown: (line: string) => string): number[] {
  const { above, removed, added, below } = block;
  const standsAt = (part: string[], at: number): boolean =>
    part.every((line, index) => lines[at + index] === asShown(line));
  // Lines that went from a file's start or end leave their context in place when they are put back.
  const isUndone = (at: number): boolean =>
    added.length === 0 &&
    ((below.length === 0 && standsAt(removed, at)) ||
      (above.length === 0 && standsAt(removed, at - removed.length)));

  for (const width of WIDTHS) {
    const lead = above.slice(-width);
    const part = [...lead, ...added, ...below.slice(0, width)];
    const starts = [...lines.keys(), lines.length].filter((at) => standsAt(part, at));
    if (starts.length > 0) return starts.map((at) => at + lead.length).filter((at) => !isUndone(at));
  }
  return [];
}
