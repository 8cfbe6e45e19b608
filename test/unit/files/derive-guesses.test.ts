import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../support/sessions';
import { begin, ClaudeCode, Codex, Pi } from './transcripts';

const LONG = Array.from({ length: 30 }, (_, line) => `\t<${line}>\n`).join('');
const [ONE, BOTH] = [LONG.replace('<5>', 'five'), LONG.replace('<5>', 'five').replace('<20>', 'twenty')];
const LARGE = { isLarge: true };

const changesOf = async (agent) => (await agent.derived()).flatMap(({ changes }) => changes);

describe.each([ClaudeCode, Codex, Pi])('$name', (Agent) => {
  function twoTurns(agent, between = () => undefined) {
    agent.edit('a', '<5>', 'five', LARGE);
    between();
    agent.prompt();
    agent.edit('a', '<20>', 'twenty', LARGE);
    return agent.turns();
  }

  test('what is carried from one turn to another is a guess, until a commit confirms it', async () => {
    const last = { a: [ONE, BOTH] };
    expect(await twoTurns(begin(Agent, { a: LONG }))).toEqual([{ a: [LONG, ONE, 'guess'] }, last]);
    const agent = begin(Agent, { a: LONG });
    agent.commit();
    expect(await twoTurns(agent)).toEqual([{ a: [LONG, ONE] }, last]);
  });

  test('a commit that was pulled later confirms nothing, however old it is', async () => {
    const agent = begin(Agent, { a: `${LONG}theirs\n` });
    agent.commit(-90);
    agent.byHand({ a: LONG });
    agent.commit();
    const [first] = await twoTurns(agent, () => {
      agent.git(5, 'reset', '--hard', 'HEAD~');
      agent.byHand({ a: `${ONE}theirs\n` });
    });
    expect(first.a[2]).toBe('guess');
  });

  test('a later commit confirms what was carried forwards', async () => {
    const agent = begin(Agent);
    agent.commit();
    agent.write('a', LONG);
    agent.prompt();
    agent.edit('a', '<5>', 'five', LARGE);
    agent.commit(5);
    rmSync(join(agent.root, 'a'));
    expect((await agent.turns())[1]).toEqual({ a: [LONG, ONE] });
  });

  test("after edits by hand, a turn's lines can still be taken out of the file, and only those", async () => {
    const byHand = fc.uniqueArray(fc.constantFrom(0, 2, 8, 12, 13, 17, 23, 29), { minLength: 1 });
    const property = fc.asyncProperty(byHand, fc.boolean(), async (places, isCrlf) => {
      const ends = (text) => (isCrlf ? text.replaceAll('\n', '\r\n') : text);
      const edited = (text) =>
        ends(places.reduce((sofar, at) => sofar.replace(`\t<${at}>\n`, `mine ${at}\n`.repeat(at % 3)), text));
      const agent = begin(Agent, { a: ends(LONG) });
      agent.edit('a', '<5>', 'five', LARGE);
      agent.command('npm test');
      agent.prompt();
      agent.edit('a', '<20>', 'twenty', LARGE);
      agent.byHand({ a: edited(BOTH) });
      expect(await agent.turns()).toEqual([
        { a: [edited(LONG), edited(ONE), 'guess'] },
        { a: [edited(ONE), edited(BOTH), 'guess'] },
      ]);
    });
    await fc.assert(property, { numRuns: 6, seed: 1 });
  });

  test('a change that now stands in two places, or in none, is unknown', async () => {
    for (const now of [`mine\n${ONE}${ONE}`, `mine\n${LONG}`]) {
      const agent = begin(Agent, { a: LONG });
      agent.edit('a', '<5>', 'five', LARGE);
      agent.byHand({ a: now });
      expect(await agent.turns()).toEqual([{ a: ['?', '?'] }]);
    }
  });
});

test('lines that went from the end, and that the user put back, are not put back twice', async () => {
  const agent = begin(Codex, { a: LONG });
  agent.edit('a', '\t<29>\n', '');
  agent.byHand({ a: `mine\n${LONG}` });
  expect(await agent.turns()).toEqual([{ a: ['?', '?'] }]);
});

test('a file that was only moved, and then edited by hand, can be moved back', async () => {
  const agent = begin(Codex, { a: LONG });
  agent.edit('a', '', '', { to: 'b' });
  agent.byHand({ b: ONE });
  expect(await agent.turns()).toEqual([{ a: [ONE, null, 'guess'], b: [null, ONE, 'guess'] }]);
});

