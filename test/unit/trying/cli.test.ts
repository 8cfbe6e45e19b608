import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openShell } from '../cli/shell';
import { create, repository, shell as command, snapshot } from '../files/project';
import { startModel } from '../window/window';
import { copiesOf } from './race';

async function inRepository(files = {}) {
  const [shell, model] = [await openShell(), await startModel()];
  repository(shell.folder, files);
  const through = ['--endpoint', model.baseUrl, '--yes'];
  const turn = async (id, ...calls) => {
    model.queue(...calls, 'Done.');
    return (await shell.json('ask', id, 'change it', '--with', 'scripted', ...through)).id;
  };
  return { ...shell, model, through, turn };
}

test('try exits 0 whatever the checks say, and keep brings one', async () => {
  const { json, folder, model, through, store } = await inRepository();
  // Whichever asks first gets the call; the other has nothing to do.
  model.queue(create('a.txt', 'a\n'));
  const attempts = await json(
    'try',
    'new',
    'go',
    '--with',
    'scripted,scripted',
    '--check',
    'test -f a.txt',
    ...through,
  );
  const [winner, loser] = attempts.toSorted((a, b) => a.check.exitCode - b.check.exitCode);
  expect(winner).toMatchObject({
    agent: 'scripted',
    status: 'done',
    files: ['a.txt'],
    check: { exitCode: 0 },
  });
  expect(loser).toMatchObject({ status: 'done', files: [], check: { exitCode: 1 } });
  expect([snapshot(folder), copiesOf(store)]).toEqual([{}, []]);

  expect(await json('keep', winner.id, winner.turnId)).toEqual({
    id: winner.id,
    leafId: expect.any(String),
    files: [{ path: 'a.txt', result: 'created' }],
  });
  expect(snapshot(folder)).toEqual({ 'a.txt': 'a\n' });
});

test('bisect prints the turn, or exits 1 with the reason', async () => {
  const { json, run, turn } = await inRepository();
  const id = await turn('new', command('echo 1 > a'));
  await turn(id, command('echo 2 > b'));
  expect(await json('bisect', id, '--check', 'test ! -f b')).toMatchObject({
    turnId: expect.any(String),
    number: 2,
    runs: 3,
  });
  expect(await run('bisect', id, '--check', 'true')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('passes at the end'),
  });
});

test('after a kill, the next command clears the copies, but for one with work that the journal lacks', async () => {
  const { start, run, model, through, store, turn } = await inRepository();
  const id = await turn('new', create('first', ''));
  model.queue(command('echo work > unsaved.txt'));
  for (let hung = 0; hung < 2; hung++) model.hang();
  const { child, ended } = start(['try', id, 'go', '--with', 'scripted,scripted', ...through]);
  await vi.waitFor(() => expect(model.requests).toHaveLength(5), 60_000);
  child.kill('SIGKILL');
  await ended;
  expect(copiesOf(store)).toHaveLength(2);

  const { stderr } = await run('bisect', id, '--check', 'true');
  const [, folder] = /The copy in (\S+) has changes/.exec(stderr);
  expect(readFileSync(join(folder, 'unsaved.txt'), 'utf8')).toBe('work\n');
  expect([copiesOf(store).length, existsSync(folder)]).toEqual([1, true]);
});
