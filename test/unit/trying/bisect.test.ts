import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Bisection, candidatesOn } from '../../../src/features/bisect/bisection';
import { SessionTree } from '../../../src/tree/tree';
import { entry, scratchFolder } from '../../support/sessions';
import { create, shell } from '../files/project';
import { story } from '../files/story';
import { ClaudeCode } from '../files/transcripts';
import { copiesOf, raceProject } from './race';

/** Turn N leaves the file as `contents[N - 1]`. */
function treeOf(contents: string[]) {
  const tree = new SessionTree();
  for (const [index, after] of contents.entries()) {
    const changes = [{ path: 'a', before: contents[index - 1] ?? null, after }];
    tree.add(entry('prompt', `p${index}`, tree.leafId));
    tree.add(entry('tool_result', `r${index}`, tree.leafId, { changes }));
  }
  return tree;
}

test('the first failing turn is found within log2(n) + 3 runs, or lies in the range that is named', () => {
  const kind = fc.constantFrom('known', 'known', 'known', 'unknown', 'skipped');
  const kinds = fc.oneof(
    fc.array(kind, { minLength: 1 }),
    fc.integer({ min: 1, max: 300 }).map((n) => Array(n).fill('known')),
  );
  fc.assert(
    fc.property(kinds, fc.nat(), (turns, pick) => {
      const broken = pick % (turns.length + 2);
      const tree = treeOf(turns.map((it, index) => (it === 'unknown' ? it : `content ${index}`)));
      const bisection = new Bisection(candidatesOn(tree, tree.leafId));
      const numberOf = ({ node }) => node?.turn.number ?? 0;
      let runs = 0;
      for (let next = bisection.next(); next; next = bisection.next()) {
        const [number, kind = 'known'] = [numberOf(next), turns[numberOf(next) - 1]];
        next.verdict = kind !== 'known' ? kind : number >= broken ? 'failed' : 'passed';
        if (kind !== 'unknown') runs++;
      }

      const isTestable = (number) => (turns[number - 1] ?? 'known') === 'known';
      const { finding } = bisection;
      if (broken === 0) expect(finding).toMatchObject({ type: 'always fails', untested: [] });
      else if (finding.type === 'passes') expect(turns.slice(broken - 1)).not.toContain('known');
      else {
        const suspects = finding.suspects.map(numberOf);
        expect(suspects).toContain(broken);
        expect(suspects.slice(0, -1).filter(isTestable)).toEqual([]);
      }
      if (turns.every((it) => it === 'known')) expect(runs).toBeLessThanOrEqual(Math.log2(turns.length) + 3);
    }),
  );
});

async function sixTurns() {
  const it = await raceProject({ 'a.txt': 'fine\n' });
  const ids = [];
  for (const command of [
    'echo 1 > n',
    'echo 2 > n',
    'true',
    'echo 4 > n; echo broken > a.txt',
    'echo 5 > n',
    'echo 6 > n',
  ])
    ids.push(await it.turn(shell(command)));
  return { ...it, ids, bisect: (check, recipe = {}) => it.finish({ type: 'bisect', check, recipe }) };
}

test('bisect names the turn that broke it, in a copy, and offers the way back', async () => {
  const { window, ids, bisect, disk, verdict } = await sixTurns();
  const before = [disk(), window.session.tree.leafId];
  const { message, offers } = await bisect('test -f ready && grep -q fine a.txt', { setUp: 'touch ready' });
  expect(message).toBe('The check first fails at turn 4, “change it”. That took 4 runs.');
  expect(window.session.tree.turns.map(verdict)).toEqual([
    undefined,
    'passed',
    undefined,
    'failed',
    undefined,
    'failed',
  ]);
  expect([disk(), window.session.tree.leafId, copiesOf(window.store)]).toEqual([...before, []]);

  expect(offers[1].command).toEqual({ type: 'revert', turn: ids[3] });
  const [confirm] = (await window.run(offers[2].command)).offers;
  await window.run(confirm.command);
  expect(window.session.tree.leaf.turn.id).toBe(ids[2]);
});

test('on another branch, the way back is a branch', async () => {
  const { window, ids, finish } = await sixTurns();
  await window.run({ type: 'branch', turn: '1' });
  const { offers } = await finish({ type: 'bisect', check: 'grep -q fine a.txt', turn: ids[5] });
  expect(offers.map(({ title }) => title)).toEqual(['Show its changes', 'Branch from before this']);
  await window.run(offers[1].command);
  expect(window.session.tree.leaf.turn.id).toBe(ids[2]);
});

