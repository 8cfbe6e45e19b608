import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { edits, writes } from '../unit/blame/edits';
import { claude } from '../unit/formats/agent-records';
import { claudeWrites } from '../unit/search/transcripts';

const [HERE, ELSEWHERE] = ['1', '2'].map((digit) => `${digit.repeat(8)}-2222-4333-8444-555555555555`);
const WRITTEN = 'export function take() {\n  refill();\n  return spend(1);\n}\n';

test.use({
  files: { 'limit.ts': `// mine\n${WRITTEN.replace('spend(1)', 'spend(cost)')}` },
  settings: { 'coppice.blameHover': true },
});

test('a phrase and a line of code lead to their turns, in sessions that were never imported', async ({
  editor,
}, info) => {
  const file = join(editor.workspace, 'limit.ts');
  claudeWrites(editor.home, editor.workspace, HERE, [
    ...writes('w', null, 1, 'Write the limiter', file, WRITTEN),
    ...edits('e', 'w', 2, 'Charge by [cost](command:x)', file, 'return spend(1);', 'return spend(cost);'),
  ]);
  claudeWrites(editor.home, '/projects/zoo', ELSEWHERE, [
    claude.user('u1', null, 'What does the animal do?'),
    claude.reply('a1', 'u1', 'The quick `fox`\njumps over the café.'),
    claude.user('u2', 'a1', 'And the other fox?'),
    claude.reply('a2', 'u2', 'It sleeps.'),
  ]);
  const workbench = await editor.openWindow();
  const { quickInput, graph, page } = workbench;
  await workbench.hideSideBars();

  await workbench.runCommand('Coppice: Search All Sessions');
  await expect(quickInput.input).toHaveAttribute('placeholder', /a phrase/);
  await quickInput.input.pressSequentially('fox');
  await expect(quickInput.root).toContainText('Search all sessions: 2 turns');
  await workbench.screenshot(info.outputPath('search.png'));
  // The pointer rests on the input, whose tooltip covers the button.
  await page.mouse.move(0, 0);
  await quickInput.root.getByRole('button', { name: 'Add a Filter' }).click();
  await quickInput.choose('This project');
  await expect(quickInput.input).toHaveValue('project:. fox');
  await expect(quickInput.root).toContainText('nothing found');
  await quickInput.choose(/turn 1 · Claude Code · zoo/, 'agent:claude cafe "fox jumps"');
  await expect(graph.getByLabel('Search every branch')).toHaveValue('cafe "fox jumps"');
  const marked = () =>
    graph.locator('main').evaluate(() => [...(CSS.highlights.get('found') ?? [])].map(String));
  await expect.poll(marked).toEqual(['fox\njumps', 'café']);
  await workbench.screenshot(info.outputPath('found.png'));
  expect(readdirSync(join(editor.coppiceHome, 'search'))).toContainEqual(expect.stringMatching(/\.sqlite$/));

  const prompt = graph.getByRole('textbox', { name: 'Prompt', exact: true });
  await prompt.fill('Half a thought');
  // The file opens over the navigator, which has to come back beside it.
  await workbench.runCommand('Go to File...');
  await quickInput.choose('limit.ts', 'limit.ts');
  const line = (text: string) => page.locator('.editor-instance .view-line').getByText(text).first();
  await line('mine').click();
  await workbench.runCommand('Coppice: Which Turn Wrote This?');
  await expect(workbench.notification('No turn is known to have written line 1.')).toBeVisible();

  await line('refill').click();
  await workbench.runCommand('Coppice: Which Turn Wrote This?');
  await expect(graph.locator('.notices')).toContainText(
    /Line 3 .*Write the limiter.*Claude Code, Mar 1, 2026/,
  );
  await expect(graph.locator('article.selected')).toContainText('Write the limiter');
  await expect(prompt).toHaveValue('Half a thought');

  await line('spend').hover();
  const hover = page.locator('.monaco-hover').filter({ visible: true });
  await expect(hover).toContainText(/Charge\sby\s\[cost\]\(command:x\)/);
  await workbench.screenshot(info.outputPath('blame.png'));
  await hover.getByText('Open turn 2').click();
  await expect(graph.locator('article.selected')).toContainText('Charge by');

  await line('mine').click();
  await workbench.runCommand('Coppice: Show Turns That Changed This File');
  await expect(quickInput.root).toContainText('2 turns changed limit.ts');
  await quickInput.choose('turn 1 · Claude Code');
  await expect(graph.locator('article.selected')).toContainText('Write the limiter');
});
