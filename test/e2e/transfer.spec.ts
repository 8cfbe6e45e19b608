import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { call } from '../support/model-server';
import { repository } from '../support/repository';
import { workspaceBytes } from './helpers';

const beds = (sown = {}) =>
  Array.from({ length: 20 }, (_, row) => `${sown[row + 1] ?? `row ${row + 1}`}\n`).join('');

test('a middle turn is reverted and dropped, and half of another branch is merged', async ({
  editor,
  model,
}, info) => {
  repository(editor.workspace, { beds: beds() });
  let id = 'new';
  const sow = async (prompt, sown) => {
    const command = Object.entries(sown)
      .map(([row, what]) => `sed -i '${row}s/.*/${what}/' beds`)
      .join('; ');
    model.queue(call('run_command', { command }), 'Sown.');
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
  };
  await sow('Sow beans', { 1: 'beans' });
  await sow('Sow greens', { 12: 'kale', 19: 'chard' });
  await editor.cliJson('branch', id, '1');
  await editor.cliJson('restore', id);
  await sow('Sow brambles', { 4: 'brambles' });
  await sow('Sow peas', { 5: 'peas' });
  const graph = await Navigator.open(editor, id);
  const { workbench } = graph;
  const { quickInput } = workbench;
  const expectBeds = (sown) =>
    expect.poll(async () => String(await workspaceBytes(editor, 'beds'))).toBe(beds(sown));

  await graph.choose(graph.turn('Sow brambles'), 'Revert this turn…');
  await quickInput.choose('Also drop it');
  await workbench.screenshot(info.outputPath('revert.png'));
  await quickInput.input.press('Enter');
  await expectBeds({ 1: 'beans', 5: 'peas' });
  await expect(graph.article('Sow brambles')).toHaveClass(/dropped/);

  await graph.choose(graph.turn('Sow greens'), 'Merge this branch into Current…');
  await quickInput.choose('chard');
  await workbench.screenshot(info.outputPath('merge.png'));
  await quickInput.input.press('Enter');
  await expectBeds({ 1: 'beans', 5: 'peas', 12: 'kale' });
  await expect(graph.conversation).toContainText('Merged part of 1 turn');
  await workbench.screenshot(info.outputPath('merged.png'));
  await graph.button('Undo', graph.notices).click();
  await expectBeds({ 1: 'beans', 5: 'peas' });
  await graph.send('Go on');
  expect(JSON.stringify(model.lastRequest.messages)).not.toMatch(/brambles|kale/);
});
