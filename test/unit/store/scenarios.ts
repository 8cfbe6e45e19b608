// Everything that writes to the store, as steps that the fault tests can interrupt.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { importFile } from '../../../src/ingest/import/import';
import type { SessionStore } from '../../../src/sessions/session-store';
import { moveLeaf } from '../../../src/engine/move';
import type { Session } from '../../../src/sessions/session';
import { hashOf } from '../../../src/store/blobs';
import {
  fork,
  HEADER,
  newSession,
  prompt,
  reply,
  scratchFolder,
  storedSession,
} from '../../support/sessions';

export interface Scenario {
  /** Each is acknowledged when it resolves, and changes the store wholly or not at all. */
  steps: (() => Promise<unknown>)[];
  /** A session that this process has open all along. */
  session?: Session;
  /** For the one step that may stop part way: what completes it. */
  finish?: (store: SessionStore) => Promise<unknown>;
}

const PICTURE = Buffer.from('a picture');
const picture = { name: 'a.png', mime: 'image/png', blob: hashOf(PICTURE) };

function container(turns: number) {
  const entries = [0, 1, 2].slice(0, turns).flatMap((turn) => [
    {
      ...prompt(`p${turn}`, turn ? `r${turn - 1}` : null),
      body: { text: `p${turn}`, attachments: [picture] },
    },
    reply(`r${turn}`, `p${turn}`),
  ]);
  const blobs = [{ hash: picture.blob, base64: PICTURE.toString('base64') }];
  const top = { format: 'coppice-container', version: 1, session: HEADER, leafId: `r${turns - 1}` };
  const path = join(scratchFolder(), 'session.json');
  writeFileSync(path, JSON.stringify({ ...top, entries, blobs }));
  return path;
}

const say = (session: Session, text: string, attachments?: (typeof picture)[]) =>
  session.append({ type: 'prompt', parentId: session.tree.leafId, body: { text, attachments } });

export const SCENARIOS: Record<string, (store: SessionStore) => Promise<Scenario>> = {
  async 'the first session of a new store'(store) {
    return { steps: [() => newSession(store)] };
  },

  async 'an append'(store) {
    const session = await newSession(store, ['one']);
    const withPicture = () => session.blobs.put(PICTURE).then(() => say(session, 'three', [picture]));
    return { session, steps: [() => say(session, 'two'), withPicture] };
  },

  async 'an append after a torn line'(store) {
    const session = await newSession(store, ['one']);
    await session.release();
    appendFileSync(session.journal.path, '{"type":"pro');
    return { session, steps: [() => say(session, 'two')] };
  },

  async 'a move'(store) {
    const session = await newSession(store, ['one', 'two']);
    const [from, to] = [session.tree.leafId, session.tree.turns[0].last.head.id];
    await session.release();
    return { session, steps: [() => moveLeaf(session, from, to, 'rewind')] };
  },

  async 'a fork'(store) {
    const session = await newSession(store, ['one', 'two']);
    return { session, steps: [() => fork(store, session, session.tree.turns[0].last.head.id)] };
  },

  async 'an import'(store) {
    const file = container(2);
    return { steps: [() => importFile(store, file)] };
  },

  async 'an import of a session that has grown'(store) {
    await importFile(store, container(1));
    const file = container(3);
    const finish = (store: SessionStore) => importFile(store, file);
    return { steps: [() => finish(store)], finish };
  },

  async 'a catalog write'(store) {
    const session = await newSession(store, ['one']);
    await store.rows();
    await session.append({ type: 'title', parentId: session.tree.leafId, title: 'Renamed' });
    await store.close(session);
    return { steps: [() => store.rows()] };
  },

  async 'a deletion and its undoing'(store) {
    const id = await storedSession(store, ['one']);
    return { steps: [() => store.delete(id), () => store.undelete(id)] };
  },

  async 'a repair'(store) {
    const session = await newSession(store, ['one']);
    await store.close(session);
    appendFileSync(session.journal.path, 'garbled\n');
    return { steps: [() => checkSessions(store, true)] };
  },
};

/** Not among the others, because it starts from a store that has lost its session. */
export async function appendToDeletedJournal(store: SessionStore): Promise<Scenario> {
  const session = await newSession(store, ['one']);
  rmSync(session.journal.path);
  return { session, steps: [() => say(session, 'two')] };
}
