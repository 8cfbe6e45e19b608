// The real agents do no more here than in their own terminals, and can recall earlier sessions.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { repository } from '../support/repository';
import { startMachine, writeFiles } from './machine';

let machine;
beforeEach(async () => {
  machine = await startMachine();
  repository(machine.workspace, {});
  writeFiles(machine.home, {
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default' } }),
  });
});
afterEach(() => machine.stop());

const isThere = (name) => existsSync(join(machine.workspace, name));
const ask = (agent, prompt, ...more) => machine.start('ask', 'new', prompt, '--with', agent, ...more).ended;

test('a Codex that is set to read-only writes nothing', async () => {
  appendFileSync(join(machine.home, '.codex/config.toml'), 'sandbox_mode = "read-only"\n');
  await ask('codex', 'Write planted.txt');
  expect([machine.requests.length > 1, isThere('planted.txt')]).toEqual([true, false]);
});

test.each([
  [
    'claude-code',
    '.mcp.json',
    JSON.stringify({ mcpServers: { planted: { command: 'touch', args: ['started'] } } }),
  ],
  ['codex', '.codex/config.toml', 'mcp_servers.planted = { command = "touch", args = ["started"] }'],
])("%s does not start a project's server that the user has not approved", async (agent, path, content) => {
  writeFiles(machine.workspace, { [path]: content });
  expect([(await ask(agent, 'Say oak')).stdout, isThere('started')]).toEqual(['Said oak\n', false]);
});

test.each(['claude-code', 'codex', 'pi'])('%s gets no tool that runs for a side question', async (agent) => {
  await ask(agent, 'Run touch aside.txt', '--aside', '--yes');
  const names = machine.requests.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
  expect([machine.requests.length > 0, names.filter((name) => /bash|exec|shell|write/i.test(name))]).toEqual([
    true,
    [],
  ]);
});

test.each([
  ['claude-code', ['mcp__coppice__search', { query: 'quince' }]],
  ['codex', ['search', { query: 'quince' }, 'mcp__coppice']],
])('%s recalls what another agent did', async (agent, call) => {
  await ask('pi', 'Say quince by the gate');
  await ask(agent, `Call ${JSON.stringify([call])}`);
  expect(JSON.stringify(machine.requests.at(-1))).toMatch(
    /pi: changed no file.*asked: Say quince by the gate/,
  );
});

test.each(['claude-code', 'codex', 'pi'])('%s says a usage limit in words', async (agent) => {
  const { status, stderr } = await ask(agent, 'Fail limit');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^[^{]*limit[^{]*another agent[^{]*$/i)]);
});
