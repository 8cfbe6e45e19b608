// Deleting for ever, judged by every byte in the store.
import { existsSync, mkdirSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openShell } from '../cli/shell';
import { story } from '../files/story';
import { machine } from '../found/machine';
import { say } from '../join/terminal';

test("nothing that only a session held is left, and another's files are whole", async () => {
  const it = await story({ a: 'plain\n' });
  const { id: other } = await it.turn('echo shared-hornbeam > a');
  it.id = 'new';
  await it.turn('echo lone-medlar | rev > a', { text: 'About the lone-medlar.' });
  it.you('git checkout -q a');
  await it.cli.json('search', 'medlar');
  await it.cli.json('blame', 'a');
  expect(['lone-medlar', 'raldem-enol'].map(it.isStored)).toEqual([true, true]);
  await it.json('delete', '--forever');
  expect(['medlar', 'raldem'].map(it.isStored)).toEqual([false, false]);
  expect((await it.cli.run('cat', other, 'a')).stdout).toBe('shared-hornbeam\n');
});

test('a fork that still has the turns is named by its title', async () => {
  const it = await story();
  await it.turn('touch a');
  const { id } = await it.json('fork');
  const { stdout } = await it.run('delete', '--forever');
  expect(stdout).toMatch(/still has turns from there: “.*go.*”\./);
  expect(stdout).not.toContain(id);
});

test('a kept session answers every command without its source, and doctor sees damage to it', async () => {
  const cli = await openShell();
  const path = machine({ home: cli.home }).add('claude-code', 'the quince');
  await cli.json('sync');
  say('claude-code', path, 'the medlar');
  await cli.json('sync');
  rmSync(path);
  const [{ sessionId: id, kept }] = await cli.json('search', 'medlar');
  expect([kept, existsSync(cli.store.home.journal(id))]).toEqual([true, false]);
  expect(await cli.json('list')).toMatchObject([{ id, turns: 2 }]);
  const { id: fork } = await cli.json('fork', id, '--at', '1');
  expect((await cli.json('context', fork)).map(({ content }) => content)).toEqual(['the quince', 'ok']);

  const [{ path: folder }] = await cli.store.home.keptFolders();
  await cli.json('doctor');
  truncateSync(join(folder, readdirSync(folder)[0]), 80);
  expect((await cli.run('doctor')).status).toBe(1);
});

test('a session that is only followed can be deleted, and its file is named', async () => {
  const cli = await openShell();
  mkdirSync(cli.env.COPPICE_HOME);
  const path = machine({ home: cli.home }).add('codex', 'the quince');
  const [{ sessionId }] = await cli.json('search', 'quince');
  expect(await cli.json('delete', sessionId, '--forever')).toMatchObject({ agentFiles: [path] });
  await cli.json('sync');
  expect([await cli.json('search', 'quince'), await cli.store.home.keptFolders(), existsSync(path)]).toEqual([
    [],
    [],
    true,
  ]);
});

test('the trash is listed, and a session in it is brought back or erased by the start of its id', async () => {
  const it = await story();
  const { id } = await it.turn('touch a');
  await it.json('delete');
  expect(await it.cli.json('undelete')).toMatchObject([{ id, title: 'go' }]);
  await it.cli.json('undelete', id.slice(0, 4));
  expect([await it.cli.json('undelete'), await it.cli.json('list')]).toMatchObject([[], [{ id }]]);
  await it.json('delete');
  await it.cli.json('delete', id.slice(0, 4), '--forever');
  expect([await it.cli.json('undelete'), await it.cli.json('list')]).toEqual([[], []]);
});
