// Reverts and merges of one another, judged by the disk and by what the model receives.
import { expect, test } from 'vitest';
import { numbered, story } from '../files/story';

const FILE = numbered(20);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row, text) => `sed -i "${row}s/.*/${text}/" a`;

/** Leaves `it` in a new session, with the files as they began. Resolves with the id of the one before. */
async function startAfresh(it) {
  const { id } = it;
  it.you('git checkout -q .');
  it.id = 'new';
  await it.turn();
  return id;
}

test('a merge up to a session’s last turn has the revert that followed it, and counts only turns', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, 'brambles'));
  await it.turn(sow(9, 'peas'));
  await it.json('revert', '1', '--drop');
  const from = await startAfresh(it);
  expect((await it.run('merge', '2', '--from', from)).stdout).toContain('Merged 1 turn ');
  expect(it.disk().a).toBe(sown({ 9: 'peas' }));
});

test('a merge that was reverted can be made again', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, 'beans'));
  const from = await startAfresh(it);
  const { leafId } = await it.json('merge', '1', '--from', from);
  await it.json('revert', leafId);
  await it.json('merge', '1', '--from', from);
  expect(it.disk().a).toBe(sown({ 2: 'beans' }));
});

test('reverting a rename that is undone already leaves the file', async () => {
  const it = await story({ a: FILE });
  await it.turn('mv a z');
  await it.json('revert', '1');
  await it.json('revert', '1');
  expect(it.disk()).toEqual({ a: FILE });
});
