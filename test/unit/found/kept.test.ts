// Kept files and compressed journals, when their sources change or they are damaged.
import { hash, randomBytes } from 'node:crypto';
import {
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { checkSessions } from '../../../src/features/doctor/doctor';
import { shrink } from '../../../src/features/doctor/shrink';
import { importFile } from '../../../src/ingest/import/import';
import { openSession, withKnownSession } from '../../../src/ingest/open';
import { contentIn, DAMAGE_MARK } from '../../../src/store/packed';
import { said, scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { claude } from '../formats/agent-records';
import { jsonLines, writeFixture } from '../formats/fixtures';
import { say } from '../join/terminal';
import { machine } from './machine';

const TWO_TURNS = ['one', 'ok', 'two', 're: two'];

const inSession = async (it, work) => withKnownSession(it.store, (await it.list())[0], work);

async function keptFile({ store }) {
  const [{ path }] = await store.home.keptFolders();
  return join(
    path,
    readdirSync(path).find((name) => name.endsWith('.jsonl')),
  );
}

test('a copy that is behind its journal takes nothing back when the source is deleted', async () => {
  const it = machine();
  const path = it.add('claude-code', 'one');
  await it.sync();
  say('claude-code', path, 'two');
  await importFile(it.store, path);
  rmSync(path);
  await it.sync();
  expect(await inSession(it, said)).toEqual(TWO_TURNS);
});

test.each([
  ['grows after its parent’s last line', [1, 3]],
  ['is cut short', [3, 1]],
])('every step is kept of a subagent whose file %s', async (_, lengths) => {
  const it = machine();
  const path = it.add('claude-code', 'one');
  it.append(
    path,
    claude.reply('c', 'a', claude.call('t', 'Agent', { prompt: 'look' })),
    claude.result('r', 'c', 't', { toolUseResult: { agentId: 'x' } }),
  );
  const side = join(path.replace(/\.jsonl$/, ''), 'subagents/agent-x.jsonl');
  for (const length of lengths) {
    writeFixture(
      jsonLines(...Array.from({ length }, (_, n) => claude.reply(`s${n}`, null, `step ${n}`))),
      side,
    );
    await it.sync();
  }
  for (const file of [path, side]) rmSync(file);
  const [{ body }] = await inSession(it, (session) => session.read([session.tree.leaf]));
  expect(body.subagent.map(({ text }) => text)).toEqual(['step 0', 'step 1', 'step 2']);
});

describe.each([
  ['among many', inSession],
  [
    'by its id',
    async (it, work) => {
      const session = await openSession(it.store, it.surroundings, (await it.list())[0].id);
      return work(session).finally(() => it.store.close(session));
    },
  ],
])('opened %s before the next sync, a kept session', (_, opened) => {
  async function keptWithSubagent() {
    const it = machine();
    const path = it.add('claude-code', 'one');
    const { size } = statSync(path);
    it.append(
      path,
      claude.reply('c', 'a', claude.call('t', 'Agent', { prompt: 'look' })),
      claude.result('r', 'c', 't', { toolUseResult: { agentId: 'x' } }),
    );
    const side = join(path.replace(/\.jsonl$/, ''), 'subagents/agent-x.jsonl');
    writeFixture(jsonLines(claude.reply('s', null, 'a step')), side);
    await it.sync();
    const steps = async (session) =>
      (await session.read(session.tree.allNodes())).flatMap(({ body }) => body.subagent ?? []);
    return { it, path, size, side, steps };
  }

  test.each([
    ['its log is cut short', ({ path, size }) => truncateSync(path, size)],
    ['a subagent’s file is emptied', ({ side }) => truncateSync(side, 0)],
    ['a subagent’s file is cleared away', ({ side }) => rmSync(side)],
  ])('has all that it had when %s', async (_, lose) => {
    const { it, steps, ...files } = await keptWithSubagent();
    lose(files);
    expect(await opened(it, steps)).toMatchObject([{ text: 'a step' }]);
  });

  test('gets no journal when its log has only grown', async () => {
    const { it, path, steps } = await keptWithSubagent();
    say('claude-code', path, 'two');
    expect([await opened(it, steps), await it.store.home.sessionIds()]).toMatchObject([[{}], []]);
  });
});

test('a kept fork is listed as one, as it is once it has a journal', async () => {
  const it = machine();
  const forkedFrom = { sessionId: crypto.randomUUID() };
  const records = [claude.user('u', null, 'one', { forkedFrom }), claude.reply('a', 'u', 'ok')];
  const path = writeFixture(
    jsonLines(...records),
    join(it.home, `.claude/projects/p/${crypto.randomUUID()}.jsonl`),
  );
  await it.sync();
  const cli = await openShell({ COPPICE_HOME: it.store.home.root });
  const listed = async () => (await cli.json('list')).map((row) => [row.spawnDepth, row.forkedFrom]);
  const kept = await listed();
  await importFile(it.store, path);
  expect(kept).toEqual([[1, expect.anything()]]);
  expect(await listed()).toEqual(kept);
});

test('a frame that a kill has torn reads as far as it goes, and the next sync makes it whole', async () => {
  const it = machine();
  const path = it.add('claude-code', 'one');
  await it.sync();
  say('claude-code', path, randomBytes(20_000).toString('hex'));
  await it.sync();
  const [copy, source] = [await keptFile(it), readFileSync(path)];
  truncateSync(copy, 8192);
  const left = (await buffer(contentIn(copy))).subarray(0, -DAMAGE_MARK.length);
  expect([left.length > 8192, left.equals(source.subarray(0, left.length))]).toEqual([true, true]);
  expect(await it.sync()).toMatchObject({ failed: 0, updated: 1 });
  expect((await buffer(contentIn(copy))).equals(source)).toBe(true);
});

test('a repair copies a damaged kept file again', async () => {
  const it = machine();
  const path = it.add('claude-code', 'one');
  await it.sync();
  const copy = await keptFile(it);
  const [bytes, { atime, mtimeMs }] = [readFileSync(copy), statSync(copy)];
  writeFileSync(copy, bytes.fill(7, 80, 84));
  utimesSync(copy, atime, mtimeMs / 1000);
  expect((await checkSessions(it.store, true, it)).damaged).toMatchObject([{ repaired: true }]);
  rmSync(path);
  expect(await inSession(it, said)).toEqual(['one', 'ok']);
});

test('the only copy of a session, cut short, opens with what is left and says so', async () => {
  const it = machine();
  const path = it.add('claude-code', 'one');
  say('claude-code', path, 'two');
  say('claude-code', path, crypto.randomUUID());
  await it.sync();
  rmSync(path);
  const copy = await keptFile(it);
  truncateSync(copy, statSync(copy).size - 10);
  expect((await inSession(it, said)).slice(0, 4)).toEqual(TWO_TURNS);
  expect(await inSession(it, ({ warnings }) => warnings)).not.toEqual([]);
  expect((await checkSessions(it.store, true, it)).damaged).toMatchObject([{ repaired: true }]);
  expect((await inSession(it, said)).slice(0, 4)).toEqual(TWO_TURNS);
  expect((await checkSessions(it.store, false, it)).damaged).toEqual([]);
});

describe('the only copy, with a byte overwritten', () => {
  const PROMPTS = Array.from({ length: 40 }, (_, index) => hash('sha512', `${index}`).repeat(3));

  async function onlyCopy() {
    const it = machine();
    const path = it.add('pi', 'one');
    for (const prompt of PROMPTS) say('pi', path, prompt, { reply: hash('sha512', prompt) });
    await it.sync();
    rmSync(path);
    const [copy, [{ id }]] = [await keptFile(it), await it.list()];
    const bytes = readFileSync(copy);
    const hit = (at) => writeFileSync(copy, bytes.with(at, bytes[at] ^ 0x55));
    const cli = await openShell({ COPPICE_HOME: it.store.home.root });
    return { ...it, id, copy, hit, cli, size: bytes.length, whole: await inSession(it, said) };
  }

  test('has the turns before that byte, and says that it is damaged', async () => {
    const it = await onlyCopy();
    for (let at = Math.floor(it.size * 0.7); at < it.size - 8; at += 53) {
      it.hit(at);
      const [texts, warnings] = await inSession(it, async (session) => [
        (await session.read(session.tree.allNodes())).map(({ body }) => body.text),
        session.warnings,
      ]);
      expect(texts.slice(0, 30)).toEqual(it.whole.slice(0, 30));
      expect(warnings.join()).toContain('damaged');
    }
    expect((await it.cli.run('fork', it.id)).stderr).toContain('is damaged');
  });

  test('adds nothing to a journal, and a repair puts it aside', async () => {
    const it = await onlyCopy();
    await importFile(it.store, it.copy);
    const journal = readFileSync(it.store.home.journal(it.id));
    for (let at = Math.floor(it.size / 2); at < it.size - 8; at += 211) {
      it.hit(at);
      expect((await it.sync()).failures).toMatchObject([{ message: expect.stringContaining('damaged') }]);
    }
    const damaged = readFileSync(it.copy);
    expect((await checkSessions(it.store, true, it)).damaged).toMatchObject([{ repaired: true }]);
    expect((await it.sync()).failures).toEqual([]);
    expect(readFileSync(it.store.home.journal(it.id))).toEqual(journal);
    expect((await it.store.home.damagedFiles(it.id)).map((path) => readFileSync(path))).toEqual([damaged]);
  });

  test('at its start is named by the list, and can be deleted', async () => {
    const it = await onlyCopy();
    it.hit(3);
    expect((await it.cli.run('list')).stderr).toContain(`${it.id} cannot be read`);
    expect((await checkSessions(it.store, true, it)).damaged).toMatchObject([{ isRepairable: false }]);
    await it.cli.json('delete', it.id, '--forever');
    expect([await it.store.home.keptFolders(), await it.store.home.trashedFiles()]).toEqual([[], []]);
  });
});

test('a compressed journal that is cut short opens, and its backup makes it whole', async () => {
  const it = machine();
  const path = it.add('pi', 'one');
  say('pi', path, 'two');
  const [{ id }] = await importFile(it.store, path);
  rmSync(path);
  await shrink(it.store);
  const journal = it.store.home.journal(id);
  const backup = writeFixture(readFileSync(journal), join(scratchFolder(), `sessions/${id}.jsonl`));
  truncateSync(journal, statSync(journal).size - 40);
  const damaged = readFileSync(journal);
  expect((await inSession(it, said)).slice(0, 2)).toEqual(['one', 'ok']);

  await importFile(it.store, backup);
  expect(await inSession(it, said)).toEqual(TWO_TURNS);
  expect((await it.store.home.damagedFiles(id)).map((it) => readFileSync(it))).toContainEqual(damaged);
  expect((await checkSessions(it.store, true)).damaged).toMatchObject([{ repaired: true }]);
});
