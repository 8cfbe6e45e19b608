// The commands that take the window into another session.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandTilde } from '../../store/home';
import { requestHandover } from '../../store/lock';
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { canContinue } from '../../tree/moves';
import { count } from '../../tree/text';
import { divergence } from '../../tree/turns';
import { forkSession, lastFinishedId } from '../fork';
import { sameFolder } from '../../sessions/listing';
import type { Session } from '../../sessions/session';
import { learnFiles } from './files';
import { offerFiles } from './moving-files';
import * as notices from '../../api/wording/sessions';
import { CONTINUE, FORK_HERE, type Offer, type Result, WHEN_HELD } from '../../api/wording/notice';
import { folderFor, type Host, required, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

export async function fork(scope: Scope, command: CommandOf<'fork'>): Promise<Result> {
  const { here, host, store, current } = scope;
  const from = here.entryId;
  const { turn } = command;
  const at = turn ? findTurn(here.require().tree, from, turn).head.id : lastFinishedId(here.require(), from);
  const source = await here.stored();
  await learnFiles(scope, source);
  const outcome = await forkSession(store, source, at, command.here ? host.workspace : undefined);
  if (outcome.type === 'failed') {
    const still = current.session ? ` You are still in ${current.session.id}.` : '';
    throw new CoppiceError(`The fork failed (${outcome.cause}).${still}`);
  }
  await current.enter(outcome.fork);
  const { said, offers, reports } = await offerFiles(scope, outcome.fork, at);
  const { left, entered } = divergence(source.tree.node(from), source.tree.node(at));
  const { whyIncomplete } = await import('../files/changes');
  const files =
    `${said} ${(!command.here && (await whyIncomplete(source, [...left, ...entered]))) || ''}`.trimEnd();
  const forked = notices.forked(source, at, outcome.fork.id);
  return {
    type: 'moved',
    message: [forked, ...notices.firstOf(outcome.notes), files].join(' '),
    offers,
    files: reports,
  };
}

export async function resume(scope: Scope, command: CommandOf<'resume'>): Promise<Result> {
  const { store, origin } = scope;
  const target = required(command.target, 'a session or a file');
  const path = fileNamedBy(scope, target);
  if (target === 'last') return enter(scope, await store.open(await lastUsedId(scope)));
  if (path === undefined) return resumeById(scope, target);

  const { importFile } = await import('../../ingest/import/import');
  const reports = await importFile(store, path, { ...origin.reading, only: command.only });
  const [report] = reports;
  if (!report) throw new CoppiceError(`${path} holds no conversation.`);
  const session = await store.open(report.id);
  session.importWarnings = report.warnings;
  const said =
    reports.length > 1 ? `Imported ${count(reports.length, 'conversation')}.` : notices.imported(report);
  return enter(scope, session, said);
}

/** A stored session comes first, and then one that is only listed. */
async function resumeById(scope: Scope, name: string): Promise<Result> {
  const { store, host } = scope;
  if (!store.has(name) && !(await store.home.sessionIds()).some((id) => id.startsWith(name))) {
    const { findUnkept } = await import('../../ingest/found/every-session');
    const found = await findUnkept(store, host.surroundings(), name);
    if (found) return follow(scope, { type: 'follow', sessionId: found.id, path: found.path });
  }
  return enter(scope, await store.open(await store.findId(name)));
}

/** The file that `/resume`'s argument means, unless it means a session. */
export function fileNamedBy(
  { store, host }: Pick<Scope, 'store' | 'host'>,
  target: string,
): string | undefined {
  if (target === 'last' || store.has(target)) return undefined;
  const path = resolve(
    host.workspace ?? expandTilde('~'),
    expandTilde(target.replace(/^(["'])(.*)\1$/, '$2')),
  );
  return /[./\\]/.test(target) || existsSync(path) ? path : undefined;
}

async function lastUsedId({ store, state, host }: Scope): Promise<string> {
  const { lastId } = state.values;
  if (lastId && store.has(lastId)) return lastId;
  const rows = (await store.rows()).filter((row) => !row.error).sort((a, b) => b.updatedAt - a.updatedAt);
  const row = rows.find((row) => sameFolder(row.workspace, host.workspace)) ?? rows[0];
  if (!row) throw new CoppiceError('There is no session to resume yet. Send a prompt to start one.');
  return row.id;
}

export async function follow(scope: Scope, { sessionId, path }: CommandOf<'follow'>): Promise<Result> {
  scope.current.follow(sessionId, path);
  const session = await scope.current.open(sessionId, scope.origin.reading);
  if (!session) throw new CoppiceError(`${path} is gone.`);
  return enter(scope, session);
}

export async function openSample(scope: Scope): Promise<Result> {
  const { ensureSample } = await import('../../features/sample/sample');
  return enter(scope, await scope.store.open(await ensureSample(scope.store)));
}

export async function startNew({ here, current }: Scope): Promise<Result> {
  const left = here.session?.access.type === 'foreign' ? undefined : here.session;
  await current.enter(undefined);
  return {
    type: 'moved',
    message: `Your next prompt starts a new session.${left ? ` \`/resume ${left.id}\` goes back.` : ''}`,
  };
}

/** Waits for the holder to let go, which a streaming one does when it has finished. */
export async function takeOver({ here, store, origin }: Scope): Promise<Result> {
  const session = here.require();
  const signal = origin.reading?.signal ?? new AbortController().signal;
  await requestHandover(store.home, session.id, () => session.claim(), signal);
  return { type: 'moved', message: `This window now holds ${session.id}.` };
}

async function enter(scope: Scope, session: Session, said?: string): Promise<Result> {
  const { current, host } = scope;
  await current.enter(session);
  await current.catchUp();
  const files = await offerFiles(scope, session, session.tree.leafId);
  const message = [said, notices.entered(session), files.said].filter(Boolean).join(' ');
  return {
    type: 'moved',
    message,
    offers: [...offersOnEntering(session, host), ...files.offers],
    files: files.reports,
  };
}

function offersOnEntering(session: Session, host: Host): Offer[] {
  const { access, runningTurnIds, tree } = session;
  if (access.type === 'held') return WHEN_HELD;
  const isUnfinished =
    access.type === 'writer' && runningTurnIds.length === 0 && canContinue(tree, tree.leafId);
  const isElsewhere = folderFor(host, session)?.standing === 'other';
  return [...(isUnfinished ? [CONTINUE] : []), ...(isElsewhere ? [FORK_HERE] : [])];
}
