import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { Navigator } from '../support/editor/navigator';
import { limiterSession, Seed } from './graph-sessions';

test.use({ files: { 'src/limit.ts': 'token bucket\n' } });

test('rewind, undo, branch with files, label, name and fork @shared', async ({ editor }) => {
  const journal = await (await limiterSession(editor)).save(editor);
  const graph = await Navigator.open(editor, 'limiter');
  const { root, notices, workbench } = graph;

  await graph.press('bucket', 'Rewind to here');
  await expect(notices).toContainText('Rewinding 2 turns goes back to turn 2.');
  await expect(root.locator('.card.leaving')).toHaveCount(3);
  await graph.button('Cancel').click();
  await expect(root.locator('.card.leaving')).toHaveCount(0);
  await graph.press('bucket', 'Rewind to here');
  await graph.button('Confirm').click();
  await expect(notices).toContainText('Rewound 2 turns, to turn 2.');
  await expect(graph.current).toContainText('Use a token bucket');
  await graph.button('Undo move').click();
  await expect(graph.current).toContainText('Document the 429');
  await graph.button('Redo move').click();
  await expect(graph.current).toContainText('Use a token bucket');

  const place = await graph.card('redis').boundingBox();
  await graph.card('redis').dblclick();
  await expect(graph.current).toContainText('Try the sliding log');
  expect(await graph.card('redis').boundingBox()).toEqual(place);
  await graph.button(/^Bring/).click();
  await expect(workbench.quickInput.rows).toContainText('Will be changed');
  await workbench.quickInput.input.press('Enter');
  await expect.poll(() => readFile(join(editor.workspace, 'src/limit.ts'), 'utf8')).toBe('sliding log\n');

  await graph.choose('window', 'Label…');
  await workbench.quickInput.answer('leaky');
  await expect(graph.card('window')).toContainText('leaky');
  await graph.button('Rate limiting for the public API').click();
  await workbench.quickInput.answer('Limits');
  await expect(root.getByRole('heading', { level: 1 })).toHaveText('Limits');

  const source = await readFile(journal);
  await graph.press('plan', 'Fork here');
  await expect(notices).toContainText(/Forked “.+” at turn 1 .+ The source is/);
  await expect(graph.cards).toHaveCount(1);
  await graph.button(/^Back to the source/).click();
  await expect(graph.card('window')).toContainText('leaky');
  await graph.button(/^Open the fork/).press('Enter');
  await expect(graph.cards).toHaveCount(1);
  expect(await readFile(journal)).toEqual(source);

  await graph.choose('plan', 'Continue in pi');
  await expect(workbench.dialog).toContainText('First bring your files to how they stood at turn 1?');
  await workbench.dialog.getByRole('button', { name: 'Leave Files' }).click();
  await expect(notices).toContainText('Handed this branch to pi');
});

test('the tree follows a live reply until the user moves away @shared', async ({ editor, model }) => {
  await new Seed('short').turns('t', 9).save(editor);
  const graph = await Navigator.open(editor, 'short');

  const reply = model.hang('Half a reply');
  await graph.submit('ten');
  await expect(graph.current).toContainText(/10tenHalf a reply.*Running/);
  await expect(graph.current).toBeInViewport({ ratio: 1 });
  await graph.press(graph.current, 'Branch here');
  await expect(graph.notices).toContainText('still streaming');
  reply.release(' and the rest');
  await expect(graph.article('ten').locator('.said-reply')).toHaveText('Half a reply and the rest');
  await expect(graph.current).not.toContainText('Running');
  await expect(graph.notices).toBeEmpty();

  const { mouse } = graph.workbench.page;
  const pane = await graph.root.locator('.react-flow__pane').boundingBox();
  await mouse.move(pane.x + 20, pane.y + 20);
  await mouse.down();
  await mouse.move(pane.x + 20, pane.y + pane.height - 20, { steps: 4 });
  await graph.send('eleven');
  await expect(graph.card('t4')).toBeInViewport();
  await mouse.up();

  await mouse.wheel(0, -5000);
  await expect(graph.card('t1')).toBeInViewport();
  await graph.send('twelve');
  await expect(graph.card('t1')).toBeInViewport();

  await graph.choose('t1', 'Retry');
  await expect(graph.current).toContainText('Reply to Question t1');
  expect(model.lastRequest.prompts).toEqual(['Question t1']);
  await expect(graph.root.locator('.totals')).toHaveText('13 turns · 2 branches');
});

test('a held session is followed live, and can be taken over', async ({ editor, model }) => {
  await new Seed('held').turns('t', 2).save(editor);
  const holder = await Navigator.open(editor, 'held');
  const follower = await Navigator.open(editor, 'held');
  await expect(follower.root.getByText(/^Read-only: .*holds this session/)).toBeVisible();
  await holder.send('three');
  await expect(follower.current).toContainText('Reply to three');
  await follower.submit('four');
  await expect(follower.notices).toContainText('is held by');
  await follower.button('Take over', follower.notices).click();
  await expect(holder.root.getByText(/^Read-only/)).toBeVisible();
  await expect(follower.root.getByText(/^Read-only/)).toBeHidden();
  await follower.prompt.press('Enter');
  await follower.expectReply('Reply to four');
  expect(model.lastRequest.prompts).toEqual(['Question t1', 'Question t2', 'three', 'four']);
});
