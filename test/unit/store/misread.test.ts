// test/fixtures/misread holds files, and the journals that the first release made of them, each with a turn
// of the user's own. People have such journals: never regenerate them.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importFile } from '../../../src/ingest/import/import';
import type { SessionStore } from '../../../src/sessions/session-store';
import type { Session } from '../../../src/sessions/session';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { anotherWindow, ask, fork, openSession, said, scratchStore } from '../../support/sessions';
import { exported } from '../container/support';

const FROZEN = join(import.meta.dirname, '../../fixtures/misread');

function frozenStore() {
  const store = scratchStore();
  cpSync(join(FROZEN, 'store'), store.home.root, { recursive: true });
  return store;
}

/** What was read from the file, without what depends on when. */
async function importedIn(session: Session) {
  const entries = await session.read(session.tree.allNodes().filter(({ head }) => head.imported));
  return entries
    .map(({ id, type, parentId, preview, body: { source, ...body } }) => ({
      id,
      type,
      parentId,
      preview,
      body,
      native: source?.native,
    }))
    .sort((a, b) => a.id.localeCompare(b.id));
}

const stateOf = async (session: Session) => ({
  imported: await importedIn(session),
  context: await said(session),
  turns: session.tree.turns.map(({ kind, number, id }) => `${kind} ${number} ${id}`).sort(),
  labels: [...session.tree.labels],
  warnings: session.warnings,
});

const reopened = (store: SessionStore, id: string) => anotherWindow(store).using(id, stateOf);

describe.each([
  ['early-result.jsonl', /^Prune the hazel\|I will cut three rods\.\s+\[Called.*of t1\|Pruned\.$/s],
  ['goal.jsonl', /^\/goal Every stool is cut\|Work until the goal holds\.\|All are cut\.$/],
  ['replay.jsonl', /^Count the stools\|Twelve\.$/],
  ['report.jsonl', /^Stack the rods\|Stacking\.\|Another session.*\|Stacked\.$/],
  ['wrapper.jsonl', /^<attachment.*map\.png.*<\/attachment>\s+Where is the ride\?\|To the north\.$/s],
  ['name.json', /^Who planted it\?\|It was Ada Rowan\.$/],
  ['terminal.json', /^List the rides\|.*north south\|There are two\.$/s],
  ['version-2.json', /^$/],
  ['repaired.jsonl', /^Fell the ash\|Felled\.\|Split it\|Split\.$/],
  ['hand-back.jsonl', /^Weave a hurdle\|.*of t1\|Woven\.$/s],
])('%s, imported again', (name, before) => {
  const file = join(FROZEN, 'files', name);

  test('reads as a fresh import does, with the user’s turn where they put it', async () => {
    const [store, fresh] = [frozenStore(), scratchStore()];
    const [{ id, turns, toolCalls }] = await importFile(fresh, file);
    const original = readFileSync(store.home.journal(id), 'utf8');
    const session = await openSession(store, id);
    expect(await importedIn(session)).not.toEqual(await fresh.using(id, importedIn));

    const [report] = await importFile(store, file);
    expect(report).toMatchObject({ turns: turns + 1, toolCalls });
    expect(report.added + report.revised).toBeGreaterThan(0);
    const state = await stateOf(session);
    expect(state.imported).toEqual(await fresh.using(id, importedIn));
    expect(state.context.slice(0, -2).join('|')).toMatch(before);
    expect(state.context.slice(-2)).toEqual(['Mine', 'Yours']);
    expect(state.turns.filter((turn) => !turn.startsWith('prompt'))).toEqual([]);
    expect(state.labels).toEqual(
      session.tree.leaf.turn.parent ? [[session.tree.leaf.turn.parent.id, 'here']] : [],
    );
    expect(await reopened(store, id)).toEqual(state);

    const corrected = readFileSync(store.home.journal(id), 'utf8');
    expect(corrected.startsWith(original)).toBe(true);
    await importFile(store, file);
    expect(readFileSync(store.home.journal(id), 'utf8')).toBe(corrected);
  });

  test('stays right through a fork, a container, a repair and a new turn', async () => {
    const [store, elsewhere] = [frozenStore(), scratchStore()];
    const [{ id }] = await importFile(store, file);
    const session = await openSession(store, id);
    const state = await stateOf(session);
    expect(await reopened(store, (await fork(store, session)).id)).toMatchObject({
      context: state.context,
      warnings: [],
    });
    await importFile(elsewhere, await exported(session));
    expect(await reopened(elsewhere, id)).toEqual(state);

    await session.appendLines(Buffer.from('garbled\n'));
    await store.close(session);
    expect((await checkSessions(store, true)).damaged).toMatchObject([{ id, repaired: true }]);
    expect(await reopened(store, id)).toEqual(state);
    await store.using(id, (again) => ask(again, 'next'));
    expect((await reopened(store, id)).context).toEqual([...state.context, 'next', 're: next']);
  });

  test('is completed by the next import, wherever a crash stopped it', async () => {
    const store = frozenStore();
    const [{ id }] = await importFile(store, file);
    const [path, state] = [store.home.journal(id), await reopened(store, id)];
    const corrected = readFileSync(path);
    const start = readFileSync(join(FROZEN, 'store/sessions', `${id}.jsonl`)).length;
    for (const end of [...corrected.keys()].filter((at) => at > start && corrected[at - 1] === 0x0a)) {
      writeFileSync(path, corrected.subarray(0, end));
      await importFile(store, file);
      expect(await reopened(store, id)).toEqual(state);
    }
  });
});
