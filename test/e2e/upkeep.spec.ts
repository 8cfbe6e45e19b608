import { appendFile } from 'node:fs/promises';
import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { journalFiles, journalPath, newestSession } from './helpers';

test('a deletion reaches a following window and is undone; damage is named, marked and repaired', async ({
  editor,
}, info) => {
  const first = await Navigator.open(editor);
  const { workbench } = first;
  await first.send('alpha');
  const { id } = await newestSession(editor);
  const second = await Navigator.open(editor);
  await second.submit(`/resume ${id}`);
  const banner = second.workbench.graph.locator('.banner');
  await expect(banner).toContainText('You are following it live');

  await workbench.page.bringToFront();
  await workbench.page.locator('.activitybar').getByRole('tab', { name: 'Coppice', exact: true }).click();
  const row = workbench.sideBar.getByRole('treeitem').filter({ hasText: 'alpha' });
  await workbench.chooseFromContextMenu(row, 'Delete…');
  await workbench.clickButton('Delete');
  await expect(first.notices).toContainText('Deleted “alpha”');
  await workbench.page.screenshot({ path: info.outputPath('deleted.png') });
  expect(await journalFiles(editor)).toEqual([]);

  await second.workbench.page.bringToFront();
  await expect(banner).toContainText('deleted in another window');
  await second.workbench.page.screenshot({ path: info.outputPath('following.png') });
  await workbench.page.bringToFront();
  await first.button('Undo').click();
  await expect(first.prompts).toHaveText(['alpha']);

  await appendFile(journalPath(editor, id), 'not an entry\n');
  await first.send('beta');
  await workbench.runCommand('Coppice: Check Sessions');
  await expect(first.notices).toContainText('“alpha” is damaged');
  await expect(row).toContainText('damaged');
  await workbench.page.screenshot({ path: info.outputPath('damaged.png') });
  await first.button('Repair').click();
  await expect(first.notices).toContainText('Repaired “alpha”');
  await expect(row).not.toContainText('damaged');
});
