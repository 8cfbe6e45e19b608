import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { call, resultsSeen } from '../support/model-server';
import { repository } from '../support/repository';
import { workspaceBytes } from './helpers';

test('a second task runs in a worktree, and the first calls when it waits', async ({
  editor,
  model,
}, info) => {
  repository(editor.workspace, { beds: 'empty\n' });
  const graph = await Navigator.open(editor);
  const { root, workbench } = graph;
  let carryOn;
  model.queue({
    text: 'Digging',
    rest: new Promise((go) => (carryOn = go)),
    ...call('create_file', { path: 'pond', content: 'water' }),
  });
  await graph.submit('Dig a pond');
  await expect(graph.conversation).toContainText('Digging');
  await graph.submit('Add lilies');
  await expect(root.getByRole('group', { name: 'Queue' })).toContainText('Add lilies');
  model.queue('About a metre.');
  await graph.submit('/btw how deep?');
  await expect(graph.pane).toContainText('About a metre.');
  await workbench.screenshot(info.outputPath('aside.png'));

  await graph.submit('/new');
  await expect(root.getByText('“Dig a pond” is at work in this folder.')).toBeVisible();
  await graph.button('Use a worktree').click();
  await graph.button('Make the worktree').click();
  await expect(graph.button('Finish…')).toBeVisible();
  model.queue(
    call('create_file', { path: 'hedge', content: 'hazel' }),
    call('history_search', { query: 'pond' }),
    'Planted.',
  );
  await graph.submit('Plant a hedge');
  await graph.button('Allow').click();
  await graph.expectReply('Planted.');
  expect([await workspaceBytes(editor, 'hedge'), resultsSeen(model).at(-1)]).toEqual([
    null,
    expect.stringContaining('asked: Dig a pond'),
  ]);

  await workbench.page
    .locator('.activitybar')
    .getByRole('tab', { name: /^Coppice/ })
    .click();
  carryOn('');
  await expect(workbench.notification('“Dig a pond” is waiting for you')).toBeVisible();
  await expect(workbench.sideBar.getByRole('treeitem').nth(1)).toContainText(/Dig a pond.*waiting/i);
  await workbench.screenshot(info.outputPath('waiting.png'));
  await workbench.clickButton('Show');
  await graph.button('Allow').click();
  await graph.expectReply('Reply to Add lilies');
  expect(model.lastRequest.prompts).toEqual(['Dig a pond', 'Add lilies']);

  const hedge = workbench.sideBar.getByRole('treeitem').filter({ hasText: 'Plant a hedge' });
  await workbench.chooseFromContextMenu(hedge, 'Open in a Tab');
  await expect(workbench.activeTab).toContainText('Plant a hedge');
  const frames = workbench.page.locator('iframe.webview').filter({ visible: true });
  const finishes = [0, 1].map((at) =>
    graph.button('Finish…', frames.nth(at).contentFrame().frameLocator('#active-frame')),
  );
  const expectBothPages = async () => {
    await expect(frames).toHaveCount(2);
    await expect.poll(() => Promise.all(finishes.map((it) => it.count()))).toContain(1);
  };
  // The editor brings back only a tab whose page has said which session it shows.
  await expectBothPages();
  await workbench.reload();
  await expectBothPages();
  await workbench.screenshot(info.outputPath('tabs.png'));
  await finishes[await finishes[1].count()].click();
  await workbench.quickInput.choose('Merge into the main folder');
  await expect(workbench.quickInput.root).toContainText('Merge the worktree');
  await workbench.quickInput.input.press('Enter');
  await expect.poll(async () => String(await workspaceBytes(editor, 'hedge'))).toBe('hazel');
});

test('a side question makes way for an approval, and can be merged', async ({ editor, model }, info) => {
  const graph = await Navigator.open(editor);
  let carryOn;
  const rest = new Promise((go) => (carryOn = go));
  model.queue({ text: 'Digging', rest, ...call('create_file', { path: 'pond', content: 'water' }) });
  await graph.submit('Dig a pond');
  await expect(graph.conversation).toContainText('Digging');
  model.queue('About a metre.', 'Dug.', 'Mostly frogs.');
  await graph.submit('/btw how deep?');
  await expect(graph.pane).toContainText('About a metre.');
  carryOn('');
  await graph.button('Allow').click();
  await graph.expectReply('Dug.');

  await graph.submit('/btw who lives there?');
  await expect(graph.pane).toContainText('Mostly frogs.');
  await graph.button('Merge into the conversation').click();
  await expect(graph.conversation).toContainText('Merged the side question');
  await graph.workbench.screenshot(info.outputPath('merged.png'));
  await graph.send('Go on');
  expect(JSON.stringify(model.lastRequest.messages)).toContain('Mostly frogs.');
  expect(JSON.stringify(model.lastRequest.messages)).not.toContain('About a metre.');
});
