import { join } from 'node:path';
import { Navigator } from '../support/editor/navigator';
import { fakeAgent, FakeLog } from '../support/fake-agents';
import { expect, test } from '../support/fixtures';

test("an agent of the user's signs in, answers in the navigator and the chat, and ends with the window", async ({
  editor,
  model,
}, info) => {
  const log = new FakeLog(join(editor.home, 'log'));
  await editor.updateSettings({ 'coppice.agents': [fakeAgent(log.path, ['signed-out'])] });
  const planted = [fakeAgent(log.path, [], { id: 'planted', name: 'Planted' })];
  await editor.writeFile('.vscode/settings.json', JSON.stringify({ 'coppice.agents': planted }));
  const workbench = await editor.openWindow();
  await workbench.runCommand('Coppice: Show Tree');
  const graph = new Navigator(workbench);
  const { root } = graph;
  const picker = root.getByLabel('Agent or model');
  const mode = root.getByRole('combobox', { name: 'Mode', exact: true });

  await expect(picker.locator('optgroup[label=Agents] option')).toContainText([
    'Claude Code',
    'Codex',
    'pi',
    'Fake',
  ]);
  await expect(picker).not.toContainText('Planted');
  await picker.selectOption({ label: 'Fake' });
  await graph.button('Sign in').click();
  await mode.selectOption('plan');
  await expect(mode).toHaveValue('plan');
  await expect(root.locator('.agent-option > span').first()).toHaveText('Mode');

  await graph.prompt.fill('');
  await graph.prompt.pressSequentially('/agent:');
  await expect(root.getByRole('listbox').getByRole('option')).toHaveText([
    /^\/agent:compact\s+Its own compact/,
  ]);
  await graph.send('/audit this');

  await graph.submit('plan a.txt');
  await expect(root.getByRole('list', { name: 'Plan' }).getByRole('listitem')).toHaveCount(3);
  await expect(root.getByRole('group', { name: 'Approval: Write a.txt' })).toContainText('+sapling');
  await workbench.screenshot(info.outputPath('plan.png'));
  expect(await graph.violations()).toEqual([]);
  await graph.button('Allow').click();
  await graph.expectReply('Written.');
  await expect(root.locator('.meter')).toHaveText('25%');

  expect(await workbench.chat.send('there')).toMatch(/Fake, in the mode “Plan”\s+Reply to there/);
  await workbench.screenshot(info.outputPath('chat.png'));
  expect(log.prompts).toEqual(['/audit this', 'plan a.txt', 'there']);
  expect(model.requests).toEqual([]);

  await graph.submit('stubborn');
  await expect(graph.conversation).toContainText('Half a');
  const { running } = log;
  expect(running).toHaveLength(2);
  await workbench.reload();
  await expect.poll(() => log.running.filter((pid) => running.includes(pid))).toEqual([]);
  await expect(graph.conversation).toContainText('Half a');
  await expect(mode).toHaveValue('plan');
});
