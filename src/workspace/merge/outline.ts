// The blocks of a text. A block is a line with the deeper lines below it, and goes by that line's index.
import { indentOf, isBlank } from './layout';

/** The block that holds all lines. */
export const TOP = -1;

export class Outline {
  /** For each line, the nearest one above it that is indented less. */
  readonly parents: number[];
  private readonly heads: Set<number>;
  /** How many anchors each block holds, at any depth. */
  private readonly counts = new Map([[TOP, Infinity]]);

  constructor(
    private readonly lines: string[],
    anchors: number[],
  ) {
    this.parents = parentsOf(lines);
    this.heads = new Set(this.parents);
    // Two say as much as any more, so nobody has to climb to the top each time.
    for (let at of anchors)
      for (; this.anchorsIn(at) < 2; at = this.parentOf(at)) this.counts.set(at, this.anchorsIn(at) + 1);
  }

  isHead(at: number): boolean {
    return this.heads.has(at);
  }

  /** The block that an anchor stands for: its own, or the widest around that which has no other. */
  blockOf(anchor: number, isHead: boolean): number {
    return this.widen(isHead ? anchor : this.parentOf(anchor), 1);
  }

  /** The widest blocks that have no anchor, and a line that the other text lacks. */
  strangersTo(other: string[]): Set<number> {
    const known = new Set(other);
    const own = [...this.lines.keys()].filter(
      (at) => !known.has(this.lines[at] ?? '') && !isBlank(this.lines[at]),
    );
    return new Set(own.map((at) => this.widen(at, 0)).filter((it) => this.isHead(it) && !this.anchorsIn(it)));
  }

  private widen(block: number, anchors: number): number {
    while (this.anchorsIn(this.parentOf(block)) === anchors) block = this.parentOf(block);
    return block;
  }

  private anchorsIn(block: number): number {
    return this.counts.get(block) ?? 0;
  }

  private parentOf(at: number): number {
    return this.parents[at] ?? TOP;
  }
}

function parentsOf(lines: string[]): number[] {
  const open: { at: number; indent: number }[] = [];
  return lines.map((line, at) => {
    const indent = indentOf(line);
    if (indent < 0) return TOP;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.at ?? TOP;
    open.push({ at, indent });
    return parent;
  });
}
