// The main job from the navigator alone, judged by what the model receives.
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { journalFiles, journalPath, newestSession, shapeOf } from './helpers';

test('prompt, rewind, branch, reload, fork and resume @shared', async ({ editor, model }) => {
  const graph = await Navigator.open(editor);
  const { workbench, prompt, notices } = graph;
  await graph.send('alpha', 'beta', 'gamma');
  await expect(prompt).toBeFocused();
  const { id } = await newestSession(editor);

  await test.step('a rewind waits to be confirmed, and a command in between disarms it', async () => {
    await graph.press(graph.turn('alpha'), 'Rewind to here');
    await expect(notices).toContainText('Rewinding 2 turns goes back to turn 1.');
    await graph.submit('/rewnd 1');
    await expect(notices).toHaveText(/^There is no command \/rewnd/);
    await expect(prompt).toHaveValue('/rewnd 1');
    await graph.submit('/rewind 2');
    await expect(graph.button('Confirm')).toBeVisible();
    await graph.submit('/rewind 2');
    await expect(prompt).toHaveValue('beta');
    await expect(graph.prompts).toHaveText(['alpha']);
    await graph.send('delta');
    expect(model.requests.map(({ prompts }) => prompts).slice(3)).toEqual([['alpha', 'delta']]);
  });

  await test.step('a branch and a draft outlast a reload', async () => {
    await prompt.fill('epsilon');
    await graph.press(graph.turn('gamma'), 'Branch here');
    await expect(graph.prompts).toHaveText(['alpha', 'beta', 'gamma']);
    await workbench.reload();
    await expect(prompt).toHaveValue('epsilon');
    await prompt.press('Enter');
    await graph.expectReply('Reply to epsilon');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma', 'epsilon']);
  });

  await test.step('a prompt below another branch says so, and continues it', async () => {
    await graph.turn('delta').click();
    await expect(graph.prompts).toHaveText(['alpha', 'delta']);
    await expect(graph.root.locator('.destination')).toContainText('Continues from turn 2 of another branch');
    await expect(graph.current).toContainText('epsilon');
    await graph.send('zeta');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'delta', 'zeta']);
    await expect(graph.root.locator('.destination')).toHaveCount(0);
  });

  await test.step('a reload in mid-reply leaves the partial turn on the path', async () => {
    model.hang('Half a reply');
    await graph.submit('eta');
    await expect.poll(() => readFile(journalPath(editor, id), 'utf8')).toContain('Half a reply');
    await workbench.reload();
    await expect(graph.article('eta')).toContainText(/Half a reply\s*Stopped/);
    model.queue('and the rest');
    await graph.button('Continue').click();
    await graph.expectReply('and the rest');
    expect(model.lastRequest.messages.at(-2).content).toBe('Half a reply');
  });

  await test.step('a fork goes its own way, and its source can be resumed', async () => {
    const before = await readFile(journalPath(editor, id));
    await graph.submit('/fork 1');
    await expect(graph.cards).toHaveCount(1);
    await graph.send('theta');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'theta']);
    expect(await readFile(journalPath(editor, id))).toEqual(before);
    await graph.resume(id);
    await graph.send('iota');
    expect(model.lastRequest.prompts.slice(0, 4)).toEqual(['alpha', 'delta', 'zeta', 'eta']);
  });

  await graph.submit('/new');
  await expect(graph.root.getByText('Start a conversation')).toBeVisible();
  await graph.send('kappa');
  await expect(graph.root.getByRole('heading', { level: 1 })).toHaveText('kappa');
});

test('stop, edit, retry, siblings and a failed fork', async ({ editor, model }) => {
  model.options.models = [{ id: 'scripted' }, { id: 'another' }];
  const graph = await Navigator.open(editor);
  const { prompt, workbench } = graph;

  await test.step('a prompt during a reply is queued, and can be taken back into the box', async () => {
    model.hang('Half a reply');
    await graph.submit('alpha');
    await expect(graph.conversation).toContainText('Half a reply');
    await graph.submit('beta');
    await graph.button('Edit', graph.root.getByRole('group', { name: 'Queue' })).click();
    await expect(prompt).toHaveValue('beta');
    await graph.button('Stop').click();
    await model.lastRequest.closed;
    await expect(graph.article('alpha')).toContainText('Stopped');
    await graph.send('beta');
    expect(model.lastRequest.messages.slice(1).map(({ content }) => content)).toEqual([
      'alpha',
      'Half a reply',
      'beta',
    ]);
  });

  await test.step('an edit sets the draft aside, and gives it back', async () => {
    await prompt.fill('a draft');
    await graph.button('Edit', graph.article('beta')).click();
    await expect(prompt).toHaveValue('beta');
    await graph.send('gamma');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'gamma']);
    await expect(prompt).toHaveValue('a draft');
  });

  await test.step('a retry with another model that fails says why', async () => {
    model.queue({ status: 500, message: 'Out of memory' });
    await graph.button('Retry with…', graph.article('gamma')).click();
    await workbench.quickInput.choose('another');
    await expect(graph.article('gamma')).toContainText(/3\/3[^]*Out of memory[^]*Continue/);
    expect(model.lastRequest).toMatchObject({ model: 'another', prompts: ['alpha', 'gamma'] });
    await graph.button('Previous branch').click();
    await expect(graph.article('gamma')).toContainText(/2\/3[^]*Reply to gamma/);
    await expect(graph.button('Previous branch')).toBeFocused();
    await graph.button('Back to Current').click();
    await expect(graph.article('gamma')).toContainText('3/3');
  });

  const { id } = await newestSession(editor);
  await test.step('a failed fork leaves you where you were', async () => {
    // A file where the folder should be makes the write fail, for root too.
    const locks = join(editor.coppiceHome, 'locks');
    await rename(locks, `${locks}-aside`);
    await writeFile(locks, '');
    await graph.press(graph.turn('alpha'), 'Fork here');
    await expect(graph.notices).toContainText(/The fork failed .*You are still in “alpha”/);
    await rm(locks);
    await rename(`${locks}-aside`, locks);
    await graph.send('delta');
    expect(shapeOf(await newestSession(editor))).toEqual([
      'alpha',
      'alpha > beta',
      'alpha > gamma',
      'alpha > gamma',
      'gamma > delta',
    ]);
    expect(await journalFiles(editor)).toEqual([`${id}.jsonl`]);
  });
});

test('a move in the navigator leaves the chat and the focus alone, and the chat then goes on from Current @shared', async ({
  workbench,
  chat,
  model,
}) => {
  const graph = new Navigator(workbench);
  await workbench.page.keyboard.press('ControlOrMeta+B');
  for (const text of ['alpha', 'beta', '/tree']) await chat.send(text);
  await graph.turn('alpha').dblclick();
  await expect(graph.current).toContainText('alpha');
  await graph.keys('p');
  await workbench.page.keyboard.type('typed on', { delay: 100 });
  await expect(graph.prompt).toHaveValue('typed on');
  await chat.expectRequests(['alpha', 'beta', '/tree']);
  expect(await chat.send('gamma')).toContain('Going on from turn 1');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'gamma']);
  await expect(graph.prompts).toHaveText(['alpha', 'gamma']);
});
