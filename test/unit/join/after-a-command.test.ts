// A session goes on in its agent's terminal after Coppice has done something in it. Nobody syncs.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { git, repository } from '../files/project';
import { ClaudeCode } from '../files/transcripts';
import { SESSION } from '../formats/agent-records';
import { say } from './terminal';

async function terminal(env = {}) {
  const root = scratchFolder();
  repository(root, { a: 'plain\n' });
  const [cli, agent] = [await openShell(env, root), new ClaudeCode(root)];
  const path = join(cli.home, '.claude/projects/p', `${SESSION}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  const turn = (prompt, command) => {
    agent.prompt(prompt);
    agent.shell(command);
    agent.reply();
    writeFileSync(path, lines(...agent.records));
  };
  turn('Sow beans', 'echo beans > beans');
  const [{ id }] = await cli.json('status');
  const context = async () => (await cli.json('context', id)).map(({ content }) => content).join('\n');
  return { cli, root, path, id, turn, context };
}

test('a turn after a revert follows it, also when the file is read afresh', async () => {
  const { cli, root, path, id, turn, context } = await terminal();
  turn('Sow brambles', 'echo brambles > brambles');
  await cli.json('revert', id, '2');
  turn('Sow peas', 'echo peas > peas');
  expect(await context()).toMatch(/Sow brambles.*Reverted turn 2.*Sow peas/s);
  await cli.json('import', path);
  expect(await context()).toMatch(/Sow brambles.*Reverted turn 2.*Sow peas/s);

  for (const name of ['name', 'email']) git(root, 'config', `user.${name}`, 'test');
  await cli.json('commit', id, '-m', 'Sow');
  expect(git(root, 'ls-tree', '--name-only', 'HEAD')).toBe('a\nbeans\npeas\n');
});

test('what is done with a hand-back shows at once, and leaves the leaf alone', async () => {
  const { cli, id } = await terminal();
  await cli.json('import', join(cli.home, '.claude'));
  const { leafId } = await cli.json('show', id);
  say('claude-code', (await cli.json('export', id, '--to', 'claude-code')).path, 'Sow leeks');
  expect(await cli.json('show', id)).toMatchObject({ leafId, turns: [{}, { preview: 'Sow leeks' }] });
});

test.each([
  ['running', process.pid],
  ['idle', spawnSync('true').pid],
])('an agent is %s as its process lives or not', async (state, pid) => {
  const { cli, root } = await terminal({ CLAUDE_PID: String(pid) });
  const event = { hook_event_name: 'UserPromptSubmit', session_id: SESSION, cwd: root, prompt: 'go' };
  await cli.start(['hook'], JSON.stringify(event)).ended;
  expect(await cli.json('status')).toMatchObject([{ state }]);
});
