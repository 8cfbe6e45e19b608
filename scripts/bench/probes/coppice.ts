// Coppice's window, called as the extension calls it.
import { rm } from 'node:fs/promises';
import { contextAt } from '../../../src/engine/model-context/path';
import { forkSession } from '../../../src/engine/fork';
import { importFile } from '../../../src/ingest/import/import';
// Loading code is not timed, as pi's is not.
import '../../../src/sessions/opening';
import { SessionStore } from '../../../src/sessions/session-store';
import { DEFAULT_MAX_SESSIONS, listSessions } from '../../../src/sessions/listing';
import { type Match, type Propose, searchSession } from '../../../src/features/search/in-session';
import type { Session } from '../../../src/sessions/session';
import { Home } from '../../../src/store/home';
import { costOf, medianTime } from './meter';
import { fail } from 'node:assert';
import { Engine } from '../../../src/engine/engine';
import { filesToReview } from '../../../src/features/review/files';
import { blobsOf, ProjectSteps } from '../../../src/features/review/project';
import { parseQuery } from '../../../src/features/search/index/query';
import { Searcher } from '../../../src/features/search/searcher';
import { listEverySession } from '../../../src/ingest/found/every-session';
import { StoredBlobs } from '../../../src/store/blobs';

const storeIn = (home: string): SessionStore => new SessionStore(new Home(home), 'the benchmark');

async function openToWrite(store: SessionStore, id: string): Promise<Session> {
  const session = await store.open(id);
  await session.claim();
  return session;
}

const entriesIn = (session: Session): number => session.tree.allNodes().length;

async function matchesIn(session: Session, query: string, propose?: Propose): Promise<Match[]> {
  const matches: Match[] = [];
  for await (const match of searchSession(session, query, { propose })) matches.push(match);
  return matches;
}

export const coppice = {
  /** Opens and closes, which leaves an index. */
  visit: (home: string, id: string) => storeIn(home).using(id, () => Promise.resolve(true)),

  /** It is closed afterwards, or each run would be the first after a crash. */
  open: async (home: string, id: string) => {
    const store = storeIn(home);
    let session: Session | undefined;
    const cost = await costOf(async () => (session = await openToWrite(store, id)), entriesIn);
    if (session) await store.close(session);
    return cost;
  },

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

  /** Once the index has it: inside the session, and among all sessions. */
  searchIndexed: async (home: string, id: string, query: string) => {
    const store = storeIn(home);
    const [session, searcher] = [await store.open(id), new Searcher(store)];
    await searcher.refresh(undefined);
    const propose: Propose = (...asked) => Promise.resolve(searcher.turnsIn(...asked));
    const inside = await medianTime(5, () => matchesIn(session, query, propose));
    const everywhere = await medianTime(5, () => searcher.search(parseQuery(query), 50).next());
    return { inside: inside.ms, everywhere: everywhere.ms };
  },

  /** The list of changes to review, in a window that has not read the project's sessions yet. */
  review: (home: string, workspace: string) =>
    costOf(
      async () => {
        const store = storeIn(home);
        const agents = { find: () => Promise.reject(new Error('No prompt is sent.')) };
        const engine = new Engine(store, {
          workspace,
          isTrusted: () => true,
          surroundings: () => ({ workspace, home, env: {} }),
          agents,
        });
        const sessions = await new ProjectSteps(engine).read(
          await listEverySession(store, undefined),
          undefined,
          fail,
        );
        return filesToReview(sessions, blobsOf(sessions, new StoredBlobs(store.home)));
      },
      ({ length }) => length,
    ),

  import: (home: string, file: string) =>
    costOf(
      () => importFile(storeIn(home), file),
      (reports) => reports.reduce((turns, report) => turns + report.turns, 0),
    ),
};
