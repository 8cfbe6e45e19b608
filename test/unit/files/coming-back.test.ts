// Git takes a turn's work out of the folder and puts it back. A restore still gives the disk as it was at each turn.
import { expect, test } from 'vitest';
import { git, project, shell, snapshot } from './project';
import { numbered, story } from './story';

const COMMIT = 'git add -A && git commit -qm work';
const FIRST = 'sed -i "1c one" a; echo new > added; rm removed';
const AWAY_AND_BACK = [
  ['a stash', 'git stash -qu', `${COMMIT} && git stash pop -q`],
  [
    'a merge',
    `git checkout -qb f && ${COMMIT} && git checkout -q main`,
    `${COMMIT} && git merge -q --no-edit f`,
  ],
];

async function day() {
  const it = await story({ a: numbered(12), removed: 'old\n' });
  const disks = [it.disk()];
  return {
    ...it,
    turn: async (command: string) => void (await it.turn(command), disks.push(it.disk())),
    async visit(...turns: number[]) {
      for (const turn of turns) {
        await it.json('restore', '--at', String(turn));
        expect(it.disk(), `at turn ${turn}`).toEqual(disks[turn]);
      }
    },
  };
}

test.each(AWAY_AND_BACK)('turns that came back by %s', async (_, leave, comeBack) => {
  const it = await day();
  await it.turn(FIRST);
  await it.turn('sed -i "1c two" a');
  it.you(leave);
  await it.turn('sed -i "5c three" a');
  it.you(comeBack);
  await it.turn('touch four');
  await it.turn('sed -i "9c five" a');
  await it.visit(1, 0, 5, 3, 4, 0, 2, 5);
});

test('turns that came back by a checkout after a restore', async () => {
  const it = await day();
  await it.turn(FIRST);
  it.you(COMMIT);
  await it.visit(0);
  it.you('git checkout -- . && git clean -qf');
  await it.turn('sed -i "5c two" a');
  await it.visit(0, 2, 1, 2);
});

test('an edit that a stash brings back after a restore has undone its file’s rename', async () => {
  const it = await day();
  await it.turn('mv a b');
  it.you(COMMIT);
  await it.turn('echo two >> b');
  it.you('git stash -q');
  await it.turn('sed -i "5c three" b');
  await it.visit(0);
  it.you(`${COMMIT} && git stash pop -q`);
  await it.visit(3, 2, 0, 1);
});

test('an edit that was stashed with its file’s rename, and never came back', async () => {
  const it = await day();
  await it.turn('sed -i "1c one" a');
  await it.turn('mv a b');
  it.you('git stash -qu; sed -i "9c mine" a');
  await it.turn('sed -i "5c three" a');
  await it.json('restore', '--at', '1');
  expect(it.disk().a).toBe(numbered(12).replace('line 1', 'one').replace('line 9', 'mine'));
});

test('a restore that was stashed, and came back', async () => {
  const it = await day();
  await it.turn('sed -i "1c one" a');
  it.you(COMMIT);
  await it.visit(0);
  it.you('git stash -q');
  await it.turn('sed -i "5c two" a');
  it.you(`${COMMIT} && git stash pop -q`);
  await it.visit(2);
});

test('a new file that a stash brought back after a restore had been undone', async () => {
  const it = await day();
  await it.turn('seq 4 > added');
  await it.turn('echo 5 >> added');
  it.you('git stash -qu');
  await it.visit(1);
  await it.json('restore', '--undo');
  it.you('git stash pop -q');
  await it.turn('touch three');
  it.you('sed -i "1c mine" added');
  await it.json('restore', '--at', '0', '--force');
  expect(it.disk()).not.toHaveProperty('added');
});

test('an edit by hand does not count as a reverted turn that came back', async () => {
  const it = await day();
  await it.turn('sed -i "4c one" a');
  await it.turn('sed -i "3c two" a');
  it.you('sed -i "4a mine" a');
  await it.json('revert', '1');
  await it.json('restore', '--at', '0');
  it.you('sed -i "9c mine too" a');
  const edited = it.disk();
  await it.json('restore', '--at', '0');
  expect(it.disk()).toEqual(edited);
});

test('a turn that came back without the one before it', async () => {
  const it = await day();
  it.you('git checkout -qb f');
  for (const row of [1, 5]) {
    await it.turn(`sed -i "${row}c turn ${row}" a`);
    it.you(COMMIT);
  }
  it.you('git checkout -q main');
  await it.turn('sed -i "9c three" a');
  it.you(`${COMMIT} && git cherry-pick f`);
  await it.turn('echo four >> a');
  await it.visit(0, 4, 3);
});

