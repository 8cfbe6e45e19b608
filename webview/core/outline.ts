import type { Row, TurnKind } from '../../src/api/page/views';

export interface OutlineTurn {
  readonly id: string;
  readonly parent: OutlineTurn | null;
  readonly children: OutlineTurn[];
  readonly kind: TurnKind;
  readonly number: number;
  readonly depth: number;
  /** Its time, if it is the first of a day on its branch. */
  readonly day: number | undefined;
  /** Its rows in the conversation. */
  parts: number;
  /** Counts the times that it has grown. */
  revision: number;
}

/** The shape of a session, without its text. Growing it or moving the leaf costs only what changes. */
export class Outline {
  readonly turns: OutlineTurn[] = [];
  readonly roots: OutlineTurn[] = [];
  /** Root to leaf, so a turn on the path is found at its depth. */
  readonly path: OutlineTurn[] = [];
  prompts = 0;
  tips = 0;
  /** The length of its longest branch. */
  height = 0;
  readonly #byId = new Map<string, OutlineTurn>();

  get leaf(): OutlineTurn | undefined {
    return this.path.at(-1);
  }

  get(id: string | null | undefined): OutlineTurn | undefined {
    return id ? this.#byId.get(id) : undefined;
  }

  add(rows: readonly Row[]): void {
    for (const [id, parentIndex, kind, number, parts, day] of rows) {
      const parent = parentIndex < 0 ? null : (this.turns[parentIndex] ?? null);
      const turn: OutlineTurn = {
        id,
        parent,
        children: [],
        kind,
        number,
        depth: parent ? parent.depth + 1 : 0,
        day,
        parts,
        revision: 0,
      };
      this.height = Math.max(this.height, turn.depth + 1);
      if (kind === 'prompt') this.prompts++;
      if (parent?.children.length !== 0) this.tips++;
      (parent?.children ?? this.roots).push(turn);
      this.turns.push(turn);
      this.#byId.set(id, turn);
    }
  }

  moveLeaf(id: string | null): void {
    const entered: OutlineTurn[] = [];
    let shared = this.get(id) ?? null;
    for (; shared && !this.isOnPath(shared); shared = shared.parent) entered.push(shared);
    this.path.length = shared ? shared.depth + 1 : 0;
    for (const turn of entered.reverse()) this.path.push(turn);
  }

  siblingsOf(turn: OutlineTurn): readonly OutlineTurn[] {
    return turn.parent?.children ?? this.roots;
  }

  isOnPath(turn: OutlineTurn): boolean {
    return this.path[turn.depth] === turn;
  }
}

export function pathTo(turn: OutlineTurn | undefined): OutlineTurn[] {
  const path: OutlineTurn[] = [];
  for (let at = turn ?? null; at; at = at.parent) path.push(at);
  return path.reverse();
}

/** Where the branch that runs straight on from a turn ends. */
export function tipOf(turn: OutlineTurn): OutlineTurn {
  let tip = turn;
  while (tip.children[0]) tip = tip.children[0];
  return tip;
}

/** The last turn that two branches share, and the turns of each after it. */
export function parting(
  left: OutlineTurn,
  right: OutlineTurn,
): { shared: OutlineTurn | undefined; left: OutlineTurn[]; right: OutlineTurn[] } {
  const [leftPath, rightPath] = [pathTo(left), pathTo(right)];
  let depth = 0;
  while (depth < leftPath.length && leftPath[depth] === rightPath[depth]) depth++;
  return { shared: leftPath[depth - 1], left: leftPath.slice(depth), right: rightPath.slice(depth) };
}
