// The turns of one session that changed a file, each with what it wrote.
import { resolve } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { SessionFacts, TurnLink } from '../../ingest/found/sources';
import type { Session } from '../../sessions/session';
import type { FileChange } from '../../tree/entries';
import { statusOf } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { netChanges } from '../../tree/files';
import { previewOfTurn } from '../../tree/summary';
import { transferOf } from '../../tree/transfers';
import { nodesOf, pathTo, type Turn } from '../../tree/turns';
import type { View } from './candidates';
import { declaredIn, originOf, plainSourceOf } from './turn-renames';
import { type Written, writtenBy } from './written';

export interface Author extends TurnLink, Written {
  prompt: string;
  model: string | undefined;
  /** Off the path to its session's leaf, as an attempt that was not kept is. */
  isAbandoned: boolean;
  /** Its session is a fork, which may have the turn from its source. */
  isInFork: boolean;
}

/** What one turn did under one name. Paths are whole, and in the checkout that is asked about. */
export interface Touch {
  author: Author;
  file: string;
  status: ReturnType<typeof statusOf>;
  /** From this name, or to it. */
  renames: { from: string; to: string; keepsSource: boolean }[];
}

export async function touchesIn(
  { tree, blobs, header }: Session,
  facts: SessionFacts,
  file: string,
  { folder, path }: View,
): Promise<Touch[]> {
  const { effects } = historyOf(tree);
  const turns = new Set<Turn | undefined>();
  for (const [id, changes] of effects)
    // What a transfer wrote, some turn wrote first.
    if (changes.some((change) => change.path === path) && !transferOf(tree.turn(id)))
      turns.add(tree.turn(id));
  const onPath = new Set(pathTo(tree.leaf).map(({ turn }) => turn));
  const fileOf = (change: FileChange): string => (change.path === path ? file : resolve(folder, change.path));
  const rename = (from: FileChange, to: FileChange): Touch['renames'][number] => ({
    from: fileOf(from),
    to: fileOf(to),
    keepsSource: from.after !== null,
  });

  const touches: Touch[] = [];
  for (const turn of [...turns].filter((it) => it !== undefined)) {
    const nodes = nodesOf(turn);
    const changes = netChanges(tree, nodes);
    const change = changes.find((it) => it.path === path);
    if (!change) continue;
    const steps = nodes.flatMap(({ id }) => effects.get(id) ?? []);
    const declared = declaredIn(steps);
    const origin = await originOf(change, changes, declared, blobs);
    const heirs = changes.filter(
      (it) =>
        (it.after === change.before || declared.has(it.path)) &&
        plainSourceOf(it, changes, declared) === change,
    );
    const author: Author = {
      ...facts,
      turnId: turn.id,
      turn: turn.number,
      time: turn.first.head.time,
      prompt: previewOfTurn(turn),
      model: nodes.map(({ head }) => head).findLast((head) => head.type === 'reply')?.model,
      isAbandoned: !onPath.has(turn),
      isInFork: header.forkedFrom !== undefined,
      ...(await writtenBy(change, origin?.source, steps, blobs)),
    };
    const renames = heirs.map((heir) => rename(change, heir));
    if (origin?.isRename) renames.push(rename(origin.source, change));
    touches.push({ author, file, status: statusOf(change), renames });
    await yieldToEvents();
  }
  return touches;
}