test('a guess is stored once, and gives way to a fact', async () => {
  const agent = begin(Codex, { a: LONG, b: 'x\n' });
  agent.edit('a', '<5>', 'five');
  agent.byHand({ a: `${ONE}mine\n` });
  const guess = await agent.turns();
  // An unknown file has the whole session read again.
  const again = () => (agent.prompt(), agent.write('b', 'y\n'), agent.turns());
  agent.byHand({ a: `${ONE}other\n` });
  expect((await again())[0]).toEqual(guess[0]);
  agent.byHand({ a: LONG });
  agent.commit();
  agent.byHand({ a: ONE });
  expect((await again())[0]).toEqual({ a: [LONG, ONE] });
});

test("what a whole write replaced is not guessed, as it may have held the user's lines", async () => {
  const agent = begin(Pi);
  agent.write('a', 'one\n');
  agent.byHand({ a: 'one\nmine\n' });
  agent.prompt();
  agent.write('a', 'one\nmine\ntwo\n');
  expect((await agent.turns())[1]).toEqual({ a: ['?', 'one\nmine\ntwo\n'] });
});

describe("Claude Code's line ends", () => {
  test('of a file that it overwrote are unknown, and the hunks are kept', async () => {
    const agent = begin(ClaudeCode, { a: 'one\r\ntwo\r\n' });
    agent.write('a', 'one\n2\n');
    expect(await agent.turns()).toEqual([{ a: ['?', 'one\n2\n'] }]);
    expect(await changesOf(agent)).toMatchObject([
      { cause: 'the transcript does not tell its line ends', patch: expect.any(String) },
    ]);
  });

  test.each(['one\r\ntwo\r\n', 'one\ntwo\n'])(
    'come from the commit, unless git converts them: %j',
    async (text) => {
      for (const autocrlf of ['false', 'input']) {
        const agent = begin(ClaudeCode, { a: text });
        agent.commit();
        agent.git(0, 'config', 'core.autocrlf', autocrlf);
        agent.byHand({ a: text + text });
        agent.write('a', 'new\n');
        expect(await agent.turns()).toEqual([{ a: [autocrlf === 'false' ? text + text : '?', 'new\n'] }]);
      }
    },
  );

  test('of a file that is gone are a guess', async () => {
    const agent = begin(ClaudeCode, { a: 'one\r\ntwo\r\n' });
    agent.edit('a', 'two', '2');
    rmSync(join(agent.root, 'a'));
    expect(await agent.turns()).toEqual([{ a: ['one\ntwo\n', 'one\n2\n', 'guess'] }]);
  });
});

test('a file that Codex adds or moves to is new only if it was born in the call', async () => {
  const agent = begin(Codex, { old: 'mine\n', replaced: 'mine\n', gone: 'mine\n', source: 'one\n' });
  for (const path of ['new', 'old', 'replaced', 'gone']) agent.write(path, 'x\n');
  agent.edit('source', 'one', '1', { to: 'moved' });
  for (const path of ['replaced', 'gone']) rmSync(join(agent.root, path));
  agent.byHand({});
  agent.byHand({ replaced: 'x\n' });
  const unknown = ['?', 'x\n'];
  expect(await agent.turns()).toEqual([
    {
      new: [null, 'x\n'],
      old: unknown,
      replaced: unknown,
      gone: unknown,
      source: ['one\n', null],
      moved: [null, '1\n'],
    },
  ]);
  expect((await changesOf(agent)).filter(({ from }) => from)).toMatchObject([
    { path: 'moved', from: 'source' },
  ]);
});

test('asking git runs no program that the repository names, and fetches nothing', async () => {
  const source = begin(Codex, { a: LONG, '.gitattributes': 'b filter=x diff=x\n', b: LONG });
  source.commit();
  source.git(0, 'config', 'uploadpack.allowFilter', 'true');
  const agent = begin(Codex);
  agent.git(-30, 'clone', '--no-checkout', '--filter=blob:none', `file://${source.root}`, '.');
  agent.git(-30, 'read-tree', 'HEAD');
  const trace = join(scratchFolder(), 'ran');
  const named = [
    'core.fsmonitor',
    'filter.x.clean',
    'filter.x.smudge',
    'diff.x.textconv',
    'remote.origin.uploadpack',
  ];
  for (const key of named) agent.git(0, 'config', key, `touch ${trace}; false`);
  agent.git(0, 'config', 'protocol.file.allow', 'always');
  agent.byHand({ a: LONG, b: LONG });
  for (const path of ['a', 'b']) agent.edit(path, '<5>', 'five');
  agent.byHand({ a: ONE, b: ONE });
  expect(await agent.turns()).toEqual([{ a: [LONG, ONE, 'guess'], b: [LONG, ONE, 'guess'] }]);
  expect(existsSync(trace)).toBe(false);
});
