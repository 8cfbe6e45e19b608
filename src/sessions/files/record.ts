// Recording all that a run changes in its folder, however it does.
import type { Folder } from '../../agents/agent';
import type { Home } from '../../store/home';
import { type FileChange, UNKNOWN } from '../../tree/entries';
import { causeOf } from '../../tree/errors';
import { commandsBehind, mayHaveChangedAnything } from '../../tree/file-history';
import { divergence, type Node } from '../../tree/turns';
import { Recorder } from '../../workspace/capture/recorder';
import type { SeenChange } from '../../workspace/capture/snapshot';
import { Workers } from '../../workspace/capture/workers';
import type { Session } from '../open/session';

export interface RecordedRun {
  readonly session: Session;
  readonly at: string | null;
  readonly isAside: boolean;
}

/** Writes the record. Resolves with what to tell the user if there is none, and never rejects. */
export type EndRecording = () => Promise<string | undefined>;

export function changeFrom({ path, before, after }: SeenChange): FileChange {
  const [from, to] = [before?.mode ?? after?.mode, after?.mode ?? before?.mode];
  return {
    path,
    before: before && (before.blob ?? UNKNOWN),
    after: after && (after.blob ?? UNKNOWN),
    modes: from && to && { before: from, after: to },
    cause: after?.cause ?? before?.cause,
  };
}

/** Heads name tools and not their arguments, so the record has to say which commands changed nothing. */
async function lookingIn(session: Session, nodes: Node[]): Promise<string[] | undefined> {
  const replies = await session.read([...new Set(nodes.flatMap(commandsBehind))]);
  if (replies.length === 0) return undefined;
  const { mayWriteUnseen } = await import('../../formats/edits/edits');
  const looking = replies.filter(({ body }) => body.toolCalls?.some(mayWriteUnseen) === false);
  return looking.length > 0 ? looking.map(({ id }) => id) : undefined;
}

/**
 * Call it before the agent starts, and what it returns after the run's last entry. An agent that
 * `journalsItsEdits` changes nothing else unless it runs a command, so without one, the rest is the user's.
 */
export async function recordRun(
  home: Home,
  run: RecordedRun,
  folder: Folder | undefined,
  { journalsItsEdits }: { journalsItsEdits: boolean },
): Promise<EndRecording> {
  if (folder?.standing !== 'own') return () => Promise.resolve(undefined);
  const { session, at: from } = run;
  const [workers, key] = [new Workers(home), crypto.randomUUID()];

  const begin = async (): Promise<() => Promise<void>> => {
    const recorder = new Recorder(home, folder.root);
    const worker = { path: recorder.root, since: Date.now(), pid: process.pid };
    const start = await recorder.snapshot();
    await workers.note(key, worker);
    return async () => {
      try {
        const isShared = await workers.hadCompany(key, worker);
        if (run.at === null || !mayHaveWritten()) return;
        await session.append({
          type: 'files',
          parentId: run.at,
          aside: run.isAside || undefined,
          targetId: run.at,
          origin: 'recorded',
          changes: (await recorder.changesSince(start)).map(changeFrom),
          sinceId: from === null || session.tree.node(from)?.head.type === 'prompt' ? undefined : from,
          isShared: isShared || undefined,
          lookingIds: await lookingIn(session, entered()),
        });
      } finally {
        await workers.note(key, { ...worker, until: Date.now() });
      }
    };
  };
  const entered = (): Node[] => divergence(session.tree.node(from), session.tree.node(run.at)).entered;
  const mayHaveWritten = (): boolean => {
    const nodes = entered();
    // A command that was stopped may have no result.
    const isUnanswered = nodes.slice(-2).some(({ head }) => head.type === 'reply' && head.tools);
    return nodes.length > 0 && (!journalsItsEdits || isUnanswered || nodes.some(mayHaveChangedAnything));
  };
  const excuse = (error: unknown): string | undefined =>
    mayHaveWritten()
      ? `What this turn changed in the folder was not recorded: ${causeOf(error)}.`
      : undefined;

  try {
    const end = await begin();
    return () => end().then(() => undefined, excuse);
  } catch (error) {
    return () => Promise.resolve(excuse(error));
  }
}
