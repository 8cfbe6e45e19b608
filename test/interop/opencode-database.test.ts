import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ProgramDirectory } from '../../src/agents/acp/directory';
import { startMachine } from './machine';

test("opencode's database is read while opencode runs, as its export is, and is left as it was", async () => {
  const { home, workspace, env, coppice, stop } = await startMachine();
  onTestFinished(stop);
  // The agents' Node is one that has SQLite.
  const run = async (program, ...args) => {
    const running = promisify(execFile)(program, args, { cwd: workspace, env: { ...env, PWD: workspace } });
    running.child.stdin.end();
    return (await running).stdout;
  };
  const cli = resolve('dist/cli.js');
  const sync = async () => JSON.parse(await run('node', cli, 'sync', '--json'));
  // opencode quotes an argument that has spaces.
  const ask = (...args) => run('opencode', 'run', ...args.flatMap((words) => words.split(' ')));

  writeFileSync(join(workspace, 'sync.sh'), `node '${cli}' sync --json > during.json`);
  await ask('Run sh sync.sh');
  expect(JSON.parse(readFileSync(join(workspace, 'during.json'), 'utf8'))).toMatchObject({
    added: 1,
    failed: 0,
  });
  await ask('--continue', 'Say oak');

  const folder = join(home, '.local/share/opencode');
  const state = () => [readdirSync(folder), readFileSync(join(folder, 'opencode.db')).toString('base64')];
  const before = state();
  expect(await sync()).toMatchObject({ added: 0, updated: 1, failed: 0 });
  expect(await sync()).toMatchObject({ updated: 0, unchanged: 1 });
  expect(state()).toEqual(before);

  // The prompt box asks for its modes and models as soon as it shows the session.
  const programs = new ProgramDirectory({
    machine: () => ({ home, env, adapters: join(home, 'adapters') }),
    added: () => [],
  });
  const offered = () => programs.stateOf('opencode', { root: workspace, standing: 'own' }, {}).options;
  await vi.waitFor(() => expect(offered()).toContainEqual(expect.objectContaining({ kind: 'mode' })), 60_000);
  await programs.release();
  expect(state()).toEqual(before);

  const [session, ...others] = await coppice('list');
  expect([session.turns, session.workspace, others]).toEqual([2, workspace, []]);
  const [{ id }] = JSON.parse(await run('opencode', 'session', 'list', '--format', 'json'));
  await run('sh', '-c', 'opencode export "$0" > export.json', id);
  expect(await coppice('import', 'export.json')).toMatchObject([
    { id: session.id, added: 0, revised: 0, turnsOnPath: 2, toolCalls: 1, warnings: [] },
  ]);
});
