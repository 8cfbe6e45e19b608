import { attemptOf } from './attempts';
import { stepsUpTo } from './steps';
import { transferOf } from './transfers';
import type { SessionTree } from './tree';

/** How an entry is named in a sentence. */
export function turnName(tree: SessionTree, id: string | null): string {
  const node = tree.node(id);
  const turn = node?.turn;
  if (!turn || turn.number === 0) return 'the start';
  if (node.head.type === 'tool_result' && node !== turn.last && node !== turn.first)
    return `step ${stepsUpTo(node)} of turn ${turn.number}`;
  const attempt = attemptOf(turn);
  if (attempt) return `turn ${turn.number} (attempt ${attempt.way + 1})`;
  return turn.prompt
    ? `turn ${turn.number}`
    : `the ${transferOf(turn)?.kind ?? 'summary'} after turn ${turn.number}`;
}
