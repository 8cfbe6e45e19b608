// The index beside a journal changes how soon a session opens, and nothing else.
import {
  appendFileSync,
  existsSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Journal } from '../../../src/store/journal';
import { encode } from '../../../src/store/line-codec';
import { tidy } from '../../../src/store/tidy';
import { isUnread } from '../../../src/tree/node';
import {
  anotherWindow,
  ask,
  entry,
  fork,
  HEADER,
  openSession,
  prompt,
  reply,
  said,
  scratchStore,
  writeJournal,
} from '../../support/sessions';

const summed = (entries) => Buffer.concat(entries.map(encode));
const chain = (length, from = 0) =>
  Array.from({ length }, (_, index) => from + index).map((at) =>
    (at % 2 ? reply : prompt)(`e${at}`, at ? `e${at - 1}` : null, `text ${at}.`),
  );
/** A file's stamp counts only once the clock has moved on from its last change. */
const settle = () => sleep(30);
const visit = (store) => store.using(HEADER.id, async () => undefined);
const usesIndex = ({ tree }) => isUnread(tree.node('e0').known);

async function indexed(entries = chain(600)) {
  const store = scratchStore();
  const path = writeJournal(store, summed([HEADER, ...entries]));
  await settle();
  await visit(store);
  return { store, path, index: store.home.index(HEADER.id) };
}

/** All that a caller can see of a journal. */
async function pictureOf(journal) {
  const { tree, header, warnings } = journal;
  const bodies = [];
  for await (const batch of journal.entries(tree.allNodes())) bodies.push(...batch);
  return JSON.stringify([
    [header, warnings, tree.log, tree.leafId, tree.importedLeaf?.id, tree.title, tree.prompts, bodies],
    [[...tree.labels], [...tree.drafts], tree.moves, tree.fileEntries],
    tree.allNodes().map((node) => [node.id, node.type, node.seq, node.parent?.id, node.turn.id]),
    tree.turns.map((turn) => [turn.id, turn.kind, turn.number, turn.parent?.id, turn.last.id, turn.size]),
  ]);
}

async function expectAsParsed(session) {
  const parsed = await Journal.open(session.id, session.journal.path);
  expect(await pictureOf(session.journal)).toBe(await pictureOf(parsed).finally(() => parsed.close()));
}

/** Sound entries of every kind, each hung from one of those before it. */
function grown(steps) {
  const entries = chain(250);
  const nodes = entries.map(({ id }) => id);
  for (const [at, [kind, back, flags]] of steps.entries()) {
    const [id, parentId] = [`s${at}`, nodes.at(-1 - back)];
    const spoken = (type, fields = {}) => {
      nodes.push(id);
      return entry(type, id, parentId, { preview: id, ...flags, ...fields, body: { text: id } });
    };
    const draft = entry('checkpoint', `${id}-c`, parentId, { replyId: id, body: { text: 'half' } });
    const changes = [{ path: 'a', before: null, after: 'unknown' }];
    const head = { type: 'note', id: parentId, parentId: 'e1', time: 2 };
    const makers = {
      prompt: () => [spoken('prompt')],
      root: () => [spoken('prompt', { parentId: null })],
      reply: () => [spoken('reply', { tools: ['read'] })],
      edit: () => [spoken('tool_result', { changes })],
      summary: () => [spoken('compaction', { firstKeptId: parentId })],
      streamed: () => [draft, spoken('reply')],
      draft: () => [draft],
      move: () => [entry('move', id, parentId, { to: parentId, reason: 'branch', ...flags })],
      label: () => [entry('label', id, parentId, { targetId: parentId, label: id })],
      revision: () => [entry('revision', id, parentId, { head })],
      withdrawal: () => [entry('withdrawal', id, parentId, { targetId: parentId, heirId: 'e2' })],
      unknown: () => [spoken('later')].filter(() => nodes.pop()),
    };
    entries.push(...Object.values(makers)[kind % 12]());
  }
  return entries;
}

test('any session, and a fork of it, is the same through its index as parsed line by line', async () => {
  const flags = fc.constantFrom({}, {}, { imported: true }, { aside: true }, { imported: true, aside: true });
  const steps = fc.array(fc.tuple(fc.nat(), fc.nat(8), flags), { maxLength: 30 });
  let withIndex = 0;
  await fc.assert(
    fc.asyncProperty(steps, fc.nat(20), async (steps, later) => {
      const entries = grown(steps);
      const { store, path, index } = await indexed(entries.slice(0, entries.length - later));
      if (existsSync(index)) withIndex++;
      appendFileSync(path, summed(entries.slice(entries.length - later)));
      await settle();
      const session = await openSession(store, HEADER.id);
      const copy = await fork(store, session);
      await expectAsParsed(copy);
      await expectAsParsed(session);
    }),
    { numRuns: 30 },
  );
  expect(withIndex).toBeGreaterThan(15);
});

