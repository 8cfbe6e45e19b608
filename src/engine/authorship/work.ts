// What each turn of a session wrote. Blame, commits and recall all start from here.
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import * as z from 'zod';
import type { KnownSession } from '../../ingest/found/every-session';
import { ambiguousTurns, programOf } from '../../ingest/found/naming';
import { SessionNotes } from '../../ingest/found/notes';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { checkOf, verdictOf } from '../../tree/attempts';
import { discardedTurns } from '../../tree/discarded';
import type { FileChange } from '../../tree/entries';
import { statusOf } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { effectsOf, netChanges } from '../../tree/files';
import { previewOfTurn } from '../../tree/summary';
import { transferOf } from '../../tree/transfers';
import { nodesOf, type Turn } from '../../tree/turns';
import { withFiles } from './derived-session';
import { declaredIn, originOf, type RenameSource } from './turn-renames';
import { writing } from './writing';
import { writtenBy } from './written';

const fileWork = z.object({
  /** From the session's folder. It starts with `../` for a file elsewhere in the repository. */
  path: z.string(),
  status: z.enum(['added', 'deleted', 'modified']),
  /** From this name, or to it. */
  renames: z.array(z.object({ from: z.string(), to: z.string(), keepsSource: z.boolean() })),
  writings: z.array(writing),
  rewritings: z.array(writing),
});

const turnWork = z.object({
  turnId: z.string(),
  turn: z.number(),
  time: z.number(),
  source: z.string(),
  isAmbiguous: z.boolean().optional(),
  prompt: z.string(),
  model: z.string().optional(),
  discarded: z.enum(['reverted', 'rewound', 'lost a race']).optional(),
  hasFailedCheck: z.boolean(),
  /** Its session is a fork, which may have the turn from its source. */
  isInFork: z.boolean(),
  /** A revert, pick or merge, of which only the renames count. What it wrote, some turn wrote first. */
  isTransfer: z.boolean().optional(),
  files: z.array(fileWork),
});

export type FileWork = z.infer<typeof fileWork>;
export type TurnWork = z.infer<typeof turnWork>;

export const WORK_NOTES = new SessionNotes('work-1', z.array(turnWork));

/** Worked out once for each state of a session. */
export const notedWork = (store: SessionStore, known: KnownSession, twin?: string): Promise<TurnWork[]> =>
  WORK_NOTES.get(store.home, known, () => withFiles(store, known, twin, workOf));

/** Of the turns that changed a file, or were discarded. */
export async function workOf(session: Session): Promise<TurnWork[]> {
  const { tree, header } = session;
  const [ambiguous, discarded] = [ambiguousTurns(tree), discardedTurns(tree)];
  const changing = new Set([...historyOf(tree).effects.keys()].map((id) => tree.turn(id)));
  const work: TurnWork[] = [];
  for (const turn of tree.turns.filter((it) => changing.has(it) || discarded.has(it))) {
    const { model, source, files } = await writtenIn(session, turn);
    const isTransfer = transferOf(turn) && true;
    if (isTransfer && files.length === 0) continue;
    const check = checkOf(tree, turn);
    work.push({
      turnId: turn.id,
      turn: turn.number,
      time: turn.first.head.time,
      source,
      isAmbiguous: ambiguous.has(turn) || undefined,
      prompt: previewOfTurn(turn),
      model,
      discarded: discarded.get(turn),
      hasFailedCheck: check !== undefined && verdictOf(check) === 'failed',
      isInFork: header.forkedFrom !== undefined,
      isTransfer,
      files,
    });
  }
  return work;
}

type TurnWritings = Pick<TurnWork, 'model' | 'source' | 'files'>;

/** An open session is asked again after every turn. */
const written = new WeakMap<Turn, { version: string; value: TurnWritings }>();

async function writtenIn(session: Session, turn: Turn): Promise<TurnWritings> {
  const { tree, blobs } = session;
  const nodes = nodesOf(turn);
  const steps = effectsOf(tree, nodes);
  const [version, known] = [[nodes.length, ...steps.map(({ after }) => after)].join(), written.get(turn)];
  if (known?.version === version) return known.value;

  const [changes, declared] = [netChanges(tree, nodes), declaredIn(steps)];
  const origins = new Map<FileChange, RenameSource | undefined>();
  for (const change of changes) origins.set(change, await originOf(change, changes, declared, blobs));
  const renames = changes.flatMap((change) => {
    const { source, isRename } = origins.get(change) ?? {};
    return source && isRename
      ? { from: source.path, to: change.path, keepsSource: source.after !== null }
      : [];
  });
  const files: FileWork[] = [];
  for (const change of changes) {
    const { path } = change;
    const file = {
      path,
      status: statusOf(change),
      renames: renames.filter(({ from, to }) => from === path || to === path),
    };
    if (!transferOf(turn))
      files.push({ ...file, ...(await writtenBy(change, origins.get(change)?.source, steps, blobs)) });
    else if (file.renames.length > 0) files.push({ ...file, writings: [], rewritings: [] });
    await yieldToEvents();
  }
  const [reply] = await session.read([nodes.findLast(({ type }) => type === 'reply') ?? turn.first]);
  const value = {
    model: reply?.type === 'reply' ? reply.model : undefined,
    source: programOf(reply?.body ?? { text: '' }),
    files,
  };
  written.set(turn, { version, value });
  return value;
}
