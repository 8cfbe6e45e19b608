// A session's files, worked out from what its agent wrote down. Content is exact or unknown.
import type { Text } from '../../../formats/edits/edit';
import type { Blobs } from '../../../store/blobs';
import { type FileChange, type HeadOf, UNKNOWN } from '../../../tree/entries';
import { historyOf } from '../../../tree/file-history';
import { isExact } from '../../../tree/files';
import { LIMITS } from '../../../tree/limits';
import type { Node } from '../../../tree/turns';
import { OVER_LIMIT } from '../../../workspace/capture/sightings';
import { uniqueEntryId } from '../../import/ids';
import type { Session } from '../../open/session';
import { tailToDerive } from './frontier';
import { solve, type SolvedEdit } from './solve';
import { timelineOf } from './timeline';

const NOT_IN_TRANSCRIPT = 'the transcript does not hold all of it';

export interface Sources {
  transcript: string | undefined;
  mayCopyDisk: boolean;
}

type Derived = HeadOf<'files'>[];

/** Entries for what is new. The last is for `through`, and marks that all up to there has been read. */
export async function deriveFiles(session: Session, through: Node, sources: Sources): Promise<Derived> {
  const timeline = await timelineOf(session, sources.transcript);
  const setting = { folder: session.header.workspace, mayCopyDisk: sources.mayCopyDisk };
  return entriesFor(session, through, await solve(timeline, setting));
}

/** The same from the session's last turns alone. Undefined where the rest of it might tell more. */
export async function deriveTail(
  session: Session,
  through: Node,
  { transcript, mayCopyDisk }: Sources,
): Promise<Derived | undefined> {
  const tail = await tailToDerive(session.tree);
  if (!tail?.nodes.includes(through)) return undefined;
  const timeline = await timelineOf(session, transcript, tail);
  // A subagent's file may begin with its parent's history, which only the whole session tells from its own.
  if (timeline.some((moment) => typeof moment !== 'number' && moment.isSubagents)) return undefined;

  const { writes } = historyOf(session.tree);
  const wasChanged = (path: string): boolean => writes.has(path);
  const solved = await solve(timeline, { folder: session.header.workspace, mayCopyDisk, wasChanged });
  const entries = await entriesFor(session, through, solved);
  const isSettled = (change: FileChange): boolean =>
    isExact(change) && writes.get(change.path)?.at(-1)?.after !== UNKNOWN;
  return entries.every(({ changes }) => changes.every(isSettled)) ? entries : undefined;
}

async function entriesFor(session: Session, through: Node, all: SolvedEdit[]): Promise<Derived> {
  const byNode = new Map<Node, SolvedEdit[]>();
  const latest = new Map<string, Node>();
  for (const solved of all) {
    // Subagents that ran side by side may end in another order than they edited a file in.
    const [own, previous] = [solved.edit.node, latest.get(solved.path)];
    const node = previous?.turn === own.turn && previous.seq > own.seq ? previous : own;
    latest.set(solved.path, node);
    byNode.set(node, [...(byNode.get(node) ?? []), solved]);
  }
  const last = byNode.get(through) ?? [];
  byNode.delete(through);
  byNode.set(through, last);

  const { steps } = historyOf(session.tree);
  const entries: Derived = [];
  for (const [{ head }, edits] of byNode) {
    const known = steps.get(head.id);
    const changes: FileChange[] = [];
    for (const [index, edit] of edits.entries()) {
      const earlier = known?.[index]?.path === edit.path ? known[index] : undefined;
      changes.push(await changeOf(edit, earlier, session.blobs));
    }
    // Where a subagent's file has gone, less is found than was.
    const wouldLose = known?.some(({ path }, at) => changes[at]?.path !== path);
    if (wouldLose || (known && changes.every((change, at) => change === known[at]))) continue;
    const stamp = { id: uniqueEntryId(), parentId: head.id, time: head.time, imported: true } as const;
    entries.push({ type: 'files', ...stamp, targetId: head.id, origin: 'derived', changes });
  }
  return entries;
}

/** What was known earlier stays, as the disk and the agent's files have only moved on since. */
async function changeOf(
  { edit, path, before, after }: SolvedEdit,
  earlier: FileChange | undefined,
  blobs: Blobs,
): Promise<FileChange> {
  let cause = NOT_IN_TRANSCRIPT;
  const contentOf = async (text: Text | undefined, known?: string | null): Promise<string | null> => {
    if (known !== undefined && known !== UNKNOWN) return known;
    if (typeof text !== 'string') return text === null ? null : UNKNOWN;
    if (Buffer.byteLength(text) <= LIMITS.attachmentBytes) return blobs.put(Buffer.from(text));
    cause = OVER_LIMIT;
    return UNKNOWN;
  };
  const change = {
    path,
    before: await contentOf(before.text, earlier?.before),
    after: await contentOf(after.text, earlier?.after),
  };
  if (earlier && earlier.before === change.before && earlier.after === change.after) return earlier;
  if (isExact(change)) return change;
  const hunks = change.after === null || edit.movedTo ? undefined : edit.hunks;
  return { ...change, cause, patch: hunks ? await blobs.put(Buffer.from(hunks)) : undefined };
}
