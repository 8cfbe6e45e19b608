import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { call, resultsSeen, textOf } from '../support/model-server';
import { PIXEL, Seed } from './graph-sessions';

test.use({
  files: {
    'src/limit.ts': 'const one = 1;\nconst two = 2;\n',
    'AGENTS.md': 'Use tabs. '.repeat(400),
    '.gitignore': '*.env',
    'limit.env': 'KEY',
  },
});

test('the prompt box completes, attaches, recalls and measures @shared', async ({ editor, model }) => {
  const graph = await Navigator.open(editor);
  const { prompt, root, workbench } = graph;
  const { keyboard } = workbench.page;
  const options = root.getByRole('listbox').getByRole('option');

  await keyboard.type('/re');
  await expect(options).toHaveText([
    /^\/rewind/,
    /^\/resume/,
    /^\/retry/,
    /^\/redo/,
    /^\/restore/,
    /^\/revert/,
    /^\/review/,
  ]);
  await graph.keys('ArrowDown', 'Enter');
  await expect(prompt).toHaveValue('/resume ');

  await prompt.fill('');
  await keyboard.type('Array<string> in @limit');
  await expect(options).toHaveText([/limit\.ts\s*src/]);
  await graph.keys('Enter', 'Shift+Enter');
  await keyboard.type('please');
  for (const event of ['paste', 'drop']) {
    await prompt.evaluate(
      (box, [event, pixel]) => {
        const data = new DataTransfer();
        data.items.add(
          new File([Uint8Array.from(atob(pixel), (it) => it.charCodeAt(0))], `${event}.png`, {
            type: 'image/png',
          }),
        );
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        box.dispatchEvent(event === 'paste' ? new ClipboardEvent(event, init) : new DragEvent(event, init));
      },
      [event, PIXEL],
    );
  }
  await expect(root.locator('.attached .chip')).toHaveText(['src/limit.ts', 'paste.png', 'drop.png']);
  model.queue({
    text: 'See `src/limit.ts:2`, not `src/gone.ts`.',
    usage: { prompt_tokens: 12_000, completion_tokens: 400 },
  });
  await graph.keys('Enter');
  await graph.expectReply('See src/limit.ts:2');
  const asked = model.lastRequest.messages.at(-1);
  expect(textOf(asked)).toMatch(
    /^<attachment name="src\/limit.ts">\nconst one[^]*Array<string> in @src\/limit.ts \nplease$/,
  );
  expect(asked.content.filter(({ type }) => type === 'image_url')).toHaveLength(2);
  await expect(graph.conversation.locator('.costs')).toContainText('scripted · 12k tokens');

  await graph.keys('ArrowUp');
  await expect(prompt).toHaveValue(/^Array<string>/);
  await graph.keys('ArrowDown');
  await expect(prompt).toHaveValue('');

  await graph.button(/^Context: \d% full/).click();
  await expect(graph.pane.locator('summary')).toHaveText([
    /^instructions[^]*1,[12]\d\d$/,
    /tools/,
    /user/,
    /assistant/,
  ]);
  await graph.button('Close').click();

  await expect(graph.conversation.getByRole('link')).toHaveText(['src/limit.ts:2']);
  await graph.conversation.getByRole('link').click();
  await expect(workbench.statusBar).toContainText('Ln 2');
  await graph.keys('Shift+End');
  await graph.button('Attach the selection, src/limit.ts:2').click();
  await graph.submit('and this');
  await expect
    .poll(() => model.lastRequest.prompts.at(-1))
    .toBe('<attachment name="src/limit.ts:2">\nconst two = 2;\n</attachment>\n\nand this');
});

