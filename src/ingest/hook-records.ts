// Joining what the hook recorded to the turns that it belongs to.
import * as z from 'zod';
import { maybe, maybeText } from '../formats/common/schemas';
import type { Session } from '../sessions/session';
import type { Home } from '../store/home';
import { keyFor } from '../store/json-folder';
import type { Entry } from '../tree/entries';
import { historyOf } from '../tree/file-history';
import { type Node, nodesOf, type Turn } from '../tree/turns';
import { partsOf, turnsIn } from '../workspace/hook/records';
import { HookSnapshots } from './hook-snapshots';

const codexTurn = z.object({ turn_id: maybeText });
const withTurnId = z
  .object({
    promptId: maybeText,
    payload: maybe(codexTurn.extend({ internal_chat_message_metadata_passthrough: maybe(codexTurn) })),
  })
  .transform(
    ({ promptId, payload }) =>
      promptId ?? payload?.turn_id ?? payload?.internal_chat_message_metadata_passthrough?.turn_id,
  );

/** A turn with no id is known by its session, its words and its time. */
const SAME_TIME_MS = 60_000;

/** Hashed, as in a record's key. */
interface PromptKeys {
  turn: string | undefined;
  prompt: string;
}

const promptsRead = new WeakMap<Node, PromptKeys>();

/** Turn by turn. Append each turn's before asking for the next, which builds on them. */
export async function* hookEntries(home: Home, session: Session): AsyncGenerator<Entry[]> {
  const { tree, header } = session;
  const turns = tree.turns.filter(({ kind, first }) => kind === 'prompt' && first.head.imported);
  const keys = turns.length > 0 ? await turnsIn(home).keys() : [];
  if (keys.length === 0) return;
  await readPrompts(session, turns);

  const byId = new Map(turns.toReversed().map((turn) => [promptsRead.get(turn.first)?.turn, turn]));
  const ownSession = keyFor(header.importedFrom?.id ?? '');
  const snapshots = new HookSnapshots(home, session);
  for (const key of keys.sort((a, b) => partsOf(a).since - partsOf(b).since)) {
    const { session: recordedSession, turn: id, prompt, since } = partsOf(key);
    const distance = ({ first }: Turn): number => Math.abs(first.head.time - since);
    const isAlike = (turn: Turn): boolean =>
      promptsRead.get(turn.first)?.prompt === prompt &&
      distance(turn) < SAME_TIME_MS &&
      (id === keyFor('') || !promptsRead.get(turn.first)?.turn);
    const alike = recordedSession === ownSession && !byId.has(id) ? turns.filter(isAlike) : [];
    const turn = byId.get(id) ?? alike.sort((a, b) => distance(a) - distance(b))[0];
    if (turn && historyOf(tree).seenBy.get(turn.last.id)?.moment !== 'end')
      yield await snapshots.entriesFor(key, (until) => nodesOfRun(session, turn, until));
  }
}

async function readPrompts(session: Session, turns: Turn[]): Promise<void> {
  const unread = turns.map(({ first }) => first).filter((node) => !promptsRead.has(node));
  for await (const batch of session.source.entries(unread)) {
    for (const { id, body } of batch) {
      const turnId = body.source?.native?.map((it) => withTurnId.safeParse(it).data).findLast(Boolean);
      const node = session.tree.node(id);
      if (node) promptsRead.set(node, { turn: turnId && keyFor(turnId), prompt: keyFor(body.text.trim()) });
    }
  }
}

/** A turn's entries, with those of any prompt that was sent into it while the agent worked. */
function nodesOfRun({ tree }: Session, turn: Turn, until: number): Node[] {
  const ownId = promptsRead.get(turn.first)?.turn;
  const nodes: Node[] = [];
  for (let next: Turn | undefined = turn; next;) {
    const last: Node = next.last;
    nodes.push(...nodesOf(next).filter(({ head }) => head.imported));
    const goesOn = last.head.type !== 'reply' || last.head.tools !== undefined;
    next = tree.turns.find(
      ({ first }) =>
        goesOn &&
        first.parent === last &&
        first.head.time < until &&
        [undefined, ownId].includes(promptsRead.get(first)?.turn),
    );
  }
  return nodes;
}
