// A day's use with the real Claude Code, judged by the disk and by the requests that the model receives.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Navigator } from '../support/editor/navigator';
import { expect } from '../support/fixtures';
import { repository } from '../support/repository';
import { dialogueOf } from './dialogue';
import { setUpAgents, test } from './editor-fixtures';
import { writeFiles } from './machine';

const beds = (sown = {}) =>
  Array.from({ length: 44 }, (_, row) => `${sown[row + 1] ?? `row ${row + 1}`}\n`).join('');
const sow = (sown) =>
  `Run sed -i '${Object.entries(sown)
    .map(([row, what]) => `${row}c ${what}`)
    .join("' -e '")}' beds`.replace('-i', '-i -e');

test('of eight turns one is removed, a hunk is rejected, three comments are sent, and half a branch is merged', async ({
  editor,
  scripted,
}, info) => {
  setUpAgents(editor, scripted);
  writeFiles(editor.home, {
    '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash'], defaultMode: 'default' } }),
  });
  await editor.updateSettings({ 'coppice.bringFiles': 'always' });
  repository(editor.workspace, { beds: beds() });
  const graph = await Navigator.open(editor);
  const { workbench } = graph;
  const { sideBar, quickInput } = workbench;
  const picture = (name) => workbench.screenshot(info.outputPath(`${name}.png`));
  const expectBeds = (sown) =>
    expect.poll(() => readFileSync(join(editor.workspace, 'beds'), 'utf8')).toBe(beds(sown));
  const turn = async (sown) => {
    await graph.submit(sow(sown));
    await expect(graph.article(sow(sown))).toContainText('1 file changed');
    await expect(graph.button('Send')).toBeVisible();
  };

  await graph.root.getByLabel('Agent or model').selectOption({ label: 'Claude Code' });
  const greens = { 36: 'kale', 42: 'chard' };
  await turn({ 2: 'beans' });
  await turn(greens);
  await graph.submit('/branch 1');
  await expectBeds({ 2: 'beans' });
  const later = { 6: 'peas', 10: 'leeks', 14: 'brambles', 18: 'mint', 22: 'nettles', 26: 'sage', 30: 'dill' };
  for (const [row, what] of Object.entries(later)) await turn({ [row]: what });
  const sown = { 2: 'beans', ...later };
  await picture('eight-turns');

  await graph.button('Fit the tree').click();
  await graph.choose(graph.turn(sow({ 14: 'brambles' })), 'Revert this turn…');
  await quickInput.choose('Also drop it');
  await picture('revert');
  await quickInput.input.press('Enter');
  delete sown[14];
  await expectBeds(sown);

  await graph.choose(graph.turn(sow(greens)), 'Merge this branch into Current…');
  await quickInput.choose('chard');
  await quickInput.input.press('Enter');
  sown[36] = 'kale';
  await expectBeds(sown);
  await picture('merged');

  await graph.button('Review changes').click();
  const nettles = sideBar
    .getByRole('tree', { name: 'Changes to Review' })
    .getByRole('treeitem')
    .filter({ hasText: 'nettles' });
  await expect(nettles).toContainText('turn 6');
  await nettles.hover();
  await nettles.getByRole('button', { name: 'Reject' }).click();
  delete sown[22];
  await expectBeds(sown);

  const lines = workbench.diffLines;
  await expect(lines).not.toContainText('nettles');
  const comments = { leeks: 'Earth them up', peas: 'Add a net', beans: 'Add poles' };
  for (const [line, text] of Object.entries(comments)) await workbench.comment(line, text);
  await picture('comments');
  await workbench.runCommand('Coppice: Send Comments');
  await expect(graph.conversation).toContainText('Earth them up');
  await expect(graph.conversation.locator('article').last()).toContainText(/Add poles.*Read them/s);
  await expect(graph.button('Send')).toBeVisible();
  await picture('sent');

  const request = scripted.requests.findLast(
    (it) => it.tools?.length && JSON.stringify(it).includes('Add poles'),
  );
  const seen = dialogueOf(request).join('\n');
  expect(seen).toMatch(/beans.*dill.*Reverted turn 4.*\+kale.*Do not put them back.*-nettles/s);
  expect(seen).toMatch(/beds:10\n.*Earth them up.*beds:6\n.*Add a net.*beds:2\n.*Add poles/s);
  expect(seen).not.toMatch(/brambles|\+chard/);
});
