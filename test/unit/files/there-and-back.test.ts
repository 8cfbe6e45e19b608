// Looking at other turns with the files, and editing by hand on the way.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOf } from '../../../src/store/blobs';
import { create, edit, project, shell } from './project';

async function threeTurns() {
  const it = await project({ f: 'a\nb\nc\nd\ne\nf\ng\n' }, { isRepository: true });
  const turns = [
    await it.turn(edit('f', 'a', 'A1')),
    await it.turn(edit('f', 'd', 'D2'), create('n', 'two\n')),
    await it.turn(edit('f', 'g', 'G3')),
  ];
  return {
    ...it,
    async go(number: number, options = {}) {
      await it.window.run({ type: 'branch', turn: turns[number - 1] });
      await it.window.run({ type: 'bringFiles', afterMove: {}, ...options });
      return it.disk();
    },
    replace: (old, text) => it.byHand({ f: it.disk().f.replace(old, text) }),
  };
}

test.each([
  ['a line', (it) => it.replace('d', 'D2')],
  ['a file', (it) => it.byHand({ n: 'two\n' })],
])('%s that the user writes just as a later turn did is still theirs after a look', async (_, byHand) => {
  const it = await threeTurns();
  await it.go(1);
  byHand(it);
  const left = it.disk();
  for (const number of [2, 3]) {
    await it.go(number);
    expect(await it.go(1)).toEqual(left);
  }
});

test.each([
  ['their own', 'mine\n', 'mine'],
  ['the earlier turn’s', 'd\n', 'D2'],
])('after resolving markers with %s side, the way back has no conflict', async (_, side, line) => {
  const it = await threeTurns();
  it.replace('D2', 'mine');
  await it.go(1, { markers: true });
  it.replace(/^<{7}[^]*>{7}.*\n/m, side);
  expect(await it.go(3)).toEqual({ f: `A1\nb\nc\n${line}\ne\nf\nG3\n`, n: 'two\n' });
});

test('a file that a move skipped, and the user then deleted, comes back with its turn', async () => {
  const it = await threeTurns();
  const left = it.disk();
  await it.go(1, { files: [{ path: 'f', before: hashOf(readFileSync(join(it.root, 'f'))) }] });
  rmSync(join(it.root, 'n'));
  await it.go(2);
  expect(await it.go(3)).toEqual(left);
});

test('a file that the user deleted before a look stays deleted', async () => {
  const it = await threeTurns();
  rmSync(join(it.root, 'n'));
  const left = it.disk();
  await it.go(1);
  expect(await it.go(3)).toEqual(left);
});

test('a file that a restore has brought back goes along with the next move', async () => {
  const it = await threeTurns();
  const left = it.disk();
  it.byHand({ f: 'a\nb\nc\nd\ne\nf\ng\n' });
  await it.window.run({ type: 'bringFiles', turn: '1' });
  expect(it.disk()).toEqual({ f: 'A1\nb\nc\nd\ne\nf\ng\n' });
  expect(await it.go(2)).toEqual({ ...left, f: left.f.replace('G3', 'g') });
});

test('a look at a file that you edited and a later turn deleted leaves nothing behind', async () => {
  const it = await threeTurns();
  it.byHand({ n: 'two\nmine\n' });
  await it.turn(shell('rm n'));
  const left = await it.go(1);
  expect((await it.go(2)).n).toBe('two\nmine\n');
  expect(await it.go(1)).toEqual(left);
});
