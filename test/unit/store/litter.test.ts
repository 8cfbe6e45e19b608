import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withScratchFile } from '../../../src/store/temporary-files';
import { tidy } from '../../../src/store/tidy';
import { ask, newSession, scratchFolder, scratchStore, storedSession } from '../../support/sessions';
import { bundle } from './processes';

test('a killed export leaves the user’s folder as it was, and the store is tidied only after its death', async () => {
  const [{ home }, folder] = [scratchStore(), scratchFolder()];
  const out = join(folder, 'out.md');
  writeFileSync(out, 'mine');
  const child = spawn(process.execPath, [
    await bundle(join(import.meta.dirname, 'stalled-export.ts')),
    home.root,
    out,
  ]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  await tidy(home);
  expect(readdirSync(home.scratch)).toHaveLength(2);

  child.kill('SIGKILL');
  await once(child, 'close');
  expect([readdirSync(folder), readFileSync(out, 'utf8')]).toEqual([['out.md'], 'mine']);
  await tidy(home);
  expect(readdirSync(home.scratch)).toEqual([]);
});

test('a claim removes its own file on another disk, and never one of another name', async () => {
  const [{ home }, folder] = [scratchStore(), scratchFolder()];
  const [name, staged] = await withScratchFile(home, folder, async (path) => [
    readdirSync(home.scratch)[0],
    path,
  ]);
  for (const [path, claim] of [
    [staged, name],
    [join(folder, 'mine'), 'other.claim'],
  ]) {
    writeFileSync(path, '');
    writeFileSync(join(home.scratch, claim), path);
  }
  await tidy(home);
  expect([readdirSync(folder), readdirSync(home.scratch)]).toEqual([['mine'], []]);
});

test('the notes of dead holders go, as do the locks of sessions that were never made, but not a live holder’s', async () => {
  const store = scratchStore();
  const { home } = store;
  const [live, left] = [await newSession(store), await storedSession(store, [])];
  for (const id of [left, 'never'])
    for (const kind of ['lock', 'holder', 'wanted']) writeFileSync(home.lockFile(id, kind), '');
  await tidy(home);
  expect(readdirSync(home.locks).sort()).toEqual(
    [`${left}.lock`, `${live.id}.holder`, `${live.id}.lock`].sort(),
  );
  await ask(live, 'still mine');
  expect(live.access.type).toBe('writer');
});
