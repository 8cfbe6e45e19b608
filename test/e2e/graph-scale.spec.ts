import { expect, test } from '../support/fixtures';
import { Graph } from './graph-page';
import { Seed } from './graph-sessions';

test('a turn is easy to reach among 55, 20,000, or 500 siblings', async ({ editor }) => {
  const wide = new Seed('wide').turn('root');
  for (let at = 1; at <= 500; at++) wide.after('root').turn(`s${at}`);
  await wide.save(editor);
  await new Seed('medium').turns('t', 55).save(editor);
  await new Seed('deep').turns('t', 20_000).save(editor);
  const graph = await Graph.open(editor, 'medium');
  const { root } = graph;

  await graph.button('50 turns 2–51').click();
  await graph.card('t2').hover();
  await graph.workbench.page.mouse.wheel(0, 18 * 136);
  await graph.press('t20', 'Branch here');
  await expect(graph.current).toContainText('Question t20');

  await graph.resume('deep');
  await graph.button('19,995 turns 2–19,996').click();
  await expect(graph.card('t1000')).toBeFocused();
  await graph.search.fill('12345');
  await graph.search.press('Enter');
  await expect(graph.pane).toContainText('Answer t12345');
  await graph.button('Unfold all').click();
  await expect(graph.card('t12347')).toBeInViewport();
  expect(await graph.cards.count()).toBeLessThan(30);
  await graph.button('Close').click();
  await root.getByRole('img', { name: 'Minimap' }).click();
  await expect(graph.cards.filter({ hasText: /Question t(99|100)\d\d/ }).first()).toBeVisible();
  await graph.button('Fit the tree').click();
  await expect(graph.cards).toHaveCount(0);
  await graph.button('Go to the current turn').click();
  await expect(graph.current).toBeInViewport();

  await graph.resume('wide');
  await expect(graph.current).toContainText('Question s500');
  await graph.current.press('ArrowRight');
  await expect(graph.card('s1')).toBeFocused();
  await graph.search.fill('Answer s499');
  await graph.search.press('Enter');
  await expect(graph.card('s499')).toBeInViewport();
  expect(await graph.cards.count()).toBeLessThan(30);
});
