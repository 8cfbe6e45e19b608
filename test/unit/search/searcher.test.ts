// `npm run test:unit` runs these on the Node at hand, and `npm run test:sqlite` on one that has the index.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PASSAGE_LENGTH } from '../../../src/features/search/index/passages';
import { parseQuery } from '../../../src/features/search/index/query';
import { judge } from '../../../src/features/search/index/ranking';
import { findSqlite } from '../../../src/features/search/index/sqlite';
import { importFile } from '../../../src/ingest/import/import';
import { searchSession } from '../../../src/features/search/in-session';
import {
  anotherWindow,
  ask,
  entry,
  fork,
  HEADER,
  scratchFolder,
  lines,
  newSession,
  openSession,
  prompt,
  reply,
  storedSession,
  writeJournal,
} from '../../support/sessions';
import { claude, SESSION } from '../formats/agent-records';
import { newMachine } from './machine';
import { claudeWrites } from './transcripts';

const call = (id, parentId, input) =>
  entry('reply', id, parentId, {
    tools: ['Bash'],
    body: { text: '', toolCalls: [{ id: 'c', name: 'Bash', arguments: JSON.stringify(input) }] },
  });
const result = (id, parentId, text) => entry('tool_result', id, parentId, { body: { text, callId: 'c' } });

const VARIED = lines(
  HEADER,
  prompt('fox', null, 'What does the animal do?'),
  reply('r1', 'fox', 'The quick `fox`\njumps over [the lazy](https://example.test/kennel) dog.'),
  prompt('tool', 'r1', 'Run it'),
  call('r2', 'tool', { command: 'cd app\nnpm run frobnicate -- --watch', file_path: 'src\\Limit.ts' }),
  result('t2', 'r2', '\u001b[31mECONNRESET\u001b[0m in rateLimiter.takeToken: TS2345 => max_retry_count'),
  prompt('accent', 'r1', 'Un café à Łódź, s’il vous plaît. ПРИВЕТ 🎉'),
  prompt('han', 'accent', '请解释速率限制的算法。東京タワーに行きたい'),
  entry('label', 'l', 'han', { targetId: 'accent', label: 'Zeppelin' }),
  entry('title', 'n', 'han', { title: 'Menagerie' }),
);

test.each([
  ['fox jumps', 'fox'],
  ['"fox jumps over the lazy dog"', 'fox'],
  ['“quick fox”', 'fox'],
  ['"fox jum', 'fox'],
  ['"jumps fox"'],
  ['dog ANIMAL qui', 'fox'],
  ['kennel', 'fox'],
  ['dog frobnicate'],
  ['menagerie', 'fox'],
  ['zeppelin', 'accent'],
  ['"app npm run"', 'tool'],
  ['econnreset', 'tool'],
  ['limiter', 'tool'],
  ['ratelimiter', 'tool'],
  ['Limiter.take', 'tool'],
  ['token retry 2345', 'tool'],
  ['--watch', 'tool'],
  ['=>', 'tool'],
  ['file:src/limit.ts', 'tool'],
  ['file:other.ts frobnicate'],
  ['CAFE lodz plait', 'accent'],
  ['привет', 'accent'],
  ['🎉', 'accent'],
  ['限制', 'han'],
  ['算法 速率', 'han'],
  ['タワー', 'han'],
  ['制限'],
  ['fox NOT dog'],
  ['(fox* -dog) ^quick', 'fox'],
])('%j finds its turn, on any branch', async (typed, expected) => {
  const { store, turns } = newMachine();
  writeJournal(store, VARIED);
  expect(await turns(typed)).toEqual(expected ? [expected] : []);

  // The navigator then looks for the same text, to mark it.
  const { text } = parseQuery(typed);
  if (!expected || !text) return;
  const found = [];
  for await (const { node } of searchSession(await openSession(store, HEADER.id), text))
    found.push(node.turn.id);
  expect(found).toContain(expected);
});

test('any query finds just the turns that match it, and never fails', async () => {
  const unit = fc.constantFrom(
    ...'aAbB1é東京ß "*^:(-\0\u0301',
    'OR',
    'NEAR',
    'parts:',
    'ab',
    '22',
    '\ud800',
    '😀',
  );
  const texts = fc.sample(fc.string({ unit, maxLength: 14, size: 'max' }), 60);
  const { store, search, results } = newMachine();
  writeJournal(store, lines(HEADER, ...texts.map((text, index) => prompt(`p${index}`, null, text))));
  const matching = (typed) =>
    texts.flatMap((prompt, index) => {
      const passage = {
        files: '',
        source: 'coppice',
        time: 1,
        // Half a character is shown, and so found, as the replacement character.
        texts: { name: '', prompt: prompt.toWellFormed(), reply: '', call: '', output: '' },
      };
      return prompt && judge(passage, {}, parseQuery(typed)) ? `p${index}` : [];
    });
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, minLength: 1, maxLength: 4 }), async (typed) => {
      fc.pre(typed.trim() !== '');
      expect((await search(typed, 100)).map(({ turnId }) => turnId).sort()).toEqual(matching(typed).sort());
    }),
    { numRuns: 300 },
  );
  expect((await results('a')).problems).toEqual([]);
});

