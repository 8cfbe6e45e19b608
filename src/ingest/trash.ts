// Deleting a session, whatever holds it, and bringing it back.
import { rm } from 'node:fs/promises';
import type { FoundSession } from '../formats/finder';
import { logsIn, sessionsIn } from '../formats/finders';
import type { Surroundings } from '../formats/reader';
import type { SessionStore } from '../sessions/session-store';
import { UNREADABLE_TITLE } from '../store/catalog-row';
import { writeWhole } from '../store/durable';
import type { Home } from '../store/home';
import type { TrashedFile } from '../store/home';
import { Journal } from '../store/journal';
import { TRASH_DAYS } from '../store/trash';
import { groupBy } from '../tree/collections';
import { CoppiceError } from '../tree/errors';
import { agentSessionsOf } from '../tree/session-facts';
import { previewOf } from '../tree/text';
import { listEverySession } from './found/every-session';
import { keep } from './found/sync';
import { importedSessionId } from './import/ids';
import { importFile } from './import/import';
import { UnknownSessionError } from './open';

export interface Trashed {
  id: string;
  title: string;
  /** Not known of kept files. */
  turns?: number;
  deletedAt: number;
}

/** What can be brought back, the latest first. */
export async function listTrash(home: Home): Promise<Trashed[]> {
  const list: Trashed[] = [];
  for (const [id, copies] of groupBy((await home.trashedFiles()).reverse(), (it) => it.id)) {
    const latest = copies.find(({ agent }) => !agent) ?? copies[0];
    const facts = await factsOfTrashed(latest).catch(() => undefined);
    list.push({
      id,
      title: facts?.title ?? UNREADABLE_TITLE,
      turns: facts?.turns,
      deletedAt: copies[0].time,
    });
  }
  return list;
}

/** `agentSessions` are the sessions of other agents that it is, or that it ran. */
export async function factsOfTrashed({ id, agent, path }: TrashedFile): Promise<{
  title?: string;
  turns?: number;
  agentSessions: { agent: string; id: string }[];
}> {
  if (agent) {
    const found = await keptSessionIn(id, agent, path);
    return { title: found?.title, agentSessions: found ? [found] : [] };
  }
  const journal = await Journal.open(id, path);
  await journal.close();
  const { header, tree } = journal;
  const agentSessions = [header.importedFrom ?? [], agentSessionsOf(header, tree)].flat();
  return { title: tree.title, turns: tree.prompts, agentSessions };
}

async function keptSessionIn(id: string, agent: string, folder: string): Promise<FoundSession | undefined> {
  const sessions = await Promise.all(
    (await logsIn(agent, folder)).map((log) => sessionsIn(log).catch(() => [])),
  );
  return sessions.flat().find((it) => importedSessionId(agent, it.id) === id);
}

/** One that is only followed is kept first, so that the trash can bring back any. */
export async function trashSession(
  store: SessionStore,
  surroundings: Surroundings,
  sessionId: string,
): Promise<{ sessionId: string; title: string }> {
  const session = (await listEverySession(store, surroundings)).find(({ id }) => id === sessionId);
  // Kept files that cannot be read are in no list.
  if (!session && !(await store.home.isKept(sessionId))) throw new UnknownSessionError(sessionId);
  if (session && !session.stored) await keep(store, session, {});
  await store.delete(sessionId);
  if (!session) return { sessionId, title: UNREADABLE_TITLE };
  // With their owner gone, the sessions that it ran would be listed as their own.
  for (const { agent, id } of [...(session.stored?.agentSessions ?? []), ...session.handBacks])
    await writeWhole(store.home.deletionMark(importedSessionId(agent, id)), []);
  return { sessionId, title: session.title };
}

/** Where the session has been imported again meanwhile, the trashed turns are merged into that. */
export async function untrashSession(store: SessionStore, id: string): Promise<void> {
  const trashed = async (): Promise<TrashedFile[]> =>
    (await store.home.trashedFiles()).filter((it) => it.id === id);
  if ((await trashed()).length === 0)
    throw new CoppiceError(
      `There is no session “${previewOf(id)}” in the trash, which keeps them for ${TRASH_DAYS} days.`,
    );
  // This process may hold the one that came back.
  if (!store.has(id)) await store.undelete(id);
  for (const { agent, path } of await trashed()) {
    const file = agent ? (await keptSessionIn(id, agent, path))?.path : path;
    if (file) await importFile(store, file);
    await rm(path, { recursive: true });
  }
}
