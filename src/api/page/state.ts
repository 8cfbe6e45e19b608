import { filesOnRewind, rewindPreview } from '../wording/sessions';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import type { SessionService } from '../../editor/window/window';
import { isSample } from '../../features/sample/sample';
import { describeHolder } from '../../store/lock';
import { canContinue, retraceTargets } from '../../tree/moves';
import type { Access, Door, RunState, SessionState } from './protocol';

/** All but the turns. It is small, so it is sent whole. */
export function stateOf(service: SessionService, session: Session, doors: Door[]): SessionState {
  const { tree, runningTurnIds } = session;
  const { armed } = service.gate;
  const { undo, redo } = retraceTargets(tree);
  const leafId = tree.leaf?.turn.id ?? null;
  return {
    id: session.id,
    title: tree.title,
    leafId,
    leafEntryId: tree.leafId,
    isMidTurn: tree.leaf !== tree.leaf?.turn.last,
    liveIds: runningTurnIds,
    runs: runsOf(service, session),
    access: accessOf(session),
    isSample: isSample(session.id),
    warnings: session.warnings,
    labels: [...tree.labels],
    doors,
    armed:
      armed?.sessionId === session.id
        ? {
            turnId: tree.turn(armed.to)?.id ?? null,
            message: `${rewindPreview(armed)} ${filesOnRewind(service.host)}`,
            token: armed.token,
          }
        : null,
    canUndo: undo !== undefined,
    canRedo: redo !== undefined,
    canContinue: !runningTurnIds.includes(leafId ?? '') && canContinue(tree, tree.leafId),
  };
}

function runsOf({ runs }: SessionService, session: Session): RunState[] {
  return runs.in(session).map((run) => ({
    id: run.id,
    isAside: run.isAside,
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
export async function doorsOf(store: SessionStore, { id, header, tree }: Session): Promise<Door[]> {
  const rows = (await store.rows()).sort((a, b) => a.id.localeCompare(b.id));
  return rows.flatMap((row): Door[] => {
    const isSource = row.id === header.forkedFrom?.sessionId;
    const parting = isSource ? header.forkedFrom : row.forkedFrom?.sessionId === id && row.forkedFrom;
    if (!parting) return [];
    const turnId = tree.turn(parting.entryId)?.id ?? null;
    return [{ kind: isSource ? 'source' : 'fork', sessionId: row.id, title: row.title, turnId }];
  });
}
