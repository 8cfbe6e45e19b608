import { expect, test } from '../support/fixtures';
import { Graph } from './graph-page';
import { LIMITER, limiterSession } from './graph-sessions';

test('cards, a turn in full, its diff, its context, and two branches compared', async ({ editor }) => {
  await (await limiterSession(editor)).save(editor);
  const graph = await Graph.open(editor, 'limiter');
  const { root, pane, workbench } = graph;

  await expect(root.locator('.totals')).toContainText('7 turns · 3 branches');
  await expect(root.locator('.link-line.on-path')).toHaveCount(5);
  await expect(graph.current).toHaveAccessibleName('Turn 4: Document the 429 response, current');
  await expect(graph.card('bucket')).toContainText(
    /2Use a token bucket.*I added a token.*2 tools1 fileqwen3-coder/,
  );
  await expect(graph.card('redis')).toContainText('too slow');
  await expect(graph.card('load')).toContainText('Failed');
  await expect(graph.card('window')).toContainText('Interrupted');
  await expect(graph.card('summary')).toContainText('Compaction');

  await graph.card('bucket').click();
  await expect(pane.getByRole('cell', { name: 'Team' })).toBeVisible();
  await expect(pane.getByAltText('traffic.png')).toHaveJSProperty('naturalWidth', 1);
  await expect(pane.locator('.hljs-keyword').first()).toHaveText('const');
  await pane.locator('pre').hover();
  await graph.button('Copy').click();
  await expect.poll(() => workbench.page.evaluate('navigator.clipboard.readText()')).toBe(LIMITER);
  await expect(pane).not.toContainText('fourteen routes');
  await pane.getByText('List the routes').click();
  await pane.getByText('Subagent').click();
  await expect(pane).toContainText('There are fourteen routes.');
  await pane.getByText('Reasoning').click();
  await expect(pane.locator('.prose', { hasText: 'memory is enough' })).toBeVisible();

  await workbench.chat.send('Thanks');
  await graph.choose('docs', 'Show what the model gets');
  await expect(pane).toContainText(/About \d+ tokens in 5 messages/);
  await expect(pane).toContainText(/Under 1% of the [\d,]+ that scripted/);
  await expect(pane).toContainText('Add tests for bursts');
  await expect(pane).not.toContainText('in memory');

  await graph.choose('bucket', 'Compare with…');
  await graph.card('redis').click();
  await expect(pane).toContainText('They part after turn 1.');
  await expect.poll(() => graph.marked('added')).toEqual(['sliding log']);
  expect(await graph.marked('removed')).toContain('token bucket');
  await pane.getByLabel('Mark differences').uncheck();
  await expect.poll(() => graph.marked('added')).toEqual([]);
  await graph.button(/^limit\.ts/).click();
  const diff = workbench.page.locator('.editor-instance .monaco-diff-editor');
  await expect(diff).toContainText(/token\sbucket/);
  await expect(diff).toContainText(/sliding\slog/);

  await workbench.runCommand('Coppice: Show Tree');
  await graph.card('redis').press('Enter');
  await graph.button(/^limit\.ts/).click();
  await expect(diff).toContainText(/no\slimit/);
});

test('search, filters and the keyboard, and all as it was after a reload', async ({ editor }) => {
  await (await limiterSession(editor)).save(editor);
  const graph = await Graph.open(editor, 'limiter');
  const { root, pane } = graph;

  await graph.current.focus();
  for (const [keys, name] of [
    [['ArrowUp'], /^Compaction/],
    [['Home', 'ArrowDown'], /^Turn 2: Use a token/],
    [['ArrowRight', 'ArrowDown'], /^Turn 3: Run the load test, on another branch, failed/],
  ] as const) {
    await graph.keys(...keys);
    await expect(graph.focused).toHaveAccessibleName(name);
  }
  await graph.keys('Backspace', 'Enter');
  await expect(pane).toContainText('The server closed the connection.');
  await graph.keys('Shift+F10');
  await expect(graph.focused).toHaveAccessibleName('Branch here');
  await graph.keys('Escape');
  await expect(graph.card('load')).toBeFocused();
  await graph.keys('c');
  await expect(pane).toContainText(/Current branch 3 turns.*too slow 2 turns/);
  await graph.keys('Escape', 'ArrowUp', 'ArrowLeft', 'm');
  await expect(pane).toContainText(/Turn 2.*tokens in \d messages/);
  await graph.keys('r');
  await expect(graph.notices).toContainText('Rewinding 2 turns leaves 2.');
  await graph.keys('Escape');
  await expect(graph.notices).toBeEmpty();

  await graph.keys('Escape', '/');
  await expect(graph.search).toBeFocused();
  await graph.search.fill('ZEPPELIN');
  await graph.button(/^Turn 2 .*zeppelin/).click();
  await expect(pane).toContainText('No zeppelin was needed.');
  await graph.search.fill('fourteen routes');
  await expect(pane.getByText('There are fourteen routes.')).toBeInViewport();
  await expect.poll(() => graph.marked('found')).toEqual(['fourteen routes']);
  await graph.search.fill('ten requests');
  await expect(root.getByRole('search')).toContainText('2 of 2');
  await graph.search.press('Enter');
  await expect(pane).toContainText('I added a sliding log');
  await graph.button('Previous match').click();
  await expect(root.getByRole('search')).toContainText('2 of 2');
  await graph.button('Close').click();

  const filter = root.getByLabel('Filter');
  await filter.selectOption('Labelled');
  await expect(graph.cards).toHaveCount(3);
  await filter.selectOption('Branch points and tips');
  await expect(graph.cards).toHaveCount(5);
  await expect(graph.card('bucket')).toHaveCount(0);
  await filter.selectOption('Path only');
  await expect(graph.card('bucket')).toBeVisible();
  await expect(graph.card('redis')).toHaveCount(0);

  await graph.button('Zoom out').click();
  await graph.card('tests').click();
  await expect(pane).toContainText('fake clock');
  const place = await graph.card('tests').boundingBox();
  await graph.workbench.reload();
  await expect(pane).toContainText('fake clock');
  await expect(filter).toHaveValue('path');
  await expect(graph.search).toHaveValue('ten requests');
  expect(await graph.card('tests').boundingBox()).toEqual(place);
});

test('the camera makes way for the pane, and goes back when it closes', async ({ editor }) => {
  await (await limiterSession(editor)).save(editor);
  const graph = await Graph.open(editor, 'limiter');
  await graph.choose('redis', 'Compare with the current branch');
  await expect(graph.card('bucket')).not.toBeInViewport({ ratio: 1 });
  await graph.button('Close').click();
  await expect(graph.card('bucket')).toBeInViewport({ ratio: 1 });
});
