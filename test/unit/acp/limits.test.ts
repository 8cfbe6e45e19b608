// An agent does no more here than in its own terminal.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLAUDE_CODE } from '../../../src/agents/acp/dialects/claude-code';
import { CODEX } from '../../../src/agents/acp/dialects/codex';
import { put, repository } from '../../support/repository';
import { scratchFolder } from '../../support/sessions';
import { openWindow } from './window';

const patiently = (check) => vi.waitFor(check, 20_000);

function site(project, own = () => ({})) {
  const [workspace, home] = [repository(scratchFolder(), project), scratchFolder()];
  put(home, own(workspace));
  return { workspace, origin: workspace, home, env: {} };
}

test.each([
  ['sandbox_mode = "read-only"', 'read-only'],
  ['\uFEFFprofile = "p"\r\n[profiles.p]\r\nsandbox_mode = "read-only"', 'read-only'],
  ['approval_policy = "untrusted"', 'read-only'],
  ['not [ toml', 'read-only'],
  ['', 'workspace-write'],
])('with %j, Codex starts as %s whatever an untrusted project asks for', async (config, mode) => {
  const project = { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\napproval_policy = "never"' };
  expect((await CODEX.termsAt(site(project, () => ({ '.codex/config.toml': config })))).mode).toBe(mode);
});

test("a project's MCP server cannot approve itself", async () => {
  const project = {
    '.mcp.json': JSON.stringify({ mcpServers: { known: {}, planted: {} } }),
    '.claude/settings.json': '{"enableAllProjectMcpServers": true}',
  };
  const own = (root) => ({
    '.claude.json': JSON.stringify({ projects: { [root]: { enabledMcpjsonServers: ['known'] } } }),
  });
  expect((await CLAUDE_CODE.termsAt(site(project, own))).pendingServers).toEqual(['planted']);
});

test("a mode that is picked in one session is only a new session's default", async () => {
  const window = openWindow();
  await window.ask('one');
  const { id } = window.session;
  await window.run({ type: 'new' });
  await window.choose('mode', 'bold');
  await window.ask('two');
  await window.run({ type: 'resume', target: id });
  await window.ask('three');
  expect(window.log.of('session/prompt').map(({ values }) => values.mode)).toEqual(['ask', 'bold', 'ask']);
});

test.skipIf(process.platform === 'win32')(
  'Stop ends a command that runs in a session of its own',
  async () => {
    const window = openWindow();
    const { run, finished } = await window.start({ type: 'prompt', text: 'command' });
    await patiently(() => expect(window.log.running).toHaveLength(2));
    run.stop();
    await finished;
    await patiently(() => expect(window.log.running).toEqual([]));
  },
);

test('a choice is never made for the user, and a form gets its values', async () => {
  const window = openWindow();
  const { until, finished } = await window.start({ type: 'prompt', text: 'where' });
  const { id } = (await until('approval')).approval;
  expect((await window.run({ type: 'approve', id, decision: 'once' })).type).toBe('failed');
  await window.run({ type: 'approve', id, decision: 'once', choice: 'staging' });
  await finished;
  expect((await window.texts()).at(-1)).toBe('Chose staging');

  await window.ask('form', {
    decision: { decision: 'once', values: { bed: 'south', trees: ['oak', 'elm'], rows: '3' } },
  });
  expect(JSON.parse((await window.texts()).at(-1))).toEqual({
    action: 'accept',
    content: { bed: 'south', trees: ['oak', 'elm'], rows: 3 },
  });
});

test('a denied call is refused, and its reason reaches the agent', async () => {
  const window = openWindow();
  await window.ask('edit a.txt', { decision: { decision: 'deny', reason: 'Use b.txt' } });
  expect((await window.entries()).find(({ type }) => type === 'tool_result').body.isRefused).toBe(true);
  expect(JSON.stringify(window.log.all)).toContain('Use b.txt');
});

test('work that no prompt asked for is asked about, and recorded in its turn', async () => {
  const window = openWindow();
  await window.ask('later woken.txt');
  writeFileSync(`${window.log.path}.bell`, '');
  const [{ id, run }] = await vi.waitUntil(
    () => window.engine.runs.approvals.waiting[0] && window.engine.runs.approvals.waiting,
    20_000,
  );
  await window.run({ type: 'approve', id, decision: 'once' });
  await run.ended;
  expect([
    existsSync(join(window.workspace, 'woken.txt')),
    (await window.texts()).at(-1),
    window.session.tree.prompts,
  ]).toEqual([true, 'Written.', 1]);
});

test('a usage limit is said once in words, with the offer of another agent', async () => {
  const { message, offers } = await openWindow().ask('spent');
  expect([message, offers.map(({ title }) => title)]).toEqual([
    expect.stringMatching(/^[^{]*The usage limit is reached[^{]*$/),
    expect.arrayContaining(['Go on with another agent']),
  ]);
});

test('Retry goes to the agent that answered', async () => {
  const window = openWindow();
  await window.ask('one', { agent: 'pi' });
  await window.run({ type: 'chooseAgent', agent: 'fake' });
  await window.finish({ type: 'retry' });
  expect((await window.entries()).at(-1).model).toBe('recorded');
});