test('a session goes on from its index, which catches up once enough has been added', async () => {
  const { store, path, index } = await indexed();
  const first = statSync(index).size;
  await store.using(HEADER.id, async (session) => {
    expect(usesIndex(session)).toBe(true);
    await ask(session, 'more');
    expect((await said(session)).slice(-3)).toEqual(['text 599.', 'more', 're: more']);
  });
  await visit(store);
  expect(statSync(index).size).toBe(first);

  appendFileSync(path, summed(chain(300, 600)));
  await visit(store);
  const session = await openSession(store, HEADER.id);
  expect(isUnread(session.tree.node('e899').known)).toBe(true);
  expect(statSync(index).mode & 0o777).toBe(0o600);
  await expectAsParsed(session);
});

test.each([
  [
    'a changed parent',
    (text) => text.replace('"parentId":"e7"', '"parentId":"e5"'),
    /^Line 10: it has changed/,
  ],
  ['a garbled line', (text) => text.replace('{"type":"reply"', 'X"type":"reply"'), /^Line 3: it is garbled/],
  ['a cut', (text) => text.slice(0, 5000), /it is unfinished/],
])('%s in the journal is found on opening, whatever its index says', async (_, damage, warning) => {
  const { store, path } = await indexed();
  const { atime, mtime } = statSync(path);
  writeFileSync(path, damage(readFileSync(path, 'utf8')));
  utimesSync(path, atime, mtime);
  await settle();
  await visit(store);
  const session = await openSession(store, HEADER.id);
  expect(session.warnings[0]).toMatch(warning);
  await expectAsParsed(session);
});

test.each(['before it is opened', 'while it is open', 'between two appends'])(
  'a body that changes %s is reported by every fork',
  async (when) => {
    const { store, path } = await indexed();
    const change = async () => {
      await settle();
      writeFileSync(path, readFileSync(path, 'utf8').replace('"text":"text 8."', '"text":"next 8."'));
      await settle();
    };
    if (when === 'before it is opened') await change();
    for (const isFirst of [true, false]) {
      await store.using(HEADER.id, async (session) => {
        if (when === 'between two appends') await ask(session, 'one');
        if (isFirst && when !== 'before it is opened') await change();
        if (when === 'between two appends') await ask(session, 'two');
        await expectAsParsed(await fork(store, session));
        expect(session.warnings).toEqual([expect.stringMatching(/^Line 10: it has changed/)]);
        await settle();
      });
    }
  },
);

const large = Array.from({ length: 33 }, (_, at) => reply(`large${at}`, 'e599', 'x'.repeat(1e6)));

test.each([
  ['small and closed later', [], settle],
  ['large and closed at once', large, undefined],
])('a journal that only its holder has touched is not read again: %s', async (_, more, beforeClosing) => {
  const { store, path } = await indexed([...chain(600), ...more]);
  await store.using(HEADER.id, (session) => ask(session, 'more').then(beforeClosing));
  const file = await open(path);
  const read = vi.spyOn(Object.getPrototypeOf(file), 'read');
  onTestFinished(() => (read.mockRestore(), file.close()));
  const readsStart = async () => {
    read.mockClear();
    await visit(store);
    return read.mock.calls.some(([, , , position]) => position === 0);
  };

  expect(await readsStart()).toBe(false);
  utimesSync(path, 1, 1);
  await settle();
  expect([await readsStart(), await readsStart()]).toEqual([true, false]);
});

test('an index that is garbled or cut anywhere is written afresh', async () => {
  const { store, index } = await indexed();
  const sound = readFileSync(index);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 4, max: sound.length - 1 }), fc.boolean(), async (at, isCut) => {
      if (isCut) truncateSync(index, at);
      else writeFileSync(index, sound.with(at, sound[at] ^ 1));
      await store.using(HEADER.id, async (session) => expect(usesIndex(session)).toBe(false));
      expect(readFileSync(index).equals(sound)).toBe(true);
    }),
    { numRuns: 15 },
  );
});

test('a store that takes no index still opens its sessions', async () => {
  const store = scratchStore();
  writeJournal(store, summed([HEADER, ...chain(200)]));
  writeFileSync(store.home.indexes, '');
  expect(await store.using(HEADER.id, said)).toHaveLength(200);
});

test('an index goes with its session', async () => {
  const { store, index } = await indexed();
  const bytes = readFileSync(index);
  await tidy(store.home);
  expect(existsSync(index)).toBe(true);
  await anotherWindow(store).delete(HEADER.id);
  expect(existsSync(index)).toBe(false);
  writeFileSync(index, bytes);
  await tidy(store.home);
  expect(existsSync(index)).toBe(false);
});
