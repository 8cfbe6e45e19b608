import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasGitWrite } from '../../../src/formats/edits/git-commands';
import { updateFiles } from '../../../src/ingest/update-files';
import { lines, openSession, scratchFolder } from '../../support/sessions';
import { SESSION } from '../formats/agent-records';
import { put } from './project';
import { begin, ClaudeCode, derivedIn, turnsOf } from './transcripts';

const LONG = Array.from({ length: 20 }, (_, line) => `<${line}>\n`).join('');

function inRepository(files) {
  const agent = begin(ClaudeCode, files);
  agent.commit();
  return agent;
}

const completeIn = async (agent) => (await agent.derived()).filter(({ isComplete }) => isComplete);

describe.each([true, false])('with the marks of last lines: %s', (hasMarks) => {
  test('created, changed and deleted files are exact, with their tabs and line ends', async () => {
    const agent = inRepository({ crlf: 'a\r\n\tb\r\n', bare: 'a\nb', gone: '-- x\r\n\ty', empty: '' });
    agent.shell("sed -i s/b/B/ crlf bare; rm gone; printf 'n\\n\\tw' > new; echo e > empty", { hasMarks });
    expect(await agent.turns()).toEqual([
      {
        crlf: ['a\r\n\tb\r\n', 'a\r\n\tB\r\n'],
        bare: ['a\nb', 'a\nB'],
        gone: ['-- x\r\n\ty', null],
        new: [null, 'n\n\tw'],
        empty: ['', 'e\n'],
      },
    ]);
    expect(await completeIn(agent)).toHaveLength(1);
  });

  test('whatever commands and the user do, all that passes for a fact was on disk', async () => {
    const COMMANDS = [
      'echo N >> F',
      'printf N >> F',
      'echo >> F',
      'echo N > F',
      "printf 'N\\r\\nx' > F",
      "touch F; sed -i '1s/^/N/' F",
      "touch F; sed -i '$d' F",
      'rm -f F',
      'touch F; mv F c || true',
    ];
    const step = fc.tuple(fc.constantFrom(...COMMANDS), fc.constantFrom('a', 'b', 'c'), fc.nat(4));
    let facts = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), async (steps) => {
      const agent = inRepository({ a: LONG, b: 'one\r\ntwo' });
      const disk = () => Object.fromEntries(['a', 'b', 'c'].map((path) => [path, agent.text(path)]));
      const truths = [];
      for (const [index, [command, path, luck]] of steps.entries()) {
        const before = disk();
        agent.shell(command.replaceAll('F', path).replace('N', `n${index}`), {
          hasMarks: hasMarks && luck > 0,
        });
        truths.push([before, disk()]);
        if (luck === 1 && agent.text('a')) agent.byHand({ a: `mine ${index}\n${agent.text('a')}` });
        agent.prompt();
      }
      const turns = await agent.turns();
      for (const [index, [before, after]] of truths.entries()) {
        const changed = Object.keys(before).filter((path) => before[path] !== after[path]);
        expect(Object.keys(turns[index])).toEqual(changed);
        for (const path of changed.filter((it) => turns[index][it][2] !== 'guess')) {
          expect(turns[index][path]).toEqual([before, after].map((it) => expect.toBeOneOf([it[path], '?'])));
          if (!turns[index][path].includes('?')) facts++;
        }
      }
    });
    await fc.assert(property, {
      numRuns: 12,
      seed: 1,
    });
    expect(facts).toBeGreaterThan(10);
  });
});

test('a last line end that nothing tells is not made up', async () => {
  const agent = inRepository({});
  agent.byHand({ gone: 'a\nb', kept: 'a\nb' });
  agent.shell('rm gone; echo c >> kept', { hasMarks: false });
  expect(await agent.turns()).toEqual([{ gone: ['?', null], kept: ['a\nb\n', 'a\nbc\n', 'guess'] }]);
  expect((await agent.derived()).flatMap(({ changes }) => changes)).toContainEqual(
    expect.objectContaining({
      cause: 'the transcript does not tell its line ends',
      patch: expect.any(String),
    }),
  );
});

