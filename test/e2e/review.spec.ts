import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { call } from '../support/model-server';
import { git, repository } from '../support/repository';
import { workspaceBytes } from './helpers';

const beds = (sown = {}) =>
  Array.from({ length: 20 }, (_, row) => `${sown[row + 1] ?? `row ${row + 1}`}\n`).join('');

test('changes are reviewed: a hunk is rejected, comments are sent, and the rest is committed', async ({
  editor,
  model,
}, info) => {
  repository(editor.workspace, { beds: beds() });
  for (const [name, value] of [
    ['user.name', 'Test'],
    ['user.email', 'test@example.com'],
  ])
    git(editor.workspace, 'config', name, value);
  let id = 'new';
  for (const [row, what] of [
    [2, 'runner beans'],
    [9, 'brambles'],
    [16, 'sweet peas'],
  ]) {
    model.queue(call('run_command', { command: `sed -i '${row}s/.*/${what}/' beds` }), 'Sown.');
    ({ id } = await editor.cliJson(
      'ask',
      id,
      `Sow ${what}`,
      '--with',
      'scripted',
      '--endpoint',
      model.baseUrl,
      '--yes',
    ));
  }
  const graph = await Navigator.open(editor, id);
  const { workbench } = graph;
  const { sideBar, quickInput } = workbench;
  const row = (text) =>
    sideBar.getByRole('tree', { name: 'Changes to Review' }).getByRole('treeitem').filter({ hasText: text });
  const click = async (item, name) => {
    await item.hover();
    await item.getByRole('button', { name }).click();
  };
  const lines = workbench.diffLines;

  await graph.button('Review changes').click();
  await expect(lines).toContainText('runner beans');
  await expect(graph.prompt).toBeVisible();
  await expect(row('brambles')).toContainText('turn 2');
  await workbench.screenshot(info.outputPath('review.png'));
  await click(row('brambles'), 'Reject');
  await expect
    .poll(async () => String(await workspaceBytes(editor, 'beds')))
    .toBe(beds({ 2: 'runner beans', 16: 'sweet peas' }));
  await expect(lines).not.toContainText('brambles');

  for (const [line, text] of [
    ['sweet peas', 'Too shady?'],
    ['runner beans', 'Add poles'],
  ])
    await workbench.comment(line, text);
  await workbench.screenshot(info.outputPath('comments.png'));
  await workbench.reload();
  await expect(lines).toContainText('runner beans');
  await workbench.screenshot(info.outputPath('reloaded.png'));
  await workbench.runCommand('Coppice: Send Comments');
  await graph.expectReply('Reply to Please address');
  expect(model.lastRequest.prompts.at(-1)).toMatch(
    /beds:16\n`+\nsweet peas\n`+\nToo shady\?[^]*beds:2\n[^]*Add poles/,
  );
  expect(JSON.stringify(model.lastRequest.messages)).toMatch(/Do not put them back.*-brambles/);

  await click(row('beds'), 'Mark as Reviewed');
  await expect(sideBar).toContainText('Nothing to review');

  await graph.submit('/commit');
  await expect(quickInput.root).toContainText('Commit which turns?');
  await quickInput.input.press('Enter');
  const hook = join(editor.workspace, '.git/hooks/pre-commit');
  writeFileSync(hook, '#!/bin/sh\necho not today >&2; exit 1\n', { mode: 0o755 });
  await quickInput.answer('Sow legumes', 'Your other changes');
  await expect(graph.notices).toContainText('not today');
  rmSync(hook);
  await graph.button('Try again', graph.notices).click();
  await expect.poll(() => git(editor.workspace, 'log', '-1', '--format=%s')).toBe('Sow legumes\n');
  await expect(graph.article('Sow sweet peas')).toContainText(
    git(editor.workspace, 'rev-parse', 'HEAD').slice(0, 7),
  );
  await workbench.screenshot(info.outputPath('committed.png'));

  // It leaves no line by which to tell whether it is committed, and the window sees its prompt long before its end.
  model.queue(call('run_command', { command: 'sleep 2; chmod +x beds' }), 'Done.');
  const agent = ['--with', 'scripted', '--endpoint', model.baseUrl];
  await editor.cliJson('--take-over', 'ask', id, 'Make it runnable', ...agent, '--yes');
  await graph.expectReply('Done.');
  await graph.choose(
    graph.root.locator('.react-flow__node', { hasText: 'Make it runnable' }),
    'Commit this turn…',
  );
  await workbench.screenshot(info.outputPath('mode.png'));
  await quickInput.answer('Run the beds');
  await expect.poll(() => git(editor.workspace, 'ls-tree', 'HEAD')).toMatch(/^100755/);
});
