// Which of the new entries of an agent's file are those of a run. All that came before it is in the tree, by id.
import type { ConversationEntry } from '../../tree/entries';
import type { SessionTree } from '../../tree/tree';
import { type Node, nodesOf } from '../../tree/turns';
import { oneLine } from './handed-path';

export interface RunRecords {
  /** The agent's record of the run's opening entry. A command of the agent's own may leave none. */
  prompt: ConversationEntry | undefined;
  /** What followed. A message that the user sent into the run is a steer there, and opens no turn. */
  records: ConversationEntry[];
}

/**
 * `awaitsPrompt` is whether the opening has no record yet. Unless the run `isJustOver`, Coppice died in it, and what
 * is new may be a terminal's.
 */
export function recordsOfRun(
  tree: SessionTree,
  opening: Node,
  fresh: ConversationEntry[],
  { awaitsPrompt, isJustOver }: { awaitsPrompt: boolean; isJustOver: boolean },
): RunRecords {
  const first = awaitsPrompt ? fresh.find(({ type }) => type === 'prompt') : undefined;
  // No agent tells the id of a prompt, so after a crash only its words can show that the agent got it.
  const isOwn = isJustOver || oneLine(first?.body.text ?? '').includes(opening.head.preview ?? '');
  const prompt = isOwn ? first : undefined;
  const isInTurn = ({ parentId }: ConversationEntry): boolean =>
    tree.turn(parentId) === opening.turn && (tree.node(parentId)?.depth ?? 0) >= opening.depth;
  const start = prompt ?? fresh.find((entry) => entry.type !== 'prompt' && (isJustOver || isInTurn(entry)));
  if (!start) return { prompt, records: [] };

  let steers = isJustOver
    ? Infinity
    : nodesOf(opening.turn).filter((it) => it.depth > opening.depth && isSteer(it)).length;
  const ids = new Set([start.id]);
  const records = prompt ? [] : [start];
  for (const entry of fresh) {
    if (!ids.has(entry.parentId ?? '') || (entry.type === 'prompt' && steers-- <= 0)) continue;
    ids.add(entry.id);
    records.push(entry.type === 'prompt' ? { ...entry, type: 'note', isSteer: true } : entry);
  }
  for (const record of records) delete record.imported;
  if (records[0] && !isInTurn(records[0])) records[0].parentId = opening.id;
  return { prompt, records };
}

const isSteer = ({ head }: Node): boolean => head.type === 'note' && head.isSteer === true;
