import { appendFileSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { exportSession } from '../../../src/engine/export/export';
import { importFile } from '../../../src/ingest/import/import';
import type { Session } from '../../../src/sessions/session';
import { JournalIndex } from '../../../src/store/journal-index';
import { LIMITS } from '../../../src/tree/limits';
import {
  anotherWindow,
  ask,
  beginRun,
  fork,
  HEADER,
  lines,
  newSession,
  openSession,
  prompt,
  reply,
  said,
  scratchFolder,
  scratchStore,
  writeJournal,
} from '../../support/sessions';

const MB = 2 ** 20;

async function throughContainer(session: Session) {
  const out = join(scratchFolder(), 'out.json');
  await exportSession(session, {
    format: 'coppice',
    at: null,
    out,
    surroundings: { workspace: '', home: '', env: {} },
  });
  const store = scratchStore();
  await importFile(store, out);
  return openSession(store, session.id);
}

test('a 12 MB tool result is stored, reopened, forked and exported, and only its preview stays in memory', async () => {
  const store = scratchStore();
  const session = await newSession(store);
  const text = `${'a line of output, 32 bytes long\n'.repeat((12 * MB) / 32)}the end`;
  const run = beginRun(session);
  await run.prompt('read it', []);
  await run.reply('model', { toolCalls: [{ id: 'call', name: 'read', arguments: '{}' }] });
  await run.result({ text, callId: 'call' });
  await run.end();

  const reopened = await openSession(anotherWindow(store), session.id);
  expect(JSON.stringify(reopened.tree.log).length).toBeLessThan(1000);
  for (const copy of [reopened, await fork(store, session), await throughContainer(session)]) {
    expect((await said(copy)).at(-1) === text).toBe(true);
  }
});

test('a path of 20,000 entries overflows no stack', async () => {
  const store = scratchStore();
  const turns = Array.from({ length: 10_000 }, (_, n) =>
    lines(prompt(`p${n}`, n ? `r${n - 1}` : null), reply(`r${n}`, `p${n}`)),
  );
  writeJournal(store, lines(HEADER) + turns.join(''));
  const copy = await fork(store, await openSession(store, 'sample'));
  expect((await said(copy)).length).toBe(20_000);
});

test('an entry past the limit is refused, and the session goes on', async () => {
  const session = await newSession(scratchStore(), ['one']);
  const before = readFileSync(session.journal.path);
  await expect(ask(session, 'x'.repeat(LIMITS.lineBytes))).rejects.toThrow(
    'An entry is larger than the limit of 128 MB.',
  );
  expect(readFileSync(session.journal.path)).toEqual(before);
  await ask(session, 'two');
  expect(await said(session)).toHaveLength(4);
});

test.each([
  ['a file', LIMITS.fileBytes + 1, /larger than the limit of 4,096 MB/, 0],
  ['a line', LIMITS.fileBytes, /line is longer than the limit of 128 MB/, LIMITS.lineBytes + 16 * MB],
])('%s past the limit is refused without reading on', async (_, size, message, mostRead) => {
  const store = scratchStore();
  truncateSync(writeJournal(store, lines(HEADER)), size);
  using push = vi.spyOn(JournalIndex.prototype, 'push');
  await expect(store.open('sample')).rejects.toThrow(message);
  expect(push.mock.calls.reduce((sum, [chunk]) => sum + chunk.length, 0)).toBeLessThanOrEqual(mostRead);
});

test.runIf(import.meta.env.MODE === 'thorough')(
  'a 600 MB session opens, grows, forks, is checked, and goes through a container',
  { timeout: 900_000 },
  async () => {
    const store = scratchStore();
    const path = writeJournal(store, lines(HEADER));
    const text = 'word '.repeat(4000);
    let turns = 0;
    for (; statSync(path).size < 600 * MB; turns++) {
      appendFileSync(
        path,
        lines(prompt(`p${turns}`, turns ? `r${turns - 1}` : null), reply(`r${turns}`, `p${turns}`, text)),
      );
    }

    const session = await openSession(store, 'sample');
    await ask(session, 'one more');
    for (const copy of [session, await fork(store, session), await throughContainer(session)]) {
      expect(copy.tree.leaf?.turn.number).toBe(turns + 1);
      expect(await copy.textOf(copy.tree.node(`r${turns - 1}`))).toBe(text);
    }
    expect((await checkSessions(store, false)).damaged).toEqual([]);
  },
);
