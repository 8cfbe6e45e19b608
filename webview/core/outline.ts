import type { Row, TurnKind } from '../../src/api/page/protocol';

export interface Turn {
  readonly id: string;
  readonly parent: Turn | null;
  readonly children: Turn[];
  readonly kind: TurnKind;
  readonly number: number;
  readonly depth: number;
  /** Its rows in the conversation. */
  parts: number;
  /** Counts the times that it has grown. */
  revision: number;
}

/** The shape of a session, without its text. Growing it or moving the leaf costs only what changes. */
export class Outline {
  readonly turns: Turn[] = [];
  readonly roots: Turn[] = [];
  /** Root to leaf, so a turn on the path is found at its depth. */
  readonly path: Turn[] = [];
  prompts = 0;
  tips = 0;
  readonly #byId = new Map<string, Turn>();

  get leaf(): Turn | undefined {
    return this.path.at(-1);
  }

  get(id: string | null | undefined): Turn | undefined {
    return id ? this.#byId.get(id) : undefined;
  }

  add(rows: readonly Row[]): void {
    for (const [id, parentIndex, kind, number, parts] of rows) {
      const parent = parentIndex < 0 ? null : (this.turns[parentIndex] ?? null);
      const turn: Turn = {
        id,
        parent,
        children: [],
        kind,
        number,
        depth: parent ? parent.depth + 1 : 0,
        parts,
        revision: 0,
      };
      if (kind === 'prompt') this.prompts++;
      if (parent?.children.length !== 0) this.tips++;
      (parent?.children ?? this.roots).push(turn);
      this.turns.push(turn);
      this.#byId.set(id, turn);
    }
  }

  moveLeaf(id: string | null): void {
    const entered: Turn[] = [];
    let shared = this.get(id) ?? null;
    for (; shared && !this.isOnPath(shared); shared = shared.parent) entered.push(shared);
    this.path.length = shared ? shared.depth + 1 : 0;
    for (const turn of entered.reverse()) this.path.push(turn);
  }

  siblingsOf(turn: Turn): readonly Turn[] {
    return turn.parent?.children ?? this.roots;
  }

  isOnPath(turn: Turn): boolean {
    return this.path[turn.depth] === turn;
  }
}

export function pathTo(turn: Turn | undefined): Turn[] {
  const path: Turn[] = [];
  for (let at = turn ?? null; at; at = at.parent) path.push(at);
  return path.reverse();
}

/** Where the branch that runs straight on from a turn ends. */
export function tipOf(turn: Turn): Turn {
  let tip = turn;
  while (tip.children[0]) tip = tip.children[0];
  return tip;
}

/** The last turn that two branches share, and the turns of each after it. */
export function parting(left: Turn, right: Turn): { shared: Turn | undefined; left: Turn[]; right: Turn[] } {
  const [leftPath, rightPath] = [pathTo(left), pathTo(right)];
  let depth = 0;
  while (depth < leftPath.length && leftPath[depth] === rightPath[depth]) depth++;
  return { shared: leftPath[depth - 1], left: leftPath.slice(depth), right: rightPath.slice(depth) };
}
