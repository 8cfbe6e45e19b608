import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { Graph } from './graph-page';
import { limiterSession, Seed } from './graph-sessions';

test.use({ files: { 'src/limit.ts': 'token bucket\n' } });

test('rewind, undo, branch with files, label, name and fork', async ({ editor }) => {
  const journal = await (await limiterSession(editor)).save(editor);
  const graph = await Graph.open(editor, 'limiter');
  const { root, notices, workbench } = graph;

  await graph.press('bucket', 'Rewind to here');
  await expect(notices).toContainText('Rewinding 2 turns leaves 2.');
  await expect(root.locator('.card.leaving')).toHaveCount(3);
  await graph.button('Cancel').click();
  await expect(root.locator('.card.leaving')).toHaveCount(0);
  await graph.press('bucket', 'Rewind to here');
  await graph.button('Confirm').click();
  await expect(notices).toContainText('Rewound 2 turns, 2 left.');
  await expect(graph.current).toContainText('Use a token bucket');
  await graph.button('Undo move').click();
  await expect(graph.current).toContainText('Document the 429');
  await graph.button('Redo move').click();
  await expect(graph.current).toContainText('Use a token bucket');

  const place = await graph.card('redis').boundingBox();
  await graph.card('redis').dblclick();
  await expect(graph.current).toContainText('Try the sliding log');
  expect(await graph.card('redis').boundingBox()).toEqual(place);
  await graph.redrawn('Moved to turn 2');
  await graph.button(/^Bring/).click();
  await expect(workbench.quickInput.rows).toContainText('will be restored');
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
  await expect(notices).toContainText('Forked limiter at turn 1.');
  await expect(graph.cards).toHaveCount(1);
  await graph.button(/^Back to source limiter/).click();
  await expect(graph.card('window')).toContainText('leaky');
  await graph.redrawn('You are in limiter');
  await graph.button(/^Open fork/).press('Enter');
  await expect(graph.cards).toHaveCount(1);
  expect(await readFile(journal)).toEqual(source);

  await graph.redrawn('at turn 1');
  await graph.choose('plan', 'Continue in pi');
  await expect(notices).toContainText('Handed this branch to pi');
});

test('a live reply is followed until the user moves away; edit and retry branch', async ({
  editor,
  model,
}) => {
  await new Seed('short').turns('t', 9).save(editor);
  const graph = await Graph.open(editor, 'short');
  const { chat, page } = graph.workbench;

  const reply = model.hang('Half a reply');
  await chat.submit('ten');
  await expect(graph.current).toContainText(/10tenHalf a reply.*Replying/);
  await expect(graph.current).toBeInViewport({ ratio: 1 });
  await graph.current.click();
  await expect(graph.pane).toContainText('Half a reply');
  await graph.button('Branch here', graph.current).click();
  await expect(graph.notices).toContainText('still streaming');
  reply.release(' and the rest');
  await expect(graph.pane.locator('.said-reply')).toHaveText('Half a reply and the rest');
  await expect(graph.current).not.toContainText('Replying');
  await expect(graph.notices).toBeEmpty();
  await graph.button('Close').click();

  await graph.card('t9').hover();
  await page.mouse.wheel(0, -5000);
  await expect(graph.card('t1')).toBeInViewport();
  await chat.send('eleven');
  await expect(graph.root.locator('.totals')).toHaveText('11 turns');
  await expect(graph.card('t1')).toBeInViewport();

  await graph.choose('t1', 'Retry');
  await expect(graph.current).toContainText('Reply to Question t1');
  expect(model.lastRequest.prompts).toEqual(['Question t1']);
  await chat.reply();
  await graph.choose('t1', 'Edit prompt');
  await expect.poll(() => chat.draft()).toBe('@coppice Question t1');
  await expect(graph.root.getByText('Start · Current')).toBeVisible();
  await chat.send('Another question');
  expect(model.lastRequest.prompts).toEqual(['Another question']);
  await expect(graph.root.locator('.totals')).toHaveText('13 turns · 3 branches');
});

test('a held session is followed live, and can be taken over', async ({ editor }) => {
  await new Seed('held').turns('t', 2).save(editor);
  const holder = await Graph.open(editor, 'held');
  const follower = await Graph.open(editor, 'held');
  await expect(follower.root.getByText(/^Read-only: .*holds this session/)).toBeVisible();
  await holder.workbench.chat.send('three');
  await expect(follower.current).toContainText('Reply to three');
  await follower.button('Take over').click();
  await expect(holder.root.getByText(/^Read-only/)).toBeVisible();
  await expect(follower.root.getByText(/^Read-only/)).toBeHidden();
});
