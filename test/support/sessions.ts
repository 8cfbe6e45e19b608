// Builders for unit tests: real journals in a scratch store, closed when the test ends.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { contextAt } from '../../src/engine/model-context/path';
import { forkSession } from '../../src/engine/fork';
import { SessionStore } from '../../src/sessions/session-store';
import { Run } from '../../src/engine/runs/run';
import type { Session } from '../../src/sessions/session';
import { Home } from '../../src/store/home';

/** Inside the scratch home that `unit-setup.ts` makes and removes. */
export const scratchFolder = () => mkdtempSync(join(homedir(), 'test-'));

export const scratchStore = () =>
  new SessionStore(new Home(join(scratchFolder(), 'store')), 'the first window');

/** The same store as another process sees it: nothing is shared but the files and their locks. */
export const anotherWindow = ({ home }: SessionStore, name = 'the second window') =>
  new SessionStore(home, name);

function closedAfterTest(store: SessionStore, session: Session) {
  onTestFinished(() => store.close(session));
  return session;
}

export const openSession = async (store: SessionStore, id: string) =>
  closedAfterTest(store, await store.open(id));

/** A locked session with one turn for each prompt. */
export async function newSession(
  store: SessionStore,
  prompts: string[] = [],
  workspace: string | null = null,
) {
  const session = closedAfterTest(store, await store.create(store.newHeader({ workspace })));
  for (const text of prompts) await ask(session, text);
  return session;
}

/** The same, closed again. Returns its id. */
export async function storedSession(store: SessionStore, prompts: string[], workspace: string | null = null) {
  const session = await newSession(store, prompts, workspace);
  await store.close(session);
  return session.id;
}

export async function fork(store: SessionStore, source: Session, at = source.tree.leafId) {
  const outcome = await forkSession(store, source, at);
  if (outcome.type === 'failed') throw new Error(outcome.cause);
  return closedAfterTest(store, outcome.fork);
}

export const beginRun = (session: Session, at = session.tree.leafId) =>
  new Run(session, at, () => Promise.resolve());

/** One whole turn, answered with `re: TEXT`. Returns the id of its last entry. */
export async function ask(session: Session, text: string, at = session.tree.leafId) {
  const run = beginRun(session, at);
  try {
    await run.prompt(text, []);
    run.stream(`re: ${text}`, 'test-model');
    await run.reply('test-model', {});
  } finally {
    await run.end();
  }
  return run.at;
}

/** The text of each message that the model would receive. */
export const said = async (session: Session, at = session.tree.leafId) =>
  (await contextAt(session, at)).map((message) => message.text);

// Journals line by line, for what no writer would write.

export const HEADER = {
  format: 'coppice',
  version: 1,
  id: 'sample',
  time: 1,
  workspace: null,
  spawnDepth: 0,
};

export const entry = (type: string, id: string, parentId: string | null, fields: object = {}) => ({
  type,
  id,
  parentId,
  time: 1,
  ...fields,
});

const spoken =
  (type: string) =>
  (id: string, parentId: string | null, text = id) =>
    entry(type, id, parentId, { preview: text.slice(0, 20), body: { text } });

export const prompt = spoken('prompt');
export const reply = spoken('reply');

/** Objects become JSON; strings stay as they are. */
export const lines = (...items: (object | string)[]) =>
  items.map((item) => `${typeof item === 'string' ? item : JSON.stringify(item)}\n`).join('');

export function writeJournal({ home }: SessionStore, content: string | Buffer, id = HEADER.id) {
  mkdirSync(home.sessions, { recursive: true });
  writeFileSync(home.journal(id), content);
  return home.journal(id);
}

export function openJournal(content: string | Buffer, store = scratchStore()) {
  writeJournal(store, content);
  return openSession(store, HEADER.id);
}
