// Git takes a turn's work out of the folder and puts it back. A restore still gives the disk as it was at each turn.
import { expect, test } from 'vitest';
import { numbered, story } from './story';

const COMMIT = 'git add -A && git commit -qm work';
const FIRST = 'sed -i "1c one" a; echo new > added; rm removed';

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

test.each([
  ['a stash', 'git stash -qu', `${COMMIT} && git stash pop -q`],
  [
    'a merge',
    `git checkout -qb f && ${COMMIT} && git checkout -q main`,
    `${COMMIT} && git merge -q --no-edit f`,
  ],
])('turns that came back by %s', async (_, leave, comeBack) => {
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