test('a link is never taken for a file, nor bytes that are no UTF-8 for text', async () => {
  const agent = inRepository({ a: 'one\n', latin: Buffer.from([0xe9, 10]) });
  agent.shell('ln -s a link');
  agent.prompt();
  agent.shell('rm link latin');
  expect((await agent.turns())[1]).toEqual({ link: ['?', null], latin: ['?', null] });
});

test('files that are only named are unknown, and the list is complete up to its limit', async () => {
  const agent = inRepository({ old: '\0', changed: '\0' });
  agent.shell("rm old; printf '\\0\\377' | tee new >> changed");
  expect(await agent.turns()).toEqual([{ old: ['?', null], new: [null, '?'], changed: ['?', '?'] }]);
  agent.shell('true');
  expect(await completeIn(agent)).toHaveLength(2);
  agent.shell('touch $(seq 201)');
  for (const flag of ['unavailable', 'skipped', 'shared']) agent.shell('true', { told: { [flag]: true } });
  agent.command('make');
  expect(await completeIn(agent)).toHaveLength(2);
});

test('what another command may have done is marked', async () => {
  const agent = inRepository({ a: LONG });
  agent.shell('echo x >> a', { told: { shared: true } });
  expect((await agent.derived()).at(-1)).toMatchObject({ isShared: true, changes: [{ path: 'a' }] });
});

test('a command that names all its files is no gap for the others, unless git ignores them', async () => {
  const agent = inRepository({ '.gitignore': 'ignored\n' });
  for (const path of ['seen', 'ignored']) agent.write(path, LONG);
  const seen = ({ ignored, ...files }) => (void ignored, files);
  agent.shell('echo x > other; echo more >> ignored', { seen });
  for (const path of ['seen', 'ignored']) agent.edit(path, '<1>', 'one', { isLarge: true });
  agent.byHand({ seen: '', ignored: '' });
  const [turn] = await agent.turns();
  expect(turn.seen).toEqual([null, LONG.replace('<1>', 'one')]);
  expect(turn.ignored[2]).toBe('guess');
});

test('a move names its source and keeps the executable bit, and an ignored file that is moved is not new', async () => {
  const agent = begin(ClaudeCode, { '.gitignore': '.env\n', '.env': 'secret\n', run: LONG });
  agent.git(-60, 'init');
  agent.shell('chmod +x run', { told: { skipped: true } });
  agent.commit();
  const seen = (files) => Object.fromEntries(Object.entries(files).filter(([path]) => path !== '.env'));
  agent.shell('mv run go; mv .env shown', { seen, hasMarks: false });
  expect(await agent.turns()).toEqual([{ run: [LONG, null], go: [null, LONG], shown: ['?', 'secret\n'] }]);
  expect((await agent.derived()).at(-1).changes).toMatchObject([
    { path: 'run', modes: { before: 'executable' } },
    { path: 'go', from: 'run' },
    { path: 'shown' },
  ]);
});

test('hunks of a file that git converts are no proof of its bytes', async () => {
  const files = { a: LONG.replaceAll('\n', '\r\n'), gone: 'x\r\n', up: 'low\n' };
  const agent = inRepository({ ...files, '.gitattributes': '* text=auto\nup filter=upper\n' });
  const seen = (all) =>
    Object.fromEntries(Object.entries(all).map(([path, text]) => [path, text.replaceAll('\r', '')]));
  agent.shell('sed -i s/9/x/ a; rm gone up', { seen });
  expect(await agent.turns()).toEqual([
    { a: [files.a, agent.text('a'), 'guess'], gone: ['?', null], up: ['?', null] },
  ]);
});

