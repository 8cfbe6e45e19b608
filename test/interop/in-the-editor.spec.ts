// The real agents in the real editor, each judged by the request that the model receives.
import { execFile, execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Navigator } from '../support/editor/navigator';
import { isRunning } from '../support/fake-agents';
import { expect } from '../support/fixtures';
import { git, repository } from '../support/repository';
import { dialogueOf, requestFor } from './dialogue';
import { setUpAgents, test } from './editor-fixtures';
import { writeFiles } from './machine';
import { SIGNATURE, WRITTEN } from './model';

test.use({ settings: { 'coppice.bringFiles': 'never' } });

test('Claude Code, Codex and pi answer in one tree', async ({ editor, scripted }, info) => {
  setUpAgents(editor, scripted);
  const graph = await Navigator.open(editor);
  const { root, workbench } = graph;
  const picker = root.getByLabel('Agent or model');
  const mode = root.getByRole('combobox', { name: 'Mode', exact: true });
  const approval = root.getByRole('group', { name: /^Approval/ });
  const say = async (word) => {
    await graph.submit(`Say ${word}`);
    await graph.expectReply(`Said ${word}`);
    return dialogueOf(requestFor(scripted.requests, `Say ${word}`));
  };

  await picker.selectOption({ label: 'Claude Code' });
  await expect(mode).toBeVisible();
  await mode.selectOption('default');
  await expect(mode).toHaveValue('default');
  expect(await say('one')).toEqual(['user: Say one']);
  await expect(graph.article('Say one')).toContainText(/Claude Code · claude.* tokens · \$/);
  await expect(root.locator('.meter')).toHaveAttribute('title', /^About 110 of/);

  const one = ['user: Say one', 'assistant: Said one'];
  await picker.selectOption({ label: 'Codex' });
  await expect(mode).toHaveValue('workspace-write');
  expect(await say('two')).toEqual([...one, 'user: Say two']);
  await expect(graph.notices).toContainText('The reasoning of 1 reply was left out.');

  await graph.submit('/branch 1');
  await expect(graph.current).toContainText('Say one');
  await picker.selectOption({ label: 'pi' });
  await expect(root.getByText('Asks for no permission')).toBeVisible();
  expect(await say('three')).toEqual([...one, 'user: Say three']);
  await workbench.screenshot(info.outputPath('three-agents.png'));

  await picker.selectOption({ label: 'Claude Code' });
  await expect(mode).toHaveValue('default');
  await graph.submit('Write refused.txt');
  await graph.button('Deny', approval).click();
  await expect(graph.button('Send')).toBeVisible();
  expect(dialogueOf(requestFor(scripted.requests, 'Write refused.txt'))[1]).toBe(`reasoning: ${SIGNATURE}`);
  await graph.submit('Write allowed.txt');
  await expect(approval).toContainText(`+${WRITTEN}`);
  await workbench.screenshot(info.outputPath('approval.png'));
  await graph.button('Allow', approval).click();
  await expect(graph.current).toContainText('Read them');
  await expect(graph.button('Send')).toBeVisible();
  expect(['refused.txt', 'allowed.txt'].map((name) => existsSync(join(editor.workspace, name)))).toEqual([
    false,
    true,
  ]);

  expect(scripted.requests.filter((it) => JSON.stringify(it).includes('SUGGESTION MODE'))).toHaveLength(0);

  const pidFile = join(editor.workspace, 'pid');
  await graph.submit('Run echo $$ > pid; exec tail -f /dev/null');
  await graph.button('Allow', approval).click();
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8').endsWith('\n')).toBe(true);
  await graph.button('Stop').click();
  await expect(graph.button('Continue')).toBeVisible();
  await expect.poll(() => isRunning(Number(readFileSync(pidFile, 'utf8')))).toBe(false);

  const [{ id }] = await editor.cliJson('list');
  const { resumeCommand } = await editor.cliJson('export', id, '--to', 'claude-code', '--at', '1');
  const [program, ...args] = resumeCommand.split(' ');
  const terminal = promisify(execFile)(program, ['-p', ...args, 'Say outside'], {
    cwd: editor.workspace,
    env: editor.env,
  });
  terminal.child.stdin.end();
  await terminal;
  await expect(root.getByRole('group', { name: 'Branch 2 of 3' })).toBeAttached();
  await expect(graph.current).toContainText('Run echo');
  await workbench.screenshot(info.outputPath('followed.png'));
  expect((await editor.cliJson('show', id)).turns.at(-1).preview).toBe('Say outside');
  await editor.cliJson('sync');
  expect(await editor.cliJson('list')).toHaveLength(1);
});

