// Whatever is lost is named: by the doctor, in the list, and by every copy that lacks it.
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { collectPage } from '../../../src/api/page/share/collect';
import { EXPORT_FORMATS, exportSession } from '../../../src/engine/export/export';
import { forkSession } from '../../../src/engine/fork';
import { importFile } from '../../../src/ingest/import/import';
import type { SessionStore } from '../../../src/sessions/session-store';
import { asMarkdown } from '../../../src/features/share/markdown';
import { prepareShare } from '../../../src/features/share/share';
import { checkSessions, describeDiagnosis } from '../../../src/features/doctor/doctor';
import { anotherWindow, newSession, scratchFolder, scratchStore } from '../../support/sessions';
import { claude, PICTURE } from '../formats/agent-records';
import { jsonLines, writeFixture } from '../formats/fixtures';

async function imported() {
  const picture = { type: 'image', source: { media_type: 'image/png', data: PICTURE } };
  const file = writeFixture(
    jsonLines(
      claude.user('a', null, 'Name it'),
      claude.reply('b', 'a', 'Show me'),
      claude.user('c', 'b', [{ type: 'text', text: 'Here' }, picture]),
      claude.reply('d', 'c', 'Hazel'),
    ),
  );
  const store = scratchStore();
  const [{ id }] = await importFile(store, file);
  const edit = (change: (journal: string) => string) =>
    writeFileSync(store.home.journal(id), change(readFileSync(store.home.journal(id), 'utf8')));
  return { store, id, file, edit, blob: store.home.blob(readdirSync(store.home.blobs)[0]) };
}

async function notesOf(store: SessionStore, id: string, format: string) {
  const home = scratchFolder();
  return anotherWindow(store).using(id, async (session) => {
    const at = session.tree.leafId;
    if (format === 'markdown' || format === 'html') {
      const render =
        format === 'html' ? async (copy) => ({ text: '', ...(await collectPage(copy)) }) : asMarkdown;
      return (await prepareShare(store.home, home, session, { at, isWholeTree: false }, render)).masked.notes;
    }
    if (format !== 'fork') {
      const request = {
        format,
        at,
        out: join(home, 'out'),
        surroundings: { workspace: home, home, env: {} },
      };
      return (await exportSession(session, request)).notes;
    }
    const { fork, notes } = await forkSession(store, session, at);
    await store.close(fork);
    return notes;
  });
}

const isMarked = async (store: SessionStore) => (await anotherWindow(store).rows())[0].damaged;

describe.each([
  ['cut short', (path) => truncateSync(path, 5)],
  ['swapped', (path) => writeFileSync(path, 'another')],
  ['deleted', (path) => rmSync(path)],
])('a blob that is %s', (_, damage) => {
  const LOST = expect.stringMatching(/^Turn 2 \(\w+\): the attachment “image\.png” is missing or damaged\.$/);

  test('is named by the doctor, is beyond a repair, and comes back with its file', async () => {
    const { store, id, file, blob } = await imported();
    damage(blob);
    for (const repair of [false, true]) {
      const { damaged } = await checkSessions(store, repair);
      expect(damaged).toMatchObject([{ id, title: 'Name it', problems: [LOST], repaired: false }]);
    }
    expect(await isMarked(store)).toBe(true);
    await importFile(store, file);
    expect((await checkSessions(store, false)).damaged).toEqual([]);
    expect(await isMarked(store)).toBe(false);
  });

  test('is named by every export, and by an import of its journal', async () => {
    const { store, id, blob } = await imported();
    damage(blob);
    for (const format of EXPORT_FORMATS)
      expect(await notesOf(store, id, format), format).toContainEqual(LOST);
    expect(await importFile(scratchStore(), store.home.journal(id))).toMatchObject([{ warnings: [LOST] }]);
  });
});

test('the lost content of an edited file is named', async () => {
  const store = scratchStore();
  const session = await newSession(store, ['one']);
  const changes = [{ path: 'plan.md', before: '0'.repeat(64), after: null }];
  await session.append({ type: 'tool_result', parentId: session.tree.leafId, changes, body: { text: '' } });
  expect((await checkSessions(store, false)).damaged[0].problems).toEqual([
    expect.stringMatching(/^Turn 1 .*“plan\.md” is missing/),
  ]);
});

test.each([...EXPORT_FORMATS, 'fork'])(
  '%s says that a line is lost or changed, and nothing of a sound journal',
  async (format) => {
    const { store, id, edit } = await imported();
    expect((await notesOf(store, id, format)).join()).not.toMatch(/damaged|Line/);
    edit((journal) => journal.replace('"text":"Hazel"', '"text":"Hazed"'));
    expect((await notesOf(store, id, format)).join()).toMatch(/is damaged.*Line 5: it has changed/);
    edit((journal) => journal.split('\n').with(3, 'junk{').join('\n'));
    expect((await notesOf(store, id, format)).join()).toMatch(/is damaged.*Line 4: it is garbled/);
  },
);

test('the list marks damage to a head at once, to a body after a check, and neither after a repair', async () => {
  const { store, id, edit } = await imported();
  edit((journal) => `${journal.replace('"text":"Hazel"', '"text":"Hazed"')}{"unfinished`);
  expect(await isMarked(store)).toBe(false);
  await checkSessions(store, false);
  expect(await isMarked(store)).toBe(true);

  expect(describeDiagnosis(await checkSessions(store, true))).toMatch(
    new RegExp(`^${id} “Name it”.*1 damaged, 1 repaired\\.$`, 's'),
  );
  expect(await isMarked(store)).toBe(false);
  edit((journal) => `${journal}garbled\n`);
  expect(await isMarked(store)).toBe(true);
});
