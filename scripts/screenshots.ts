// Takes the pictures of the walkthrough and the README, in the packaged extension.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, type Locator } from '@playwright/test';
import { Navigator } from '../test/support/editor/navigator';
import { Editor, installVsix, scratchFolder } from '../test/support/editor/editor';
import { ModelServer } from '../test/support/model-server';
import { launchBrowser } from './editor/browser';
import { ensureCodeServer } from './editor/install-code-server';
import { packageExtension } from './editor/package';
import { ROOT } from './editor/programs';
import { addLongSession } from './screenshots/long-session';
import { addOtherAgents } from './screenshots/other-agents';
import { Studio } from './screenshots/studio';

async function takeSamplePictures(editor: Editor): Promise<void> {
  const project = join(editor.home, 'search-api');
  await mkdir(project);
  await addOtherAgents(editor.home, project);
  const workbench = await editor.openWindow(project);
  const { page, sideBar } = workbench;
  const graph = new Navigator(workbench);
  const studio = new Studio(page);
  const cards = (...ids: string[]): Locator[] => ids.map((id) => graph.card(id));

  await workbench.hideSideBars();
  await workbench.runCommand('Coppice: Open Sample Session');
  await graph.button('Fit the tree').click();
  await studio.crop('tree', cards('ask', 'redis', 'memory', 'sweep', 'oldest'));
  await graph.card('bucket').click();
  await graph.prompt.fill('Now share the limit between two servers.');
  await studio.crop('chat', [graph.root.locator('.side')], 0);

  await graph.press('bucket', 'Rewind to here');
  await expect(graph.button('Confirm')).toBeVisible();
  await studio.crop('move', cards('ask', 'window', 'test'));
  await graph.button('Cancel').click();

  await graph.choose('sweep', 'Compare attempts');
  await graph.pane.locator('.check summary').nth(1).click();
  await studio.crop('race', [graph.pane.locator('.pane-head'), graph.pane.locator('.ways')], 0);
  await graph.button('Close').click();

  await page.locator('.activitybar').getByRole('tab', { name: 'Coppice', exact: true }).click();
  await studio.widen(sideBar, 'right', 440);
  const last = sideBar.getByRole('treeitem').filter({ hasText: 'upgrade notes' });
  await expect(last).toBeVisible();
  await studio.crop(
    'sessions',
    [page.getByRole('tab', { name: /^Explorer/ }), sideBar.locator('.title').first(), last],
    0,
  );
}

async function takeReviewPictures(editor: Editor, model: ModelServer): Promise<void> {
  const graph = await Navigator.open(editor, await addLongSession(editor, model));
  const { page, sideBar } = graph.workbench;
  const studio = new Studio(page);
  await graph.submit('/name Paginate the search results');
  await graph.button('Dismiss').click();
  await graph.button('Review changes').click();
  const diff = page.locator('.monaco-diff-editor');
  await expect(diff).toContainText('total');
  await studio.crop(
    'review',
    [diff.locator('.editor.modified .view-line').first(), diff.locator('.editor.modified .view-line').last()],
    40,
  );
  await page.getByRole('tab', { name: /to review/ }).click({ button: 'middle' });
  await studio.widen(sideBar, 'right', 330);
  await expect(sideBar).toContainText('search.js');
  await studio.whole(join(ROOT, 'docs/images/coppice.png'));
}

await ensureCodeServer();
const folder = await scratchFolder();
const extensions = await installVsix(await packageExtension(), folder);
const browser = await launchBrowser();
const model = await new ModelServer({
  models: ['sample'].map((id) => ({ id })),
}).start();
const editor = await Editor.start(browser, extensions, {
  model,
  settings: { 'workbench.colorTheme': 'Dark Modern' },
  page: { viewport: { width: 1640, height: 860 }, deviceScaleFactor: 1.5, colorScheme: 'dark' },
});
try {
  await takeSamplePictures(editor);
  await takeReviewPictures(editor, model);
} catch (error) {
  await editor.saveEvidence(join(ROOT, 'test-results/screenshots'));
  throw error;
} finally {
  await editor.stop();
  await Promise.all([model.stop(), browser.close(), rm(folder, { recursive: true })]);
}
