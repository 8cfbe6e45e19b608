// Coppice's window, called as the extension calls it.
import { rm } from 'node:fs/promises';
import { contextAt } from '../../../src/engine/model-context/path';
import { forkSession } from '../../../src/engine/fork';
import { importFile } from '../../../src/ingest/import/import';
import { SessionStore } from '../../../src/sessions/session-store';
import { DEFAULT_MAX_SESSIONS, listSessions } from '../../../src/sessions/listing';
import { type Match, searchSession } from '../../../src/features/search/in-session';
import type { Session } from '../../../src/sessions/session';
import { Home } from '../../../src/store/home';
import { costOf, medianTime } from './meter';

const storeIn = (home: string): SessionStore => new SessionStore(new Home(home), 'the benchmark');

async function openToWrite(store: SessionStore, id: string): Promise<Session> {
  const session = await store.open(id);
  await session.claim();
  return session;
}

const entriesIn = (session: Session): number => session.tree.allNodes().length;

async function matchesIn(session: Session, query: string): Promise<Match[]> {
  const matches: Match[] = [];
  for await (const match of searchSession(session, query)) matches.push(match);
  return matches;
}

export const coppice = {
  /** Opens and closes, which leaves an index. */
  visit: (home: string, id: string) => storeIn(home).using(id, () => Promise.resolve(true)),

  open: (home: string, id: string) => costOf(() => openToWrite(storeIn(home), id), entriesIn),

  context: (home: string, id: string) =>
    costOf(
      async () => {
        const session = await openToWrite(storeIn(home), id);
        return { session, messages: await contextAt(session, session.tree.leafId) };
      },
      ({ messages }) => messages.length,
    ),

  fork: async (home: string, id: string) => {
    const store = storeIn(home);
    const source = await openToWrite(store, id);
    let path = '';
    const cost = await costOf(
      () => forkSession(store, source, source.tree.leafId),
      (outcome) => {
        if (outcome.type === 'failed') throw new Error(outcome.cause);
        path = outcome.fork.journal.path;
        return entriesIn(outcome.fork);
      },
    );
    await rm(path);
    return cost;
  },

  list: (home: string) =>
    costOf(
      () => listSessions(storeIn(home), DEFAULT_MAX_SESSIONS),
      (sessions) => sessions.filter(({ error }) => !error).length,
    ),

  append: async (home: string, id: string, times: number, text: string) => {
    const session = await openToWrite(storeIn(home), id);
    return medianTime(times, () =>
      session.append({ type: 'prompt', parentId: session.tree.leafId, body: { text } }),
    );
  },

  search: async (home: string, id: string, query: string) => {
    const session = await storeIn(home).open(id);
    return costOf(
      () => matchesIn(session, query),
      (matches) => matches.length,
    );
  },

  import: (home: string, file: string) =>
    costOf(
      () => importFile(storeIn(home), file),
      (reports) => reports.reduce((turns, report) => turns + report.turns, 0),
    ),
};