test('a file that a command changed is found, and named once', async () => {
  const { store, search } = newMachine();
  const changes = [{ path: 'CHANGELOG.md', before: null, after: 'a'.repeat(64) }];
  const record = entry('files', 'f', 't', { targetId: 't', origin: 'recorded', changes, body: undefined });
  const steps = [call('r', 'p', { command: 'make' }), result('t', 'r', '')];
  writeJournal(store, lines(HEADER, prompt('p', null, 'go'), ...steps, record));
  expect((await search('changelog'))[0].snippet.match(/CHANGELOG/g)).toHaveLength(1);
});

test("a fork's hits are told from its source's", async () => {
  const { store, search } = newMachine();
  const source = await newSession(store, ['alpha']);
  await fork(store, source, source.tree.leafId);
  expect((await search('alpha')).map(({ title }) => title).sort()).toEqual(['Fork: alpha', 'alpha']);
});

test('a short start of a word is found among many turns that have the other words', async () => {
  const { store, turns } = newMachine();
  const turn = (id, output) => [prompt(id, null), result(`${id}-result`, id, output)];
  const others = Array.from({ length: 150 }, (_, index) => turn(`p${index}`, 'common words')).flat();
  writeJournal(
    store,
    lines(HEADER, ...turn('oldest', 'zqx is common'), ...others, ...turn('rare', 'odd zqy')),
  );
  expect(await turns('common zq')).toEqual(['oldest']);
  expect(await turns('odd zq')).toEqual(['rare']);
  expect(await turns('"is com')).toEqual(['oldest']);
});

test('the words in the order typed come first, then prompts, replies and output', async () => {
  const { store, turns, search } = newMachine();
  writeJournal(
    store,
    lines(
      HEADER,
      ...[prompt('output', null), result('o', 'output', 'bucket of the token')],
      ...[prompt('reply', null), reply('r', 'reply', 'bucket of the token')],
      prompt('prompt', null, 'bucket of the token'),
      ...[prompt('phrase', null), result('p', 'phrase', `${'filler '.repeat(500)}a token bucket refills`)],
    ),
  );
  expect(await turns('token bucket')).toEqual(['phrase', 'prompt', 'reply', 'output']);
  expect(await search('token bucket', 1)).toMatchObject([{ snippet: '…filler a token bucket refills' }]);
});

test('a phrase is found wherever a long output is cut', async () => {
  const { store, search } = newMachine();
  const text = `${'x '.repeat(PASSAGE_LENGTH / 2 - 3)}across the cut ${'y '.repeat(PASSAGE_LENGTH)}finale`;
  writeJournal(store, lines(HEADER, prompt('p', null, 'dump everything'), result('t', 'p', text)));
  for (const typed of ['"across the cut"', 'finale dump', 'dump'])
    expect(await search(typed)).toHaveLength(1);
});

test.each([
  ['   403→refill(\n   404→  bucket) {', '404', true],
  ['Edited:\n   403\trefill(\r\n   404\t  bucket) {', '404', true],
  ['1\trefill(\n2\t  bucket) {', '2', true],
  ['403\trefill\n404\tbucket', '404', false],
  ['  2019→refill\n  4471→bucket', '4471', false],
])('in the output %j, whether %s only numbers a line is %s', async (text, number, isLineNumber) => {
  const { store, turns } = newMachine();
  writeJournal(store, lines(HEADER, prompt('p', null, 'read it'), result('t', 'p', text)));
  const found = [await turns('"refill bucket"'), await turns(number)];
  expect(found).toEqual(isLineNumber ? [['p'], []] : [[], ['p']]);
});

test('a session that is not kept is searched as it grows, and once only when kept', async () => {
  const { store, home, workspace, search } = newMachine();
  const write = (...records) => claudeWrites(home, workspace, SESSION, records);
  const path = write(claude.user('u1', null, 'alpha'), claude.reply('a1', 'u1', 'one'));
  const [hit] = await search('alpha');
  expect(hit).toMatchObject({ source: 'claude-code', workspace, path, turn: 1, title: 'alpha' });
  expect(await store.home.sessionIds()).toEqual([]);

  const [{ id }] = await importFile(store, path);
  expect(await search('alpha')).toMatchObject([{ sessionId: id, turnId: hit.turnId }]);
  write(claude.user('u2', 'a1', 'beta'));
  expect(await search('beta')).toMatchObject([{ sessionId: id, turn: 2 }]);
  expect(await search('alpha')).toHaveLength(1);

  await store.delete(id);
  expect(await search('alpha')).toEqual([]);
  await store.undelete(id);
  rmSync(path);
  expect(await search('alpha')).toMatchObject([{ sessionId: id, path: null }]);
});