describe("what git brings in is not the turn's", () => {
  function withBranch() {
    const agent = inRepository({ a: LONG });
    agent.git(-50, 'checkout', '-b', 'theirs');
    agent.byHand({ a: `${LONG}theirs\n`, b: 'theirs\n' });
    agent.commit(-40);
    agent.git(-30, 'checkout', '-');
    return agent;
  }

  test('where the command says so, or a script moved the branch', async () => {
    const script = join(scratchFolder(), 'update');
    writeFileSync(script, 'git merge theirs');
    for (const command of ['git merge theirs && echo x >> a', `sh ${script}`]) {
      const agent = withBranch();
      agent.shell(command);
      agent.prompt();
      agent.shell("sed -i 's/<1>/one/' a");
      const merged = agent.text('a').replace('one', '<1>');
      expect(await agent.turns()).toEqual([{}, { a: [merged, agent.text('a')] }]);
      expect(await completeIn(agent)).toHaveLength(1);
      // Nor when git can no longer be asked.
      agent.shell('true');
      expect((await agent.turns({}))[0]).toEqual({});
    }
  });

  test.each([
    'git pull',
    'cd x && git -C "a b" -c x=y --no-pager stash pop',
    'git checkout -b mine origin/main',
    'git checkout -- a',
    'git worktree add .claude/worktrees/x',
    "sh -c 'git switch main'",
    "python3 - <<'E'\nrun(['git', 'rebase', 'main'])\nE",
    "cat <<'E' | sh\ngit clone x\nE",
    'cat > a <<E\n$(git pull)\nE',
    "cat > a <<'E'\ntext\nE\ngit reset --hard",
    'gh pr checkout 1',
  ])('%j has git write', (command) => expect(hasGitWrite(command)).toBe(true));

  test.each([
    'git mv a b && git commit -am "merge the two"',
    'git checkout -b mine && echo x > a',
    'git stash list; git merge-base a b; git restore --staged a',
    "cat > README <<'E'\nRun git clone first.\nE",
  ])('%j does not', (command) => expect(hasGitWrite(command)).toBe(false));
});

test("a subagent's command counts where its line has the result, and is never all of the call", async () => {
  const agent = inRepository({ a: LONG });
  const helper = Object.assign(new ClaudeCode(agent.root), { more: { isSidechain: true, agentId: 'a1' } });
  agent.call('Task', { prompt: 'help' }, () => {
    helper.prompt('help');
    helper.shell('echo x >> a');
    put(join(dirname(agent.file), SESSION, 'subagents'), { 'agent-a1.jsonl': lines(...helper.records) });
    return { agentId: 'a1' };
  });
  expect(await agent.turns()).toEqual([{ a: [LONG, `${LONG}x\n`] }]);
  expect(await completeIn(agent)).toEqual([]);
});

test('a session that was derived before commands were read gains their edits, once', async () => {
  const agent = inRepository({ a: LONG });
  agent.shell('echo x >> a');
  for (const path of ['b', 'c']) {
    agent.prompt();
    agent.write(path, 'one\n');
  }
  const byTools = (await agent.derived()).slice(-2);
  const journal = agent.store.home.journal(await agent.import());
  const isOld = (line) => !line.includes('"derived"') || byTools.some(({ id }) => line.includes(id));
  const old = new ClaudeCode(agent.root);
  const id = await agent.import();
  put('/', {
    [old.store.home.journal(id)]: readFileSync(journal, 'utf8').split('\n').filter(isOld).join('\n'),
  });
  rmSync(agent.file);

  const session = await openSession(old.store, id);
  expect(derivedIn(session)).toHaveLength(2);
  const update = () => updateFiles(old.store, session, { ownFolder: old.root, onlyNew: true });
  await update();
  const [first] = await turnsOf({
    tree: session.tree,
    blob: (hash) => session.blobs.find(hash).then((it) => it ?? ''),
  });
  expect(first).toEqual({ a: [LONG, `${LONG}x\n`] });
  const updated = readFileSync(old.store.home.journal(id));
  await update();
  expect(readFileSync(old.store.home.journal(id))).toEqual(updated);
});
