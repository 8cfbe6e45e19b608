import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { Navigator } from '../support/editor/navigator';
import { piSession } from './helpers';

test.use({ settings: { 'coppice.endpoints': [] } });

test('with no model, the walkthrough has its pictures and the sample can be explored', async ({
  editor,
  workbench,
}) => {
  const graph = new Navigator(workbench);
  const { page } = workbench;
  await page.keyboard.press('ControlOrMeta+B');

  await workbench.runCommand('Welcome: Open Walkthrough...');
  await workbench.quickInput.choose('Get Started with Coppice');
  const steps = page.locator('.getting-started-step');
  await expect(steps).toHaveCount(6);
  for (const step of await steps.all()) {
    await step.locator('.step-title').click();
    const picture = page.getByAltText(await step.locator('.step-title').innerText());
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  }

  await workbench.runCommand('Coppice: Show Tree');
  await graph.submit('hello');
  await expect(graph.notices).toContainText('No model is available yet');
  await expect(graph.prompt).toHaveValue('hello');
  await graph.button('Explore the sample').click();
  await expect(graph.root.getByText('This is a sample.')).toBeVisible();
  await workbench.runCommand('View: Toggle Secondary Side Bar Visibility');
  await graph.button('Fit the tree').click();
  await graph.choose('window', 'Compare with the current branch');
  await expect(graph.pane).toContainText('dead end2 turns');
  await graph.button('Close').click();
  await graph.press('memory', 'Branch here');
  await expect(graph.notices).toContainText('Moved to turn 3');
  await graph.choose('empty', 'Compare attempts');
  await expect(graph.pane.locator('.facts .fact')).toHaveText(['Passed', 'Check failed', 'Passed']);
  await workbench.screenshot(test.info().outputPath('race.png'));
  await graph.button('Keep this').last().click();
  await expect(graph.notices).toContainText('Brought 1 file');
  await graph.press('window', 'Fork here');
  await expect(graph.notices).toContainText(/Forked “.+” at turn 2 .+ The source is/);
  await expect(graph.cards).toHaveCount(2);
  expect(await readdir(editor.workspace)).toEqual([]);

  const folder = join(editor.home, '.pi/agent/sessions/--elsewhere--');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'one.jsonl'), piSession('/elsewhere', ['my own work']));
  await workbench.runCommand('Coppice: Open Sample Session');
  await graph.button('Open your latest pi session').click();
  await expect(graph.prompts).toHaveText(['my own work']);
});