test('filters narrow by agent, project and date', async () => {
  const { store, home, workspace, search } = newMachine();
  const own = await storedSession(store, ['shared word'], '/work/Hazel');
  await storedSession(store, ['shared word'], '/work/hazelnut');
  claudeWrites(home, workspace, SESSION, [claude.user('u1', null, 'shared word')]);
  const sources = async (typed) => (await search(`shared ${typed}`)).map(({ source }) => source);
  expect(await sources('agent:Claude')).toEqual(['claude-code']);
  expect(await sources('project:hazel')).toEqual(['coppice', 'coppice']);
  expect(await search('project:/work/hazel')).toMatchObject([{ sessionId: own }]);
  expect(await sources('since:2026-02 until:2026-03')).toEqual(['claude-code']);
  expect(await sources('since:1d agent:claude')).toEqual([]);
});

test("a project's whole path takes in its git worktrees", async () => {
  const { store, search } = newMachine();
  const [main, linked] = [join(scratchFolder(), 'shop'), join(scratchFolder(), 'feature')];
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { stdio: 'pipe' });
  git('init', main);
  git('-C', main, 'commit', '--allow-empty', '-m', 'Start');
  git('-C', main, 'worktree', 'add', linked);
  const sessionId = await storedSession(store, ['shared word'], linked);
  await storedSession(store, ['shared word'], `${linked}2`);
  expect(await search(`shared project:${main}`)).toMatchObject([{ sessionId }]);
});

test('a label that is taken off is not found, and two windows search at once', async () => {
  const first = newMachine();
  const second = newMachine(anotherWindow(first.store));
  const session = await newSession(first.store, ['alpha']);
  const label = (label) =>
    session.append({ type: 'label', parentId: null, targetId: session.tree.leafId, label });
  await label('zeppelin');
  const both = async (typed) =>
    (await Promise.all([first.search(typed), second.search(typed)])).map((it) => it.length);
  expect(await both('zeppelin')).toEqual([1, 1]);
  await label(null);
  await ask(session, 'beta');
  expect([await both('zeppelin'), await both('beta')]).toEqual([
    [0, 0],
    [1, 1],
  ]);
});

test('a session that cannot be read is named, and hides no other', async () => {
  const { store, results } = newMachine();
  await storedSession(store, ['alpha']);
  writeJournal(store, lines({ ...HEADER, version: 99 }));
  const { hits, problems } = await results('alpha');
  expect(hits).toHaveLength(1);
  expect(problems).toEqual([expect.stringMatching(/Session sample .*version 99/)]);
});

describe.runIf(process.env.MODE === 'sqlite' || findSqlite())('the index', () => {
  async function indexed() {
    const { store, search, searcher } = newMachine();
    await storedSession(store, ['alpha', 'beta']);
    await search('alpha');
    searcher.close();
    const [name] = readdirSync(store.home.search).filter((name) => name.endsWith('.sqlite'));
    return { store, file: join(store.home.search, name) };
  }

  test('is private', async () => {
    expect(statSync((await indexed()).file).mode & 0o077).toBe(0);
  });

  test.each([
    ['removed', (file) => rmSync(file)],
    ['no database', (file) => writeFileSync(file, 'garbage '.repeat(999))],
    ['cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 9000))],
    ['garbled inside', (file) => writeFileSync(file, readFileSync(file).fill(7, 5 * 4096))],
  ])('is built afresh when it is %s', async (_, harm) => {
    const { store, file } = await indexed();
    harm(file);
    expect(await newMachine(store).results('alpha')).toMatchObject({ hits: [{ turn: 1 }], problems: [] });
    expect(existsSync(file)).toBe(true);
  });

  test('replaces that of an earlier version', async () => {
    const { store, file } = await indexed();
    const earlier = join(store.home.search, 'index-1.sqlite');
    renameSync(file, earlier);
    expect((await newMachine(store).results('alpha')).hits).toHaveLength(1);
    expect([earlier, file].map(existsSync)).toEqual([false, true]);
  });

  test('is read while another window is writing it', async () => {
    const { store, file } = await indexed();
    const writer = findSqlite()(file);
    writer.exec('BEGIN IMMEDIATE');
    const { ino } = statSync(file);
    expect(await newMachine(store).results('alpha')).toMatchObject({ hits: [{ turn: 1 }], problems: [] });
    expect(statSync(file).ino).toBe(ino);
    writer.close();
  });

  test('is done without, where it cannot be written', async () => {
    const { store, file } = await indexed();
    rmSync(file);
    mkdirSync(file);
    const { hits, problems } = await newMachine(store).results('beta');
    expect(hits).toMatchObject([{ turn: 2 }]);
    expect(problems).toEqual([expect.stringContaining('index cannot be kept')]);
  });
});
