// The commands that take the window into another session, or out of one.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CommandOf } from '../../api/commands';
import { type Offer, type Result, sentences } from '../../api/wording/result';
import { entered, imported } from '../../api/wording/sessions';
import type { Services } from '../../engine/command';
import { filesAfterMove } from '../../engine/files/after-move';
import { followSession, openSession } from '../../ingest/open';
import { sameFolder } from '../../sessions/listing';
import type { Session } from '../../sessions/session';
import { expandTilde } from '../../store/home';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import type { Dispatch } from './dispatch';

export async function resume(
  dispatch: Dispatch,
  { target = 'last', only }: CommandOf<'resume'>,
): Promise<Result> {
  const { engine, sender } = dispatch;
  const { store, host } = engine;
  const path = fileNamedBy(engine, target);
  if (path === undefined) {
    const name = target === 'last' ? await lastUsedId(dispatch) : target;
    return enter(dispatch, await openSession(store, host.surroundings(), name, sender.progress));
  }

  const { importFile } = await import('../../ingest/import/import');
  const reports = await importFile(store, path, { ...sender.progress, only });
  const [report] = reports;
  if (!report) throw new CoppiceError(`${path} holds no conversation.`);
  const session = await store.open(report.id);
  session.importWarnings = report.warnings;
  return enter(
    dispatch,
    session,
    reports.length > 1 ? `Imported ${count(reports.length, 'conversation')}.` : imported(report),
  );
}

/** The file that `/resume`'s argument means, unless it means a session. */
export function fileNamedBy({ store, host }: Services, target: string): string | undefined {
  if (target === 'last' || store.has(target)) return undefined;
  const path = resolve(
    host.workspace ?? expandTilde('~'),
    expandTilde(target.replace(/^(["'])(.*)\1$/, '$2')),
  );
  return /[./\\]/.test(target) || existsSync(path) ? path : undefined;
}

async function lastUsedId({ engine: { store, host }, state }: Dispatch): Promise<string> {
  const { lastId } = state.values;
  if (lastId && store.has(lastId)) return lastId;
  const rows = (await store.rows()).filter((row) => !row.error).sort((a, b) => b.updatedAt - a.updatedAt);
  const row = rows.find((row) => sameFolder(row.workspace, host.workspace)) ?? rows[0];
  if (!row) throw new CoppiceError('There is no session to resume yet. Send a prompt to start one.');
  return row.id;
}

export async function follow(dispatch: Dispatch, { sessionId, path }: CommandOf<'follow'>): Promise<Result> {
  const { store } = dispatch.engine;
  // Its agent may have deleted the file, of which a copy was kept.
  if (!store.has(sessionId) && !existsSync(path))
    return resume(dispatch, { type: 'resume', target: sessionId });
  return enter(dispatch, await followSession(store, sessionId, path, dispatch.sender.progress));
}

export async function openSample(dispatch: Dispatch): Promise<Result> {
  const [{ store }, { ensureSample }] = [dispatch.engine, await import('../../features/sample/sample')];
  return enter(dispatch, await store.open(await ensureSample(store)));
}

export async function startNew({ engine, current, sender }: Dispatch): Promise<Result> {
  const { sessionId } = sender.at ?? current.place;
  await current.enter(undefined);
  const back = sessionId !== null && engine.store.has(sessionId) && '`/resume last` goes back.';
  return { type: 'moved', message: sentences('Your next prompt starts a new session.', back), isQuiet: true };
}

export async function deleteSession(dispatch: Dispatch, command: CommandOf<'delete'>): Promise<Result> {
  const [{ current }, { sessionId }] = [dispatch, command];
  const { message } = await dispatch.perform<'delete'>(command);
  const isCurrent = current.session?.id === sessionId;
  if (isCurrent) await current.enter(undefined);
  const undo: Offer = {
    title: 'Undo',
    command: { type: 'undelete', sessionId, staysHere: !isCurrent },
    isLasting: true,
  };
  return { type: isCurrent ? 'moved' : 'done', message, offers: [undo] };
}

export async function undeleteSession(dispatch: Dispatch, command: CommandOf<'undelete'>): Promise<Result> {
  const result = await dispatch.perform<'undelete'>(command);
  if (command.staysHere) return result;
  return enter(
    dispatch,
    await openSession(dispatch.engine.store, dispatch.engine.host.surroundings(), result.answer.sessionId),
    'It is back from the trash.',
  );
}

async function enter({ engine, current }: Dispatch, session: Session, said?: string): Promise<Result> {
  await current.enter(session);
  await current.catchUp();
  const result = entered(session, engine.host, await filesAfterMove(engine, session, session.tree.leafId));
  return said
    ? { ...result, message: sentences(said, result.isQuiet ? '' : result.message), isQuiet: false }
    : result;
}
