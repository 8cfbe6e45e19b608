// Everything that writes to the store, as steps that the fault tests can interrupt.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkSessions } from '../../../src/sessions/doctor';
import { importFile } from '../../../src/sessions/import/import';
import type { Library } from '../../../src/sessions/library';
import { moveLeaf } from '../../../src/sessions/move';
import type { Session } from '../../../src/sessions/session';
import { hashOf } from '../../../src/store/blobs';
import { fork, HEADER, newSession, prompt, reply, scratchFolder } from '../../support/sessions';

export interface Scenario {
  /** Each is acknowledged when it resolves, and changes the store wholly or not at all. */
  steps: (() => Promise<unknown>)[];
  /** A session that this process has open all along. */
  session?: Session;
  /** For the one step that may stop part way: what completes it. */
  finish?: (library: Library) => Promise<unknown>;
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

export const SCENARIOS: Record<string, (library: Library) => Promise<Scenario>> = {
  async 'the first session of a new store'(library) {
    return { steps: [() => newSession(library)] };
  },

  async 'an append'(library) {
    const session = await newSession(library, ['one']);
    const withPicture = () => session.blobs.put(PICTURE).then(() => say(session, 'three', [picture]));
    return { session, steps: [() => say(session, 'two'), withPicture] };
  },

  async 'an append after a torn line'(library) {
    const session = await newSession(library, ['one']);
    await session.release();
    appendFileSync(session.journal.path, '{"type":"pro');
    return { session, steps: [() => say(session, 'two')] };
  },

  async 'a move'(library) {
    const session = await newSession(library, ['one', 'two']);
    const [from, to] = [session.tree.leafId, session.tree.turns[0].last.head.id];
    await session.release();
    return { session, steps: [() => moveLeaf(session, from, to, 'rewind')] };
  },

  async 'a fork'(library) {
    const session = await newSession(library, ['one', 'two']);
    return { session, steps: [() => fork(library, session, session.tree.turns[0].last.head.id)] };
  },

  async 'an import'(library) {
    const file = container(2);
    return { steps: [() => importFile(library, file)] };
  },

  async 'an import of a session that has grown'(library) {
    await importFile(library, container(1));
    const file = container(3);
    const finish = (library: Library) => importFile(library, file);
    return { steps: [() => finish(library)], finish };
  },

  async 'a catalog write'(library) {
    const session = await newSession(library, ['one']);
    await library.rows();
    await session.append({ type: 'title', parentId: session.tree.leafId, title: 'Renamed' });
    await library.close(session);
    return { steps: [() => library.rows()] };
  },

  async 'a repair'(library) {
    const session = await newSession(library, ['one']);
    await library.close(session);
    appendFileSync(session.journal.path, 'garbled\n');
    return { steps: [() => checkSessions(library, true)] };
  },
};

/** Not among the others, because it starts from a store that has lost its session. */
export async function appendToDeletedJournal(library: Library): Promise<Scenario> {
  const session = await newSession(library, ['one']);
  rmSync(session.journal.path);
  return { session, steps: [() => say(session, 'two')] };
}
