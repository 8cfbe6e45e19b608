import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeTranscripts } from '../../scripts/bench/transcripts';
import { expect, test } from '../support/fixtures';
import { askClaudeCode, put } from './found-sessions';

test('sessions of every agent and project are listed, hold still, and are kept', async ({ editor }, info) => {
  const { home, workspace } = editor;
  const older = await put(home, 'claude-code', 'Why is the build slow?', join(workspace, 'packages/api'), 3);
  await put(home, 'codex', 'Add a retry to the uploader', workspace, 2);
  await put(home, 'copilot-cli', 'Rename the billing module', workspace, 1);
  await put(home, 'pi', 'Plan the garden', '/projects/garden', 5);
  const chats = ['Soup', 'Bread'].map((title) => ({
    uuid: title,
    name: title,
    chat_messages: [{ uuid: 'm', sender: 'human', text: `How is ${title} made?` }],
  }));
  await editor.writeFile('account.json', JSON.stringify(chats));

  const workbench = await editor.openWindow();
  const { sideBar, quickInput, graph, page } = workbench;
  await page.locator('.activitybar').getByRole('tab', { name: 'Coppice', exact: true }).click();
  const rows = sideBar.getByRole('treeitem');
  const row = (text) => rows.filter({ hasText: text }).first();
  const listed = [
    /This workspace/,
    /billing.*Copilot CLI/,
    /Add a retry to the uplo…2d · Codex/,
    /build slow.*Claude Code.* · api/,
    /Other workspaces/,
  ];
  await expect(rows).toHaveText(listed);
  await expect(workbench.notification('about 1 MB for the 4 sessions here')).toBeVisible();

  await row('build slow').click();
  await askClaudeCode(older, 'And the tests?');
  await expect(graph.locator('.conversation')).toContainText('And the tests?');
  await expect(row('build slow')).toContainText(/now · Claude Code · open here/);
  await expect(rows).toHaveText(listed);
  await page.screenshot({ path: info.outputPath('listed.png') });

  await workbench.chooseFromContextMenu(row('Add a retry'), 'Pin');
  await expect(rows.nth(1)).toContainText('Add a retry');

  await workbench.runCommand('Notifications: Show Notifications');
  await page.getByRole('button', { name: 'Protect My Work…' }).last().click();
  await expect(workbench.dialog).toContainText('settings.json');
  await page.screenshot({ path: info.outputPath('protect.png') });
  await workbench.clickButton('Keep and Record');
  await expect(graph.getByRole('button', { name: 'Review Your Latest Session' })).toBeVisible();
  expect(await readFile(join(home, '.claude/settings.json'), 'utf8')).toContain('PostToolUse');
  await expect.poll(() => editor.cliJson('list'), { timeout: 60_000 }).toHaveLength(4);
  await rm(older);

  await workbench.chat.submit('/resume account.json');
  await quickInput.choose('All 2 conversations');
  await expect(row('Soup')).toBeVisible();
  await expect(rows).toHaveText([
    /This workspace/,
    /./,
    /./,
    /./,
    /Other workspaces/,
    /^Claude.ai2$/,
    /Claude.ai/,
    /Claude.ai/,
    /garden/,
  ]);
  await expect(row('build slow')).toContainText('Claude Code');
  await page.screenshot({ path: info.outputPath('kept.png') });

  await workbench.runCommand('Coppice: Filter Sessions by Agent');
  await quickInput.choose('Codex');
  await expect(rows).toHaveText([/This workspace/, /Add a retry/]);
  await expect(sideBar).toContainText('Only sessions of Codex.');
  await row('Add a retry').hover();
  await sideBar.getByRole('button', { name: "Show All Agents' Sessions" }).click();
  await expect(row('build slow')).toBeVisible();

  await writeTranscripts(home, { sessions: 8, bytes: 1e6 });
  await workbench.runCommand("Coppice: Sync Other Agents' Sessions");
  await expect.poll(() => editor.cliJson('list'), { timeout: 120_000 }).toHaveLength(6 + 8);
  await expect(workbench.notification(/and found \d+ sessions unchanged\.$/)).toBeVisible();
  await page.screenshot({ path: info.outputPath('synced.png') });
});
