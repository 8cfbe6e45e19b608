import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { checkOf } from '../../../src/tree/attempts';
import { HEADER, lines, prompt, writeJournal } from '../../support/sessions';
import { snapshot } from '../files/project';
import { openWindow } from '../window/window';

test('the sample’s files come along in its own folder, and its checks say what they really do', async () => {
  const window = await openWindow();
  expect((await window.run({ type: 'openSample' })).offers).toEqual([]);
  const { sample } = window.store.home;
  const { session } = window;

  for (const id of ['sweep', 'empty', 'oldest']) {
    await window.run({ type: 'keep', turn: id });
    const { command, exitCode, output } = checkOf(session.tree, session.tree.turn(id));
    const { status, stdout } = spawnSync(command, { shell: true, cwd: sample, encoding: 'utf8' });
    expect([status, stdout]).toEqual([exitCode, String(await session.blob(output))]);
  }
  await window.run({ type: 'bringFiles', turn: 'ask' });
  expect(Object.keys(snapshot(sample))).toEqual(['search.mjs']);
});

test('a sample that has no folder stays beside the new one', async () => {
  const window = await openWindow();
  writeJournal(window.store, lines(HEADER, prompt('mine', null)));
  await window.run({ type: 'openSample' });
  expect(window.session.isInSampleFolder).toBe(true);
  await window.run({ type: 'resume', target: 'sample' });
  expect(window.session.tree.leafId).toBe('mine');
});
