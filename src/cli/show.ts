import type { Session } from '../sessions/session';
import { previewOfTurn } from '../tree/summary';
import { count, previewOf } from '../tree/text';
import { transferOf } from '../tree/transfers';
import type { SessionTree } from '../tree/tree';
import { lineage, promptedTurn, type Turn } from '../tree/turns';

const DEEPEST_INDENT = 40;
const UNNUMBERED: Partial<Record<Turn['kind'], string>> = {
  compaction: '[compaction]',
  branch_summary: '[branch summary]',
  preamble: '[before the first prompt]',
};

export function sessionAsJson({ id, header, tree, warnings }: Session): unknown {
  const path = new Set(lineage(tree.leaf?.turn));
  const describe = (turn: Turn): object => ({
    id: turn.id,
    parentId: promptedTurn(turn.parent)?.id ?? null,
    preview: previewOfTurn(turn),
    onPath: path.has(turn),
    kind: transferOf(turn)?.kind ?? turn.kind,
    number: turn.prompt ? turn.number : null,
    label: tree.labels.get(turn.id) ?? null,
    lastEntryId: turn.last.head.id,
  });
  return {
    id,
    title: tree.title,
    workspace: header.workspace,
    leafId: tree.leafId,
    spawnDepth: header.spawnDepth,
    forkedFrom: header.forkedFrom ?? null,
    importedFrom: header.importedFrom ?? null,
    warnings,
    turns: tree.turns.filter((turn) => turn.prompt).map(describe),
    summaries: tree.turns.filter((turn) => !turn.prompt).map(describe),
  };
}

export function sessionAsText({ id, header, tree }: Session): string {
  const origin = header.forkedFrom ? `, forked from ${header.forkedFrom.sessionId}` : '';
  return [
    `${id}  ${previewOf(tree.title)} (${count(tree.prompts, 'turn')}${origin})`,
    ...drawTree(tree),
  ].join('\n');
}

/** The path runs straight down; other branches are indented where they leave it. */
function* drawTree(tree: SessionTree): Generator<string> {
  const path = new Set(lineage(tree.leaf?.turn));
  const children = new Map<Turn | undefined, Turn[]>();
  for (const turn of tree.turns) {
    const siblings = children.get(turn.parent);
    if (siblings) siblings.push(turn);
    else children.set(turn.parent, [turn]);
  }

  const stack: { turn: Turn; depth: number; leaves: boolean }[] = [];
  const descend = (parent: Turn | undefined, depth: number): void => {
    const below = children.get(parent) ?? [];
    const straight = below.find((turn) => path.has(turn)) ?? below.at(-1);
    if (straight) stack.push({ turn: straight, depth, leaves: false });
    for (const turn of below.toReversed())
      if (turn !== straight) stack.push({ turn, depth: depth + 1, leaves: true });
  };

  descend(undefined, 0);
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { turn, depth, leaves } = next;
    const rails = '│ '.repeat(Math.min(depth, DEEPEST_INDENT) - Number(leaves)) + (leaves ? '├─' : '');
    const label = tree.labels.get(turn.id);
    yield [
      `${rails}${path.has(turn) ? '●' : '○'} ${transferOf(turn) ? `[${transferOf(turn)?.kind}]` : (UNNUMBERED[turn.kind] ?? turn.number)}`,
      turn.id,
      previewOfTurn(turn),
      label && `[${previewOf(label)}]`,
      turn === tree.leaf?.turn && '← leaf',
    ]
      .filter(Boolean)
      .join('  ');
    descend(turn, depth);
  }
}