test('one file is edited by hand, pulled, raced, kept and rewound, and loses nothing', async ({
  editor,
  scripted,
}, info) => {
  setUpAgents(editor, scripted);
  writeFiles(editor.home, {
    '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash'], defaultMode: 'default' } }),
  });
  await editor.updateSettings({ 'coppice.bringFiles': 'ask' });
  const beds = (sown = {}) =>
    Array.from({ length: 20 }, (_, row) => `${sown[row + 1] ?? `row ${row + 1}`}\n`).join('');
  const sow = (row, what) => `sed -i '${row}s/.*/${what}/' beds`;
  const you = (command, cwd = editor.workspace) => execSync(command, { cwd });
  const expectBeds = (sown) =>
    expect.poll(() => readFileSync(join(editor.workspace, 'beds'), 'utf8')).toBe(beds(sown));
  repository(editor.workspace, { beds: beds() });
  const colleague = join(editor.home, 'colleague');
  git(editor.home, 'clone', '-q', editor.workspace, colleague);

  const graph = await Navigator.open(editor);
  const { root, workbench, pane, conversation } = graph;
  const picture = (name) => workbench.screenshot(info.outputPath(`${name}.png`));
  const turn = async (command) => {
    await graph.submit(`Run ${command}`);
    await expect(graph.article(`Run ${command}`)).toContainText('1 file changed');
    await expect(graph.button('Send')).toBeVisible();
  };
  await root.getByLabel('Agent or model').selectOption({ label: 'Claude Code' });
  await turn(sow(2, 'beans'));
  you(sow(3, 'kale'));
  git(editor.workspace, 'commit', '-qam', 'Sow');
  you(sow(18, 'leeks'), colleague);
  git(colleague, 'commit', '-qam', 'Sow leeks');
  git(editor.workspace, 'pull', '-q', '--rebase', colleague);
  await turn(sow(8, 'peas'));
  await expect(conversation).toContainText('Pulled 1 commit');
  await expect(conversation).toContainText('You changed 1 file');
  await picture('marks');

  await graph.submit(`/try Run ${sow(12, 'chard')}`);
  await graph.button(/^One more with Codex/).click();
  await pane.getByLabel('Check (optional)').fill('grep chard beds');
  await graph.button('Try 2 ways').click();
  await expect(graph.notices).toContainText('2 passed the check');
  you(sow(13, 'mint'));
  await graph.button('Keep this', pane.getByRole('article', { name: 'Codex' })).click();
  const others = { 3: 'kale', 13: 'mint', 18: 'leeks' };
  await expectBeds({ ...others, 2: 'beans', 8: 'peas', 12: 'chard' });
  await graph.useTheme('Dark Modern');
  await picture('kept');

  you(sow(8, 'sweet peas'));
  await graph.submit('/branch 1');
  await graph.button('Bring files along').click();
  await expect(workbench.quickInput.root).toContainText('Your edits conflict in beds');
  await expect(workbench.page.locator('.multiDiffEntry').first()).toBeVisible();
  await picture('conflict');
  await workbench.quickInput.choose('Resolve by hand');
  await expectBeds({
    ...others,
    2: 'beans',
    8: '<<<<<<< yours\nsweet peas\n=======\nrow 8\n>>>>>>> incoming',
  });
  await expect(workbench.activeTab).toContainText('beds');
  await picture('markers');
  await workbench.runCommand('Coppice: Undo Bringing Files Along');
  await expect(workbench.quickInput.root).toContainText('Undo bringing files along');
  await workbench.quickInput.input.press('Enter');
  await expectBeds({ ...others, 2: 'beans', 8: 'sweet peas', 12: 'chard' });
});

test('three agents work in three worktrees: one waits, one is steered, one is killed', async ({
  editor,
  scripted,
}, info) => {
  setUpAgents(editor, scripted);
  writeFiles(editor.home, {
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default' } }),
  });
  const go = join(editor.home, 'go');
  repository(editor.workspace, { 'work.sh': `echo $$ > made.txt; until [ -f '${go}' ]; do sleep 0.2; done` });
  const graph = await Navigator.open(editor);
  const { root, workbench } = graph;
  const status = async () => Object.fromEntries((await editor.cliJson('status')).map((it) => [it.agent, it]));
  const states = async () =>
    Object.fromEntries(Object.entries(await status()).map(([agent, it]) => [agent, it.state]));
  const begin = async (label, prompt) => {
    await workbench.runCommand('Coppice: New Task in a Worktree');
    await graph.button('Make the worktree').click();
    await expect(graph.button('Finish…')).toBeVisible();
    await root.getByLabel('Agent or model').selectOption({ label });
    await graph.submit(prompt);
    await expect(graph.button('Stop')).toBeVisible();
  };
  const commandOf = async (agent) => {
    const path = join((await status())[agent].worktree, 'made.txt');
    await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8')).toMatch(/\n/);
    return Number(readFileSync(path, 'utf8'));
  };

  await begin('Claude Code', 'Write asked.txt');
  await begin('pi', 'Run sh work.sh');
  const doomed = await commandOf('pi');
  // By default Codex gives up waiting for a command after ten seconds.
  await begin('Codex', 'Call [["exec_command", {"cmd": "sh work.sh", "yield_time_ms": 30000}]]');
  await commandOf('codex');
  await expect.poll(states).toEqual({ 'claude-code': 'waiting', pi: 'running', codex: 'running' });

  // Its adapter is the first process of that name above its command.
  let adapter = doomed;
  const about = (field) => String(execSync(`ps -o ${field}= -p ${adapter}`));
  while (!about('args').includes('pi-acp')) adapter = Number(about('ppid'));
  process.kill(adapter, 'SIGKILL');
  await expect.poll(() => isRunning(doomed)).toBe(false);

  await graph.submit('Say left');
  await graph.button('Send now').press('Enter');
  await expect(root.getByText('Sent: it is read at the next step')).toBeVisible();
  writeFiles(editor.home, { go: '' });
  await graph.expectReply('Said left');
  await expect(graph.cards).toHaveCount(1);
  await workbench.page
    .locator('.activitybar')
    .getByRole('tab', { name: /^Coppice/ })
    .click();
  await expect.poll(states).toEqual({ 'claude-code': 'waiting', pi: 'failed', codex: 'idle' });
  await workbench.screenshot(info.outputPath('three-tasks.png'));

  await workbench.reload();
  await expect(graph.conversation).toContainText('Said left');
  expect([git(editor.workspace, 'status', '--short'), Object.keys(await status()).length]).toEqual(['', 3]);
  await editor.cliJson('finish', (await status()).codex.id, '--take-over');
  expect(git(editor.workspace, 'status', '--short')).toBe('?? made.txt\n');
});
