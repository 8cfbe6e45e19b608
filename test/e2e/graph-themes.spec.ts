import { expect, test } from '../support/fixtures';
import { Graph } from './graph-page';
import { limiterSession } from './graph-sessions';

const THEMES = {
  'Light Modern': 'vscode-light',
  'Dark Modern': 'vscode-dark',
  'Dark High Contrast': 'vscode-high-contrast',
};

test('axe finds nothing serious in any theme, and 400 pixels are enough', async ({ editor }) => {
  await (await limiterSession(editor)).save(editor);
  const graph = await Graph.open(editor, 'limiter');
  const { root, pane } = graph;

  for (const [theme, kind] of Object.entries(THEMES)) {
    await graph.workbench.runCommand('Preferences: Color Theme');
    await graph.workbench.quickInput.choose(theme, theme);
    await expect(root.locator('body')).toHaveAttribute('data-vscode-theme-kind', kind);
    await graph.card('bucket').click();
    await expect(pane.locator('.hljs-keyword').first()).toBeVisible();
    await graph.press('bucket', 'Rewind to here');
    await expect(graph.button('Confirm')).toBeVisible();
    expect(await graph.violations(), theme).toEqual([]);
    await graph.button('Cancel').click();
    await graph.card('redis').press('c');
    await expect(pane.locator('ins').first()).toBeVisible();
    await graph.keys('Shift+F10');
    expect(await graph.violations(), theme).toEqual([]);
    await graph.keys('Escape', 'Escape', 'End');
  }

  await graph.workbench.runCommand('View: Toggle Secondary Side Bar Visibility');
  await graph.workbench.page.setViewportSize({ width: 448, height: 800 });
  await graph.current.click();
  await expect(pane).toContainText('Retry-After');
  for (const name of ['Branch here', 'Close', 'Undo move', 'Fit the tree']) {
    await expect(graph.button(name)).toBeInViewport({ ratio: 0.99 });
  }
  expect(await root.locator('main').evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(400);
});