test('where no one turn can be named, it says why, and which are left', async () => {
  const { bisect } = await sixTurns();
  expect((await bisect('true')).message).toContain('passes at the end of this path');
  expect((await bisect('echo no such script; false')).message).toContain(
    'fails at the start already, before any turn. Exit code 1. It ended on “no such script”.',
  );
  expect((await bisect('exit 125')).message).toContain('No turn could be checked');
  expect((await bisect('grep -q 4 n && exit 125; grep -q fine a.txt')).message).toContain(
    'one of turns 4 to 5. It was skipped at turn 4.',
  );
});

test('another agent’s session is bisected from its transcript, and what commands did is in doubt', async () => {
  const { window, root, finish, disk } = await raceProject({ 'a.txt': 'fine\n' });
  const agent = new ClaudeCode(root, window.store);
  for (const [from, to] of [
    ['fine', 'fine 1'],
    ['fine', 'broken'],
    ['1', '3'],
  ]) {
    agent.prompt(`make it ${to}`);
    agent.edit('a.txt', from, to);
    agent.command('npm test');
    agent.reply();
  }
  await window.run({ type: 'resume', target: await agent.import() });
  const { message } = await finish({ type: 'bisect', check: 'grep -q fine a.txt' });
  expect(message).toMatch(
    /first fails at turn 2, “make it broken”.* What commands changed on this path was not recorded/,
  );
  expect(disk()).toEqual({ 'a.txt': 'broken 3\n' });
});

test('Stop ends a bisect, and its copy goes', async () => {
  const { window, turn, begin } = await raceProject();
  await turn(create('a', 'a'));
  const began = join(scratchFolder(), 'began');
  const { background } = await begin({ type: 'bisect', check: `touch ${began}; sleep 600` });
  await vi.waitFor(() => expect(existsSync(began)).toBe(true), 30_000);
  await window.run({ type: 'stop', run: background.runs[0].id });
  expect([(await background.finished).message, copiesOf(window.store)]).toEqual(['Stopped.', []]);
});

test('a path that changed no file has nothing to bisect', async () => {
  const { window } = await raceProject();
  await window.ask('hello');
  expect((await window.run({ type: 'bisect', check: 'true' })).message).toContain('nothing to bisect');
});

const SUITE = 'for t in tests/*; do sh $t || exit 1; done';
const CASE = 'echo "grep -q fine a"';

/** The commands that begin with `you:` are run between the turns. */
async function bisected(steps: string[], check: string, files = {}) {
  const it = await story({ a: 'fine\n', 'tests/old': 'true\n', ...files });
  for (const step of steps) await (step.startsWith('you:') ? it.you(step.slice(4)) : it.turn(step));
  return JSON.parse((await it.run('bisect', '--check', check, '--json')).stdout);
}

test.each([
  ['in a new file', `${CASE} > tests/new`, SUITE, 'tests/new from turn 4'],
  ['in an old file, with other work', `${CASE} >> tests/old; echo 4 > n`, SUITE, 'tests/old from turn 4'],
  ['by hand', `you: ${CASE} > tests/new`, SUITE, 'tests/new from a change made since turn 3'],
  ['by hand, and named', `you: ${CASE} > probe`, 'sh probe', 'probe from a change made since turn 3'],
])('a test that was written later, %s, finds the turn that broke it', async (_, writing, check, carried) => {
  const found = await bisected(['echo 1 > n', 'echo broken > a', 'echo 3 > n', writing], check);
  expect(found).toMatchObject({ number: 2, message: expect.stringContaining(carried) });
});

test.each([
  ['a test that never passed', ['echo 1 > n', 'echo false > tests/new']],
  ['a test and the fault', ['echo 1 > n', `${CASE} > tests/new; echo broken > a`]],
  [
    'the fault, and a test that an earlier turn would fail',
    [`echo other > a; echo "grep -q other a" > tests/old`, `echo broken > a; ${CASE} > tests/old`],
  ],
])('a turn that wrote %s is the one that is named', async (_, steps) => {
  expect((await bisected([...steps, 'echo 3 > n'], SUITE)).number).toBe(2);
});

test('what one check has built is not there for the next', async () => {
  const steps = ['echo 1 > n', 'echo fault > src/b', 'echo 3 > n'];
  const check = 'mkdir -p dist; cp src/* dist; ! grep -r fault dist';
  expect((await bisected(steps, check, { '.gitignore': 'dist\n', 'src/a': 'a\n' })).number).toBe(2);
});

test('a session in a subfolder says that the rest of the repository stood as it does now', async () => {
  const it = await story({ 'app/a': 'a\n', lib: 'fine\n' }, { folder: 'app' });
  await it.turn('echo 1 > n; echo broken > ../lib');
  const { stdout } = await it.run('bisect', '--check', 'grep -q fine ../lib');
  expect(stdout).toContain('the rest of the repository was not recorded');
});
