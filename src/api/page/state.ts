import type { Services } from '../../engine/command';
import { folderFor } from '../../engine/host';
import { queueOf } from '../../engine/runs/queues';
import { isSample } from '../../features/sample/sample';
import type { ChangeEmitter } from '../../sessions/change-emitter';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { describeHolder } from '../../store/lock';
import { canContinue, retraceTargets } from '../../tree/moves';
import type { Rewind } from '../../tree/rewind';
import { sideThreadOf } from '../../tree/side-questions';
import { rewindPreview } from '../wording/moves';
import { transfersIn } from './marks';
import type { Access, ForkLink, RunState, SessionState } from './views';

/** Whoever shows a page: the session that they are in, and any rewind that waits there. */
export interface Viewer {
  engine: Services;
  changes: ChangeEmitter;
  current: { session: Session | undefined };
  gate: { armed: (Rewind & { token: string }) | undefined };
}

/** All but the turns. It is small, so it is sent whole. */
export function stateOf({ engine, gate }: Viewer, session: Session, forkLinks: ForkLink[]): SessionState {
  const { tree, runningTurnIds } = session;
  const { armed } = gate;
  const { undo, redo } = retraceTargets(tree);
  const folder = folderFor(engine.host, session);
  const leafId = tree.leaf?.turn.id ?? null;
  return {
    id: session.id,
    title: tree.title,
    leafId,
    leafEntryId: tree.leafId,
    isMidTurn: tree.leaf !== tree.leaf?.turn.last,
    liveIds: runningTurnIds,
    runs: runsOf(engine, session),
    queue: queueOf(tree).map((it) => ({
      ...it,
      isSteering: engine.runs.in(session).some((run) => run.steerIds.has(it.id)),
    })),
    isQueuePaused: engine.runs.queues.isPaused(session),
    access: accessOf(session),
    isSample: isSample(session.id),
    isInWorktree: folder?.origin !== undefined,
    isElsewhere: folder?.standing === 'other',
    warnings: session.warnings,
    labels: [...tree.labels],
    ...transfersIn(tree),
    forkLinks,
    armed:
      armed?.sessionId === session.id
        ? {
            turnId: tree.turn(armed.to)?.id ?? null,
            message: rewindPreview(armed, engine.host),
            token: armed.token,
          }
        : null,
    canUndo: undo !== undefined,
    canRedo: redo !== undefined,
    canContinue: !runningTurnIds.includes(leafId ?? '') && canContinue(tree, tree.leafId),
  };
}

function runsOf({ runs }: Services, session: Session): RunState[] {
  return runs.in(session).map((run) => ({
    id: run.id,
    isInCopy: run.isInCopy,
    isSideQuestion: run.isInCopy && sideThreadOf(session.tree.turn(run.at)).length > 0,
    takesSteers: run.onSteer !== undefined,
    agent: run.agentName,
    turnId: run.turnId ?? null,
    progress: run.progress,
    plan: run.plan,
    approvals: runs.approvals.waiting
      .filter((it) => it.run === run)
      .map(({ run, signal, ...approval }) => approval),
  }));
}

function accessOf({ access }: Session): Access {
  switch (access.type) {
    case 'writer':
    case 'free':
      return { type: 'writable' };
    case 'held':
      return { type: 'held', holder: describeHolder(access.holder) };
    case 'foreign':
      return { type: 'followed' };
    case 'deleted':
    case 'read-only':
      return access;
  }
}

/** The session's source and its forks, as far as they still exist. */
export async function forkLinksOf(store: SessionStore, { id, header, tree }: Session): Promise<ForkLink[]> {
  const rows = (await store.rows()).sort((a, b) => a.id.localeCompare(b.id));
  return rows.flatMap((row): ForkLink[] => {
    const isSource = row.id === header.forkedFrom?.sessionId;
    const parting = isSource ? header.forkedFrom : row.forkedFrom?.sessionId === id && row.forkedFrom;
    if (!parting) return [];
    const turnId = tree.turn(parting.entryId)?.id ?? null;
    return [{ kind: isSource ? 'source' : 'fork', sessionId: row.id, title: row.title, turnId }];
  });
}
