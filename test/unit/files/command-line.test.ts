import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { startModel } from '../window/window';
import { put, repository, shell as command, snapshot } from './project';

async function afterTurns(files, ...commands) {
  const [shell, model] = [await openShell(), await startModel()];
  repository(shell.folder, files);
  let id = 'new';
  for (const line of commands) {
    model.queue(command(line), 'Done.');
    ({ id } = await shell.json('ask', id, 'go', '--with', 'scripted', '--endpoint', model.baseUrl, '--yes'));
  }
  return { ...shell, id };
}

test('diff, cat and restore give any turn’s files', async () => {
  const first = { 'a.txt': 'one\r\n', 'old.txt': 'old\n', '.gitignore': '*.log\n' };
  const { id, json, run, folder } = await afterTurns(
    first,
    'printf "two\\r\\n" > a.txt; echo x > x.log',
    'mv old.txt new.txt',
  );

  expect(await json('diff', id)).toEqual([
    { path: 'new.txt', status: 'added', known: true, from: 'old.txt' },
    { path: 'old.txt', status: 'deleted', known: true },
  ]);
  const elsewhere = scratchFolder();
  put(elsewhere, { ...first, 'x.log': 'x\n' });
  execFileSync('git', ['apply', '--whitespace=nowarn'], {
    cwd: elsewhere,
    input: (await run('diff', id, '--from', '0')).stdout,
  });
  expect(snapshot(elsewhere)).toEqual(snapshot(folder));

  expect((await run('cat', id, 'a.txt', '--at', '0')).stdout).toBe('one\r\n');
  expect(await run('cat', id, 'old.txt')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('did not exist at turn 2'),
  });

  put(folder, { 'a.txt': 'mine\n' });
  const kept = await run('restore', id, '--at', '0', '--json');
  expect([kept.status, JSON.parse(kept.stdout)]).toEqual([
    1,
    expect.arrayContaining([{ path: 'a.txt', result: 'kept' }]),
  ]);
  await json('restore', id, '--at', '0', '--force');
  expect(snapshot(folder)).toEqual({ ...first, 'x.log': 'x\n' });
  await json('restore', id, '--undo');
  expect(snapshot(folder)['a.txt']).toBe('mine\n');
});

test('restore works from a subfolder, and in another folder only for a fork into it', async () => {
  const { id, folder, script, env } = await afterTurns({ 'src/a.txt': 'one\n' }, 'echo two > src/a.txt');
  const runIn = (cwd, ...args) =>
    spawnSync(process.execPath, [script, ...args], { cwd, env, encoding: 'utf8' });
  expect(runIn(join(folder, 'src'), 'restore', id, '--at', '0').status).toBe(0);
  expect(snapshot(folder)).toEqual({ 'src/a.txt': 'one\n' });

  const other = repository(scratchFolder(), { 'src/a.txt': 'one\n' });
  expect(runIn(other, 'restore', id).stderr).toContain('belongs to another folder');
  runIn(other, 'restore', runIn(other, 'fork', id, '--here').stdout.trim());
  expect([snapshot(other), snapshot(folder)]).toEqual([{ 'src/a.txt': 'two\n' }, { 'src/a.txt': 'one\n' }]);
});

test('a restore that is killed half-way leaves whole files, and can be undone or finished', async () => {
  const names = Array.from({ length: 200 }, (_, index) => `f${index}`);
  const { id, json, start, folder } = await afterTurns(
    Object.fromEntries(names.map((name) => [name, 'old\n'])),
    'for f in f*; do echo new > $f; done',
  );
  const contents = () => new Set(names.map((name) => readFileSync(join(folder, name), 'utf8')));
  const killedRestore = async () => {
    const { child, ended } = start(['restore', id, '--at', '0']);
    const watcher = watch(folder, (_, name) => names.includes(name) && child.kill('SIGKILL'));
    await ended.finally(() => watcher.close());
    expect(['old\n', 'new\n']).toEqual(expect.arrayContaining([...contents()]));
  };

  await killedRestore();
  await json('restore', id, '--undo');
  expect(contents()).toEqual(new Set(['new\n']));
  await killedRestore();
  await json('restore', id, '--at', '0');
  expect(contents()).toEqual(new Set(['old\n']));
  expect([readdirSync(folder).length, existsSync(join(folder, '.git'))]).toEqual([201, true]);
});