test('a turn that was on another branch while a pull and a later turn changed its file', async () => {
  const it = await day();
  await it.turn(FIRST);
  const pull = it.colleague('sed -i "12c theirs" a');
  it.you(`git checkout -qb f && ${COMMIT} && git checkout -q main && ${pull}`);
  await it.turn('sed -i "5c two" a');
  it.you(`${COMMIT} && git merge -q --no-edit f`);
  await it.turn('sed -i "9c three" a');
  await it.visit(2, 3, 2);
});

test('a turn that a commit has taken back stays out of all of its files', async () => {
  const it = await day();
  await it.turn(FIRST);
  it.you(`${COMMIT} && git revert --no-edit HEAD`);
  const reverted = it.disk();
  await it.turn('sed -i "5c two" a');
  await it.run('restore', '--at', '1');
  expect(it.disk()).toEqual(reverted);
});

test.each([
  ['a rename', 'git mv a b; sed -i "1c one" b', 'sed -i "9c two" a'],
  ['an edit', 'sed -i "1c one" a', 'git mv a b; sed -i "9c two" b'],
])('%s that came back to a file whose other name a turn had worked on', async (_, first, second) => {
  const it = await day();
  await it.turn(first);
  it.you('git stash -qu');
  await it.turn(second);
  it.you(`${COMMIT} && git stash pop -q`);
  await it.turn('sed -i "5c three" b');
  await it.visit(0, 3, 2, 3, 1, 3, 2, 1, 0, 3);
});

test('a move keeps an edit that a merged rename had carried to the new name', async () => {
  const it = await project({ a: numbered(12) }, { isRepository: true });
  const you = (...commands: string[]) => commands.map((command) => git(it.root, ...command.split(' ')));
  you('branch -M main', 'checkout -qb f');
  await it.turn(shell('git mv a b'));
  you('commit -qam rename', 'checkout -q main');
  const turn = await it.turn(shell('sed -i "9c two" a'));
  you('commit -qam two', 'merge -q --no-edit f');
  await it.turn(shell('sed -i "5c three" b'));
  await it.window.run({ type: 'branch', turn });
  await it.window.run({ type: 'bringFiles', afterMove: {} });
  expect(snapshot(it.root)).toEqual({ a: numbered(12).replace('line 9', 'two') });
});

test.each(AWAY_AND_BACK)('a turn of which only a part came back by %s', async (_, leave, comeBack) => {
  const it = await day();
  await it.turn('sed -i "1c one" a; sed -i "5c dropped" a');
  it.you(leave);
  await it.turn('sed -i "9c two" a');
  it.you(`${comeBack} && sed -i "5c line 5" a`);
  await it.turn('echo three >> a');
  await it.visit(2, 0);
});

test('an older turn that stayed on its branch while a stash took a newer one along', async () => {
  const it = await day();
  it.you('git checkout -qb f');
  await it.turn('sed -i "1c one" a');
  it.you(COMMIT);
  await it.turn('sed -i "5c two" a');
  it.you('git stash -q && git checkout -q main && git stash pop -q');
  await it.turn('sed -i "9c three" a');
  await it.json('restore', '--at', '2', '--force');
  expect(it.you('sed -n "1p;5p;9p" a')).toBe('one\ntwo\nline 9\n');
});

test('Undo of a restore leaves work that had just come back', async () => {
  const it = await day();
  await it.turn('sed -i "1c one" a');
  it.you('git stash -q');
  await it.turn('sed -i "5c two" a');
  it.you(`${COMMIT} && git stash pop -q`);
  await it.visit(1);
  await it.json('restore', '--undo');
  await it.visit(0);
});

test.each([
  ['a colleague', true],
  ['a colleague', false],
  ['another session', true],
  ['another session', false],
])('the lines of a stashed turn stay where %s wrote them too (a turn since: %s)', async (who, goesOn) => {
  const [it, fix] = [await day(), 'sed -i "1c fixed" a; echo new > added'];
  await it.turn(fix);
  it.you('git stash -qu');
  await it.turn('touch two');
  if (who === 'a colleague') it.you(it.colleague(fix));
  else await it.otherSession(fix);
  if (goesOn) await it.turn('sed -i "9c three" a');
  await it.json('restore', '--at', '0');
  expect(it.you('sed -n "1p;9p" a; ls')).toBe('fixed\nline 9\na\nadded\nremoved\n');
});
