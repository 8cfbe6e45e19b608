import { expect, test } from '../support/fixtures';
import { Navigator } from '../support/editor/navigator';
import { LIMITER, limiterSession } from './graph-sessions';

test('cards, a turn in full, its diff, its context, and two branches compared @shared', async ({
  editor,
}) => {
  await (await limiterSession(editor)).save(editor);
  const graph = await Navigator.open(editor, 'limiter');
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
  const turn = graph.article('Use a token bucket, in memory');
  await expect(turn.getByRole('cell', { name: 'Team' })).toBeInViewport();
  await expect(turn.getByAltText('traffic.png')).toHaveJSProperty('naturalWidth', 1);
  await expect(turn.locator('.hljs-keyword').first()).toHaveText('const');
  await turn.locator('pre').hover();
  await graph.button('Copy', turn).click();
  await expect.poll(() => workbench.page.evaluate('navigator.clipboard.readText()')).toBe(LIMITER);
  await expect(turn).not.toContainText('fourteen routes');
  for (const fold of ['Asked 1 subagent, edited 1 file', 'List the routes', 'Subagent', 'Reasoning'])
    await turn.getByText(fold, { exact: true }).click();
  await expect(turn).toContainText('There are fourteen routes.');
  await expect(turn.locator('.prose', { hasText: 'memory is enough' })).toBeVisible();

  await graph.choose('docs', 'Show what the model gets');
  await expect(pane).toContainText(/About \d+ tokens in 8 parts/);
  await expect(pane).toContainText(/Under 1% of the [\d,]+ that scripted/);
  await expect(pane).toContainText('Add tests for bursts');
  await expect(pane).not.toContainText('in memory');

  await graph.choose('bucket', 'Compare with…');
  await graph.card('redis').press('Enter');
  await expect(pane.locator('.sides h3')).toHaveText(['Branch 3 of 3', 'Branch 1 of 3 · too slow']);
  await expect(pane).toContainText('They part after turn 1.');
  await expect.poll(() => graph.marked('added')).toEqual(['sliding log']);
  expect(await graph.marked('removed')).toContain('token bucket');
  await pane.getByLabel('Mark differences').uncheck();
  await expect.poll(() => graph.marked('added')).toEqual([]);
  await graph.button(/^limit\.ts/, pane).click();
  const diff = workbench.page.locator('.editor-instance .monaco-diff-editor');
  await expect(diff).toContainText(/token\sbucket/);
  await expect(diff).toContainText(/sliding\slog/);

  await workbench.runCommand('Coppice: Show Tree');
  await graph.button('Close').click();
  await graph.card('redis').press('Enter');
  await graph.button(/^limit\.ts/, graph.article('Try the sliding log in Redis')).click();
  await expect(diff).toContainText(/no\slimit/);
});

test('search, filters and the keyboard, and all as it was after a reload @shared', async ({ editor }) => {
  await (await limiterSession(editor)).save(editor);
  const graph = await Navigator.open(editor, 'limiter');
  const { root, pane, conversation } = graph;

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
  await expect(conversation).toContainText('The server closed the connection.');
  await graph.keys('Shift+F10');
  await expect(graph.focused).toHaveAccessibleName('Branch here');
  await graph.keys('Escape');
  await expect(graph.card('load')).toBeFocused();
  await graph.keys('c');
  await expect(pane).toContainText(/Current3 turns, to turn 4.*too slow2 turns, to turn 3: Run the load/);
  await graph.keys('Escape', 'ArrowUp', 'ArrowLeft', 'm');
  await expect(pane).toContainText(/after turn 2.*tokens in \d+ parts/);
  await graph.keys('r');
  await expect(graph.notices).toContainText('Rewinding 2 turns goes back to turn 2.');
  await graph.keys('Escape');
  await expect(graph.notices).toBeEmpty();

  await graph.keys('Escape', '/');
  await expect(graph.search).toBeFocused();
  await graph.search.fill('ZEPPELIN');
  await graph.button(/^Turn 2 .*zeppelin/).click();
  await expect(conversation).toContainText('No zeppelin was needed.');
  await graph.search.fill('fourteen routes');
  await graph.search.press('Enter');
  await expect(conversation.getByText('There are fourteen routes.')).toBeInViewport();
  await expect.poll(() => graph.marked('found')).toEqual(['fourteen routes']);
  await graph.search.fill('closed the connection');
  await expect(root.getByRole('search')).toContainText('1 found');
  await graph.search.fill('ten requests');
  await graph.search.press('Enter');
  await expect(conversation).toContainText('I added a sliding log');
  await graph.button('Previous match').click();
  await expect(root.getByRole('search')).toContainText('2 of 2');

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
  await expect(conversation.getByText('fake clock')).toBeInViewport();
  const place = await graph.card('tests').boundingBox();
  await graph.workbench.reload();
  await expect(conversation).toContainText('fake clock');
  await expect(filter).toHaveValue('path');
  await expect(graph.search).toHaveValue('ten requests');
  expect(await graph.card('tests').boundingBox()).toEqual(place);
});
