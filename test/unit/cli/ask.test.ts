import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, resultsSeen } from '../../support/model-server';
import { startModel } from '../window/window';
import { openShell } from './shell';

async function asking(options, env) {
  const [model, shell] = await Promise.all([startModel(options), openShell(env)]);
  const ask = (id, prompt, ...more) => [
    'ask',
    id,
    prompt,
    '--with',
    'scripted',
    '--endpoint',
    model.baseUrl,
    ...more,
  ];
  return { ...shell, model, ask };
}

test('ask starts a session, goes on from any turn, and sends what context prints', async () => {
  const { model, ask, run, json } = await asking({ key: 'sk-1' }, { COPPICE_API_KEY: 'sk-1' });
  model.queue(
    { text: 'Red \u001b[31m', usage: { prompt_tokens: 5, completion_tokens: 2 } },
    call('list_files', {}),
  );
  const first = await json(...ask('new', 'alpha'));
  expect(first).toMatchObject({
    status: 'done',
    text: 'Red \u001b[31m',
    files: [],
    usage: { input: 5, output: 2 },
  });
  expect(await run(...ask(first.id, 'beta'))).toMatchObject({ status: 0, stdout: 'Reply to beta\n' });
  const context = await json('context', first.id);
  await json(...ask(first.id, 'gamma'));
  expect(model.lastRequest.messages.slice(1, -1)).toEqual(context);
  await json(...ask(first.id, 'delta', '--at', first.turnId));
  expect(model.lastRequest.prompts).toEqual(['alpha', 'delta']);
});

test('with no terminal an edit is refused, unless --yes allows it', async () => {
  const { model, ask, run, json, folder } = await asking();
  const create = call('create_file', { path: 'a.txt', content: 'A' });
  model.queue(create);
  expect((await run(...ask('new', 'write'))).stderr).toContain('Refused: Create a.txt');
  expect([existsSync(join(folder, 'a.txt')), resultsSeen(model)]).toEqual([
    false,
    [expect.stringContaining('declined')],
  ]);
  model.queue(create);
  expect((await json(...ask('new', 'write', '--yes'))).files).toEqual(['a.txt']);
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('A');
});

test('a failure and Ctrl+C exit 1 and keep what had come', async () => {
  const { model, ask, run, json, start } = await asking();
  model.queue({ status: 500, message: 'Out of memory' });
  const failed = await run(...ask('new', 'alpha', '--json'));
  const { id, ...result } = JSON.parse(failed.stdout);
  expect([failed.status, result]).toMatchObject([
    1,
    { status: 'failed', error: expect.stringContaining('Out of memory') },
  ]);

  model.hang('Half');
  const { child, ended } = start(ask(id, 'beta'));
  await expect
    .poll(async () => JSON.stringify(await json('context', id)), { timeout: 60_000 })
    .toContain('Half');
  child.kill('SIGINT');
  expect(await ended).toEqual({ status: 1, stdout: 'Half\n', stderr: 'Stopped.\n' });
});

test('a model with no endpoint, or a bad turn, makes nothing', async () => {
  const { ask, run, json } = await asking();
  expect(await run('ask', 'new', 'hi', '--with', 'some-model')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--endpoint'),
  });
  expect((await run(...ask('new', 'hi', '--at', '3'))).status).toBe(1);
  expect((await run(...ask('new', ' '))).status).toBe(1);
  expect(await json('list')).toEqual([]);
});
