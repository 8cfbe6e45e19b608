import { expect, test } from '../support/fixtures';
import { Navigator } from '../support/editor/navigator';
import { longSession, Seed } from './graph-sessions';

test.use({ modelOptions: { contextLength: 2_000_000 } });

test('a turn is easy to reach among 55, 300, 20,000, or 500 siblings', async ({ editor }) => {
  const wide = new Seed('wide').turn('root');
  for (let at = 1; at <= 500; at++) wide.after('root').turn(`s${at}`);
  await wide.save(editor);
  await new Seed('medium').turns('t', 55).save(editor);
  await longSession(300).save(editor);
  await new Seed('deep').turns('t', 20_000).save(editor);
  const graph = await Navigator.open(editor, 'medium');
  const { root } = graph;

  await test.step('a long session opens as rows, none of them cut off', async () => {
    for (let at = 38; at <= 55; at++) await expect(graph.card(`t${at}`)).toBeInViewport({ ratio: 0.99 });
    expect(await graph.violations()).toEqual([]);
    await graph.card('t55').press('Home');
    await graph.keys('ArrowDown');
    await expect(graph.card('t2')).toBeFocused();
    await expect(graph.card('t2')).toBeInViewport({ ratio: 0.99 });
    await graph.keys('End');
    await graph.button('Show as cards').click();
  });

  await graph.button('50 turns 2–51').dblclick();
  await expect(graph.card('t3')).toBeVisible();
  expect((await editor.cliJson('show', 'medium')).leafId).toBe('t55-end');
  await graph.card('t2').hover();
  await graph.workbench.page.mouse.wheel(0, 17 * 136);
  await graph.press('t20', 'Branch here');
  await expect(graph.current).toContainText('Question t20');

  await test.step('from afar, each attempt is a line with its prompts', async () => {
    await graph.resume('long');
    await expect(root.locator('.totals')).toHaveText('381 turns · 16 branches');
    await graph.button('Fit the tree').click();
    await expect(root.getByRole('img', { name: "The tree's shape" })).toBeVisible();
    await expect(graph.cards).toHaveCount(0);
    await expect(graph.button(/attempt 12/)).toBeInViewport();
    expect(await graph.violations()).toEqual([]);
    await graph.button('24 Question try1-1').click();
    await expect(graph.card('try1-1')).toBeInViewport({ ratio: 1 });
  });

  await graph.resume('deep');
  await graph.button('19,995 turns 2–19,996').click();
  await expect(graph.card('t1000')).toBeFocused();
  await graph.search.fill('12345');
  await graph.search.press('Enter');
  await expect(graph.conversation).toContainText('Answer t12345');
  await graph.button('Unfold all').click();
  await expect(graph.card('t12347')).toBeInViewport();
  expect(await graph.cards.count()).toBeLessThan(30);
  await root.getByRole('img', { name: 'Minimap' }).click();
  await expect(graph.cards.filter({ hasText: /Question t(99|100)\d\d/ }).first()).toBeVisible();
  await graph.button('Fit the tree').click();
  await expect(graph.cards).toHaveCount(0);
  await graph.button('Go to the current turn').click();
  await expect(graph.current).toBeInViewport();

  await test.step('a new turn costs the page a few kilobytes', async () => {
    await root.locator('body').evaluate(() => {
      window.heard = [];
      window.addEventListener('message', ({ data }) => window.heard.push(JSON.parse(data)));
    });
    await graph.search.clear();
    await graph.send('one more');
    await expect(graph.current).toContainText('Reply to one more');
    const heard = await root.locator('body').evaluate(() => window.heard);
    expect(heard.flatMap(({ rows = [] }) => rows)).toHaveLength(1);
    expect(JSON.stringify(heard).length).toBeLessThan(20_000);
  });

  await graph.resume('wide');
  await expect(graph.current).toContainText('Question s500');
  await graph.current.press('ArrowRight');
  await expect(graph.card('s1')).toBeFocused();
  await graph.search.fill('Answer s499');
  await graph.search.press('Enter');
  await expect(graph.card('s499')).toBeInViewport();
  expect(await graph.cards.count()).toBeLessThan(30);
});
