// The real agents change real files with no Coppice running. Afterwards every turn's files must be at hand.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeEach, expect, test } from 'vitest';
import { git, put, repository, snapshot } from '../unit/files/project';
import { startMachine } from './machine';

const FILES = {
  lf: 'a\nb\n\tc\n',
  crlf: 'a\r\nb\r\n',
  bom: '\uFEFFa\nb',
  large: `a\nb\n${'\tline\n'.repeat(3000)}`,
};
const PROGRAMS = {
  'claude-code': ['claude', '--allowedTools=Read,Edit,Write,Bash,Agent', '--permission-mode', 'acceptEdits'],
  codex: ['codex', '--sandbox', 'workspace-write'],
  pi: ['pi'],
};
const RESUME = { 'claude-code': '--resume', codex: 'resume', pi: '--session' };

let machine;
beforeEach(async () => {
  machine = await startMachine();
  repository(machine.workspace, FILES);
  return machine.stop;
});

/** Sends each prompt, syncs, and gives its id with the disk at each turn from 0 on. */
async function work(agent, prompts) {
  const disks = [snapshot(machine.workspace)];
  let session;
  for (const prompt of prompts) {
    await machine.ask([...PROGRAMS[agent], ...(session ? [RESUME[agent], session.id] : [])], prompt);
    session ??= (await machine.sessions()).at(-1);
    disks.push(snapshot(machine.workspace));
  }
  await machine.coppice('sync');
  const [{ id }] = await machine.coppice('list');
  return { id, disks };
}

async function expectEveryTurn({ id, disks }) {
  for (const turn of [0, ...[...disks.keys()].reverse(), disks.length - 1]) {
    await machine.coppice('restore', id, '--at', String(turn));
    expect(snapshot(machine.workspace), `at turn ${turn}`).toEqual(disks[turn]);
  }
}

const calls = (...all) => `Call ${JSON.stringify(all)}`;
const patch = (body) => [
  'exec_command',
  { cmd: `apply_patch <<'E'\n*** Begin Patch\n${body}\n*** End Patch\nE` },
];
const TOOLS = {
  'claude-code': {
    edit: (path, old_string, new_string) => [
      ['Read', { file_path: join(machine.workspace, path) }],
      ['Edit', { file_path: join(machine.workspace, path), old_string, new_string }],
    ],
    create: (path, line) => ['Write', { file_path: join(machine.workspace, path), content: `${line}\n` }],
  },
  codex: {
    edit: (path, old, next) => [patch(`*** Update File: ${path}\n@@\n-${old}\n+${next}`)],
    create: (path, line) => patch(`*** Add File: ${path}\n+${line}`),
  },
  pi: {
    edit: (path, oldText, newText) => [['edit', { path, edits: [{ oldText, newText }] }]],
    create: (path, line) => ['write', { path, content: `${line}\n` }],
  },
};

test.each(Object.keys(TOOLS))("%s's edits are derived to the byte", async (agent) => {
  const { edit, create } = TOOLS[agent];
  const everywhere = (old, next) => Object.keys(FILES).flatMap((path) => edit(path, old, next));
  const prompts = [calls(...everywhere('b', 'B'), create('src/new', 'x')), calls(...everywhere('B', '$& 2'))];
  const done = await work(agent, prompts);
  expect(Object.keys(FILES).filter((path) => !done.disks[2][path].includes('$& 2'))).toEqual([]);
  await expectEveryTurn(done);
});

test("the edits of Claude Code's subagent are derived", async () => {
  const { edit, create } = TOOLS['claude-code'];
  const prompt = calls(...edit('lf', 'b', 'B'), create('new', 'x'));
  const task = { description: 'Edit', prompt, subagent_type: 'general-purpose', run_in_background: false };
  const done = await work('claude-code', [calls(['Agent', task])]);
  expect(done.disks[1]).toMatchObject({ lf: 'a\nB\n\tc\n', new: 'x\n' });
  await expectEveryTurn(done);
});

/** What a user does under `/hooks`: Codex lists its hooks, and their hashes go into its settings. */
async function trustCodexHooks() {
  const server = spawn('codex', ['app-server'], { cwd: machine.workspace, env: machine.env });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [machine.workspace] } });
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks) {
      const trust = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(join(machine.home, '.codex/config.toml'), trust);
    }
    break;
  }
  server.kill();
}

test.each(['claude-code', 'codex'])('the hook records what the commands of %s do', async (agent) => {
  await machine.coppice('hook', 'install', agent);
  if (agent === 'codex') await trustCodexHooks();
  put(machine.workspace, { '.gitignore': 'secret\n', secret: 'mine' });
  const refs = git(machine.workspace, 'show-ref');

  const run = (command) => (agent === 'codex' ? ['exec_command', { cmd: command }] : ['Bash', { command }]);
  const done = await work(agent, [
    calls(run('mv lf moved && chmod +x moved'), run("printf '\\0\\377' > binary; rm large")),
    calls(...TOOLS[agent].edit('crlf', 'b', 'B'), run('ln -s moved link; echo more >> crlf')),
  ]);
  expect(done.disks[2]).toMatchObject({ moved: `+x ${FILES.lf}`, binary: '\0\xff', link: '-> moved' });
  await expectEveryTurn(done);
  const journal = () => readFileSync(join(machine.home, `.coppice/sessions/${done.id}.jsonl`), 'utf8');
  const firstStep = /"targetId":"(\w+)","moment":"step"/.exec(journal())[1];
  const changed = await machine.coppice('diff', done.id, '--from', '0', '--at', firstStep);
  expect(changed.map(({ path }) => path)).toEqual(['lf', 'moved']);

  // A branch that is handed back and carried on in a terminal gets its files in the same tree.
  const { resumeCommand } = await machine.coppice('export', done.id, '--to', agent);
  const [, ...resume] = await machine.wordsOf(resumeCommand);
  await machine.ask([...PROGRAMS[agent], ...resume], calls(run('rm binary')));
  await machine.coppice('sync');
  const lastPrompt = [...journal().matchAll(/"type":"prompt","id":"(\w+)"/g)].at(-1)[1];
  expect(await machine.coppice('diff', done.id, '--at', lastPrompt)).toMatchObject([
    { path: 'binary', status: 'deleted' },
  ]);
  expect(git(machine.workspace, 'show-ref')).toBe(refs);
  expect(JSON.stringify(machine.requests)).not.toContain('coppice-hook');
});
