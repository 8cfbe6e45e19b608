import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { claude, SESSION } from '../unit/formats/agent-records';

const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';

function put(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

test('the palette installs the hook, whose record shows in its turn, and removes it', async ({
  editor,
}, info) => {
  put(editor.home, { '.claude/settings.json': OWN_SETTINGS });
  put(editor.workspace, { 'notes.txt': 'one\n' });
  const settings = () => readFileSync(join(editor.home, '.claude/settings.json'), 'utf8');
  const navigator = await Navigator.open(editor);
  const { workbench } = navigator;
  await workbench.runCommand('Coppice: Install Recording Hook');
  await workbench.quickInput.choose('Claude Code');
  await expect(workbench.dialog).toContainText('UserPromptSubmit');
  await workbench.screenshot(info.outputPath('install.png'));
  expect(settings()).toBe(OWN_SETTINGS);
  await workbench.clickButton('Install');
  await expect(navigator.notices).toContainText('The hook for Claude Code is now in');

  // An older version's program is renewed when the extension starts.
  const program = join(editor.coppiceHome, 'hook/coppice-hook.cjs');
  writeFileSync(program, '');
  await workbench.reload();
  await expect.poll(() => readFileSync(program, 'utf8')).not.toBe('');

  const fire = (hook_event_name) => {
    const input = JSON.stringify({
      hook_event_name,
      session_id: SESSION,
      prompt_id: 'p1',
      cwd: editor.workspace,
    });
    execSync(JSON.parse(settings()).hooks[hook_event_name][0].hooks[0].command, { input, env: editor.env });
  };
  fire('UserPromptSubmit');
  put(editor.workspace, { 'made.txt': 'by a command\n' });
  await workbench.runCommand('Go to File...');
  await workbench.quickInput.choose('notes.txt', 'notes.txt');
  await workbench.page.locator('.view-line', { hasText: 'one' }).click();
  await workbench.page.keyboard.type(' by hand');
  await workbench.runCommand('File: Save');
  await expect.poll(() => readFileSync(join(editor.workspace, 'notes.txt'), 'utf8')).toContain('by hand');
  await workbench.runCommand('Coppice: Show Tree');
  fire('Stop');

  const records = [
    claude.user('u1', null, 'Make a file', { promptId: 'p1' }),
    claude.reply('u2', 'u1', claude.call('c1', 'Bash', { command: 'make' })),
    claude.result('u3', 'u2', 'c1'),
    claude.reply('u4', 'u3', 'Made it.'),
  ];
  const transcript = `.claude/projects/${editor.workspace.replace(/[^A-Za-z0-9]/g, '-')}/${SESSION}.jsonl`;
  put(editor.home, {
    [transcript]: records.map((it) => `${JSON.stringify({ ...it, cwd: editor.workspace })}\n`).join(''),
  });
  await navigator.resume(join(editor.home, transcript));
  await expect(navigator.conversation).toContainText('made.txt');
  await expect(navigator.conversation).toContainText('Meanwhile: You changed 1 file');
  await workbench.screenshot(info.outputPath('turn.png'));

  await workbench.runCommand('Coppice: Remove Recording Hook');
  await workbench.quickInput.choose('Claude Code');
  await expect.poll(settings).toBe(OWN_SETTINGS);
});
