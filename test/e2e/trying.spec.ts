import { Navigator } from '../support/editor/navigator';
import { Workbench } from '../support/editor/workbench';
import { expect, test } from '../support/fixtures';
import { call } from '../support/model-server';
import { repository } from '../support/repository';
import { workspaceBytes } from './helpers';

const run = (command) => call('run_command', { command });
const picture = ({ workbench }, name) => workbench.screenshot(test.info().outputPath(`${name}.png`));

test('two attempts are approved, judged, followed up across a reload, and one is kept', async ({
  editor,
  model,
}) => {
  repository(editor.workspace, { 'limit.js': 'slow\n' });
  const graph = await Navigator.open(editor);
  const { pane, workbench } = graph;
  await graph.send('plan');

  await graph.submit('/try make it fast');
  await expect(graph.prompt).toHaveValue('make it fast');
  await expect(pane.getByLabel(/^Attempts with scripted/)).toHaveText('1');
  await graph.button(/^One more with scripted/).click();
  await pane.getByLabel('Check (optional)').fill('cat limit.js; grep -q fast limit.js');
  await picture(graph, 'form');
  model.queue(
    run('echo fast > limit.js'),
    run('echo broken > limit.js; echo x > notes.md'),
    'I broke it.',
    'I made it fast.',
  );
  await graph.button('Try 2 ways').click();

  const ways = pane.getByRole('article');
  await expect(graph.cards.filter({ hasText: 'Waiting for you' })).toHaveCount(2);
  await picture(graph, 'asking');
  const [good, bad] = ['echo fast', 'echo broken'].map((text) => ways.filter({ hasText: text }));
  await graph.button('Allow', bad).click();
  await expect(ways.filter({ hasText: 'Check failed' })).toContainText('2 files changed');
  await graph.button('Allow', good).click();
  const passed = ways.filter({ hasText: 'Passed' });
  await passed.locator('.check summary').click();
  await expect(passed.locator('.check pre')).toHaveText(/grep -q fast limit.js\s+fast$/);
  await expect(graph.notices).toContainText('2 attempts have ended: 1 passed the check.');
  await expect(graph.current).toContainText('plan');
  expect(String(await workspaceBytes(editor, 'limit.js'))).toBe('slow\n');
  await picture(graph, 'judged');
  expect(await graph.violations()).toEqual([]);

  await workbench.reload();
  model.queue('It is fast now.');
  await passed.getByPlaceholder('Follow up in its copy').fill('explain it');
  await graph.keys('Enter');
  await expect(passed.filter({ hasText: '1 follow-up' })).toContainText('It is fast now.');
  await graph.button('Keep this', passed).click();
  await expect(graph.notices).toContainText('Brought 1 file');
  expect(String(await workspaceBytes(editor, 'limit.js'))).toBe('fast\n');
  await expect(pane).toBeHidden();
  await graph.button('Compare attempts').last().click();
  await expect(passed).toContainText('Kept');
  await expect(graph.button('Keep this')).toHaveCount(1);
  await picture(graph, 'kept');

  await passed.getByLabel('Diff with').selectOption({ index: 1 });
  await expect(workbench.activeTab).toContainText(/Changes: turn 2 \(attempt \d\) ↔ turn 3/);
  await expect(workbench.page.locator('.multiDiffEntry').first()).toBeVisible();
  await picture(graph, 'diff');
});

test('bisect ends at the diff of the turn that broke it, and a turn opens in a window', async ({
  editor,
  model,
}) => {
  repository(editor.workspace, { 'limit.js': 'fine\n' });
  let id = 'new';
  for (const [prompt, command] of [
    ['one', 'echo 1 > a'],
    ['two', 'echo broken > limit.js'],
    ['three', 'echo 3 > b'],
  ]) {
    model.queue(run(command), 'Done.');
    ({ id } = await editor.cliJson(
      'ask',
      id,
      prompt,
      '--with',
      'scripted',
      '--endpoint',
      model.baseUrl,
      '--yes',
    ));
  }
  const graph = await Navigator.open(editor, id);
  const { workbench } = graph;

  await graph.choose(graph.turn('one'), 'Open in a new window…');
  const opened = workbench.page.context().waitForEvent('page');
  await graph.button('Open').click();
  const other = new Workbench(await opened, true);
  await other.ready();
  await other.page.keyboard.press('ControlOrMeta+Shift+E');
  await expect(other.sideBar.getByRole('tree', { name: 'Files Explorer' }).getByRole('treeitem')).toHaveText([
    'a',
    'limit.js',
  ]);
  await other.page.close();

  await graph.submit('/bisect grep -q fine limit.js');
  await expect(graph.pane.getByLabel('Check')).toBeFocused();
  await graph.keys('Enter');
  await expect(graph.conversation).toContainText('The check first fails at turn 2, “two”.');
  await expect(workbench.activeTab).toContainText('limit.js (turn 2)');
  const diff = workbench.page.locator('.editor-instance .monaco-diff-editor');
  for (const line of ['fine', 'broken']) await expect(diff).toContainText(line);
  await expect(graph.turn('one')).toContainText('Passed');
  await picture(graph, 'bisected');
  await graph.button('Rewind to before this').click();
  await graph.button('Confirm').click();
  await graph.button('Bring files along').click();
  await expect(workbench.quickInput.rows).toHaveCount(2);
  await picture(graph, 'restore');
  await workbench.quickInput.input.press('Enter');
  await expect.poll(async () => String(await workspaceBytes(editor, 'limit.js'))).toBe('fine\n');
});
