// Joining what the hook recorded to the turns that it belongs to.
import { join } from 'node:path';
import * as z from 'zod';
import { maybe, maybeText } from '../../formats/common/schemas';
import type { Home } from '../../store/home';
import type { Entry } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import { type Node, nodesOf, type Turn } from '../../tree/turns';
import { keyFor } from '../../workspace/capture/shelf';
import { composed, partsOf, type Step, type TurnRecord, turnsIn } from '../../workspace/hook/records';
import { pathWithin, real } from '../../workspace/paths';
import { importedEntryId } from '../import/ids';
import type { Session } from '../open/session';
import { changeFrom } from './record';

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

export async function hookEntries(home: Home, session: Session): Promise<Entry[]> {
  const { tree, header } = session;
  const turns = tree.turns.filter(({ kind, first }) => kind === 'prompt' && first.head.imported);
  const shelf = turnsIn(home);
  const keys = turns.length > 0 ? await shelf.keys() : [];
  if (keys.length === 0) return [];
  await readPrompts(session, turns);

  const byId = new Map(turns.toReversed().map((turn) => [promptsRead.get(turn.first)?.turn, turn]));
  const ownSession = keyFor(header.importedFrom?.id ?? '');
  const entries: Entry[] = [];
  for (const key of keys.sort((a, b) => partsOf(a).since - partsOf(b).since)) {
    const { session: recordedSession, turn: id, prompt, since } = partsOf(key);
    const distance = ({ first }: Turn): number => Math.abs(first.head.time - since);
    const isAlike = (turn: Turn): boolean =>
      promptsRead.get(turn.first)?.prompt === prompt &&
      distance(turn) < SAME_TIME_MS &&
      (id === keyFor('') || !promptsRead.get(turn.first)?.turn);
    const alike = recordedSession === ownSession && !byId.has(id) ? turns.filter(isAlike) : [];
    const turn = byId.get(id) ?? alike.sort((a, b) => distance(a) - distance(b))[0];
    if (!turn || historyOf(tree).records.has(turn.last.head.id)) continue;
    const record = await shelf.read(key);
    if (record) entries.push(...(await entriesFor(session, turn, record, key)));
  }
  return entries;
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

/** A step that has no entry, as a subagent's command has none, counts with the next that has. */
async function entriesFor(session: Session, turn: Turn, record: TurnRecord, key: string): Promise<Entry[]> {
  const nodes = nodesOfRun(session, turn, record.steps.at(-1)?.time ?? 0);
  const results = await session.read(nodes.filter(({ head }) => head.type === 'tool_result'));
  const resultOf = new Map(results.map(({ id, body }) => [body.callId, session.tree.node(id)]));
  const fromFolder = rebasing(record.root, session.header.workspace);
  const { records } = historyOf(session.tree);

  const entries: Entry[] = [];
  let waiting: Step[] = [];
  let depth = -1;
  for (const step of record.steps) {
    const isLast = step === record.steps.at(-1);
    const target = step.callId ? resultOf.get(step.callId) : isLast ? endOf(nodes, waiting) : undefined;
    waiting.push(step);
    if (!target || target.depth <= depth) continue;
    const { id: targetId, time } = target.head;
    const changes = composed(waiting.flatMap(({ changes }) => changes)).flatMap((change) => {
      const path = fromFolder(change.path);
      return path ? [changeFrom({ ...change, path })] : [];
    });
    const stamp = { id: importedEntryId('recorded', key, targetId), parentId: targetId, time };
    const isShared = waiting.some((it) => it.isShared) || undefined;
    if (!records.has(targetId) && fromFolder('.') !== null)
      entries.push({
        type: 'files',
        ...stamp,
        imported: true,
        targetId,
        origin: 'recorded',
        changes,
        isShared,
      });
    [waiting, depth] = [[], target.depth];
  }
  return entries;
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

/** The closing reply, once the transcript has been read that far. */
function endOf(nodes: Node[], unplaced: Step[]): Node | undefined {
  const last = nodes.findLast(({ head }) => head.type !== 'note');
  if (last?.head.type !== 'reply' || last.head.tools) return undefined;
  return unplaced.some(({ callId, time }) => callId && time > last.head.time) ? undefined : last;
}

/** From the recorded folder's paths to the session's. Null if the two have nothing in common. */
function rebasing(root: string, workspace: string | null): (path: string) => string | undefined | null {
  const folder = workspace ? real(workspace) : root;
  if ((pathWithin(folder, root) ?? pathWithin(root, folder)) === undefined) return () => null;
  return (path) => pathWithin(folder, join(root, path));
}