test('approvals stand in the conversation @shared', async ({ editor, model }) => {
  const graph = await Navigator.open(editor);
  const approval = graph.conversation.locator('.approval');
  const edit = (oldText, newText) => call('edit_file', { path: 'src/limit.ts', oldText, newText });
  model.queue(
    { ...edit('= 1', '= 10'), text: 'First the constant.' },
    edit('= 2', '= 20'),
    call('run_command', { command: 'echo no' }),
    call('run_command', { command: 'echo yes' }),
    'Done.',
  );
  await graph.submit('change it');
  await expect(approval).toContainText(/Edit src\/limit\.ts.*-const one = 1;\s*\+const one = 10;/s);
  await expect(graph.current).toContainText('Waiting for you');
  expect(await graph.violations()).toEqual([]);
  await graph.workbench.screenshot(test.info().outputPath('approval.png'));
  await graph.button('Allow for this session').click();
  await expect(approval).toContainText('echo no');
  await graph.button('Deny').click();
  await expect(approval).toContainText('echo yes');
  await graph.button('Allow').press('Enter');
  await graph.expectReply('Done.');
  expect(resultsSeen(model).slice(2)).toEqual([expect.stringContaining('declined'), 'yes\n']);
  expect(await readFile(join(editor.workspace, 'src/limit.ts'), 'utf8')).toBe(
    'const one = 10;\nconst two = 20;\n',
  );
  await expect(graph.conversation).toContainText(
    /Edited 1 file, ran 1 command\s*1 refused[^]*1 file changed/,
  );
});

test('10,000 turns and a turn of 1,000 calls keep a small page, and a search goes deep into one', async ({
  editor,
  model,
}) => {
  const seed = new Seed('large').turns('t', 10_000).prompt('busy', 'Do it all');
  for (let step = 1; step <= 1000; step++)
    seed
      .call('Bash', { command: `step ${step}` }, { text: `output ${step}.` })
      .reply(`busy${step}`, { text: `Did ${step}` });
  await seed.save(editor);
  model.options.contextLength = 2_000_000;
  const graph = await Navigator.open(editor, 'large');
  const { conversation } = graph;
  const elements = () => conversation.locator('*').count();

  await expect(conversation.getByText('Did 1000', { exact: true })).toBeInViewport();
  expect(await elements()).toBeLessThan(2000);
  await graph.search.fill('output 200. ');
  await graph.search.press('Enter');
  await expect(conversation.getByText('output 200.')).toBeInViewport();
  await expect.poll(() => graph.marked('found')).toEqual(['output 200.']);
  for (const turn of [8000, 5000, 2000]) {
    await graph.search.fill(`turn ${turn.toLocaleString('en')}`);
    await graph.search.press('Enter');
    await expect(conversation.getByText(`Answer t${turn - 2}`)).toBeAttached();
    await expect(conversation.locator('[aria-busy="true"]')).toHaveCount(0);
    await expect(conversation.getByText(`Turn ${turn}`, { exact: true })).toBeInViewport();
  }
  expect(await elements()).toBeLessThan(2000);

  await graph.search.fill('');
  const reply = model.hang('A line.\n\n'.repeat(60));
  await graph.submit('go on');
  await expect(conversation.locator('.working')).toBeInViewport();
  await graph.search.fill('a line');
  await expect(graph.root.getByRole('search')).toContainText('1 found');
  reply.release('The last line.');
  await expect(conversation.getByText('The last line.')).toBeInViewport();
});

test('letters type unless the tree shows that it has the focus, and a draft outlasts any reload @shared', async ({
  editor,
  model,
}, info) => {
  const graph = await Navigator.open(editor);
  const { prompt, workbench } = graph;
  const { page } = workbench;
  const treeKeys = graph.root.getByText('Keys act here');
  await graph.send('alpha');

  await graph.current.click();
  await expect(treeKeys).toBeVisible();
  await workbench.screenshot(info.outputPath('tree-focus.png'));
  await graph.conversation.getByText('Reply to alpha').click();
  await expect(treeKeys).toBeHidden();
  await page.keyboard.type('but');
  await graph.button('Zoom out').click();
  await page.keyboard.type(' total');
  await expect(prompt).toHaveValue('but total');

  model.queue({ text: 'Thinking', rest: new Promise(() => undefined) });
  await graph.keys('Enter');
  await expect(graph.conversation).toContainText('Thinking');
  await page.keyboard.type('and the @limit');
  // This answer shows that the extension has heard the keys before it.
  await expect(graph.root.getByRole('option', { name: /limit\.ts/ })).toBeVisible();
  // The browser's own reload gives the editor no time to save.
  await page.reload();
  await workbench.ready();
  // Nor may it have saved which tabs were open.
  await workbench.runCommand('Coppice: Show Tree');
  await expect(prompt).toHaveValue('and the @limit', { timeout: 90_000 });

  // No command may be under way here: the editor drops keys for 50 ms whenever it shows a page again.
  await workbench.reload();
  await expect(prompt).toHaveValue('and the @limit');
  await page.keyboard.type(' total');
  await expect(prompt).toHaveValue('and the @limit total');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'but total']);
});
