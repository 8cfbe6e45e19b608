import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, isNewestEditor, test } from '../support/fixtures';
import { expectRedrawn, move, newestSession, piSession, sendAll, shapeOf } from './helpers';

test.describe('when the panel cannot be redrawn', () => {
  const temporary = join(tmpdir(), `coppice-temporary-${process.pid}`);
  test.use({ env: { TMPDIR: temporary } });
  test.beforeAll(() => mkdir(temporary, { recursive: true }));

  test('the main job is still correct', async ({ editor, workbench, chat, model }) => {
    await sendAll(chat, 'alpha', 'beta', 'gamma');
    // A redraw needs a temporary file.
    await rm(temporary, { recursive: true });

    await sendAll(chat, '/rewind 2', '/rewind 2');
    await expect.poll(() => chat.draft()).toBe('@coppice beta');
    await chat.send('delta');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'delta']);

    await workbench.runCommand('Coppice: Branch');
    await workbench.quickInput.choose('gamma');
    await expect(workbench.notification('Moved to turn 3')).toBeVisible();
    await workbench.runCommand('Notifications: Clear All Notifications');
    expect(await chat.send('epsilon')).toContain('which this chat does not show');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma', 'epsilon']);

    await workbench.runCommand('Coppice: Fork');
    await workbench.quickInput.choose('beta');
    await expect(workbench.notification('Forked')).toBeVisible();
    await workbench.runCommand('Notifications: Clear All Notifications');
    await chat.send('zeta');
    expect(shapeOf(await newestSession(editor))).toEqual(['alpha', 'alpha > beta', 'beta > zeta']);
    expect((await chat.requests())[0]).toBe('alpha');
  });
});

test('a long path is redrawn from its last turns, and editing the top one loses nothing @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  const prompts = Array.from({ length: 25 }, (_, index) => `step-${String(index + 1).padStart(2, '0')}`);
  await editor.writeFile('long.jsonl', piSession(editor.workspace, prompts));
  await move(chat, '/resume long.jsonl', prompts.slice(5), 'Imported 25 turns');
  await chat.edit('step-06', 'another way');
  expect(model.lastRequest.prompts).toEqual([...prompts.slice(0, 5), 'another way']);
  await expectRedrawn(chat, [...prompts.slice(0, 5), 'another way'], 'began a branch');

  await chat.type('@coppice an unsent thought');
  await workbench.runCommand('Coppice: Branch');
  await workbench.quickInput.choose('step-02', 'step-02');
  await expectRedrawn(chat, prompts.slice(0, 2), 'Moved to turn 2');
  await workbench.runCommand('Coppice: Reopen Earlier Chat');
  await workbench.quickInput.choose('from turn 6');
  await expectRedrawn(chat, [...prompts.slice(0, 5), 'another way'], 'began a branch');
  // The newest keeps no redrawn chat, so there it is drawn afresh.
  if (!isNewestEditor) await expect.poll(() => chat.draft()).toBe('@coppice an unsent thought');
});

test('Retry, Edit and a rewind keep a redrawn prompt’s exact text and attachment @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  const text = 'What is Array<string>?';
  await editor.writeFile('plan.txt', 'the plan');
  await chat.send('first');
  await chat.click('Retry');
  await expect.poll(() => model.requests.length).toBe(2);
  await chat.reply();
  expect(shapeOf(await newestSession(editor))).toEqual(['first', 'first']);

  await chat.root.getByRole('button', { name: /^Add Context/ }).click();
  await workbench.quickInput.choose('plan.txt', 'plan.txt');
  await chat.send(text);
  const { prompts } = model.lastRequest;
  const shown = ['first', expect.stringContaining(text)];
  await move(chat, '/branch 2', shown, 'Moved to turn 2');
  model.queue('Retried');
  await chat.click('Retry');
  await chat.expectResponse('Retried');
  expect(model.lastRequest.prompts).toEqual(prompts);

  await chat.send('/rewind 1');
  await move(chat, '/rewind 1', ['first'], 'Rewound 1 turn');
  await expect.poll(() => chat.draft()).toBe(`@coppice ${text}`);
  model.queue('Sent again');
  await chat.input.click();
  await workbench.page.keyboard.press('Enter');
  await chat.expectResponse('Sent again');
  expect(model.lastRequest.prompts).toEqual(prompts);

  await move(chat, '/branch 2', shown, 'Moved to turn 2');
  model.queue({ status: 500, message: 'Out of memory' });
  await chat.edit('Array', ' Why?', { appends: true });
  await chat.expectResponse(/Out of memory[^]*Continue/);
  expect(model.lastRequest.prompts).toEqual([prompts[0], `${prompts[1]} Why?`]);
});

test('markup in a conversation does nothing and fetches nothing in a redrawn panel @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  const bait = `${model.baseUrl}/bait`;
  const hostile = `![image](${bait}) <img src="${bait}"> [run](command:workbench.action.files.newUntitledFile) [script](javascript:alert(1))`;
  const fetched = [];
  workbench.page.on('request', (request) => request.url().includes('bait') && fetched.push(request.url()));
  await editor.writeFile('hostile.jsonl', piSession(editor.workspace, [hostile]));
  await chat.submit('/resume hostile.jsonl');
  await expectRedrawn(chat, [expect.stringContaining('[run](command:')], 'Imported 1 turn');
  await expect(
    chat.root.locator('.value img, .value a[data-href^="command"], .value a[data-href^="javascript"]'),
  ).toHaveCount(0);
  expect((await chat.responses())[1]).toContain('<img src=');
  expect(fetched).toEqual([]);
});

test('the last turn stays in view above the notice, even with a fence left open, and can be retried @shared', async ({
  editor,
  chat,
  model,
}) => {
  await editor.writeFile(
    'cut.jsonl',
    piSession(editor.workspace, ['one', 'two'], { padding: '\n```js\nlet' }),
  );
  await move(chat, '/resume cut.jsonl', ['one', 'two'], 'Imported 2 turns');
  await expect(chat.root.locator('.interactive-request').filter({ hasText: 'two' })).toBeInViewport();
  await chat.click('Retry');
  await chat.expectResponse('Reply to two');
  expect(model.lastRequest.prompts).toEqual(['one', 'two']);
});

test('with no model, commands work and a prompt explains how to get one', async ({ editor }) => {
  await editor.updateSettings({ 'coppice.endpoints': [] });
  const workbench = await editor.openWindow();
  const { chat } = workbench;
  expect(await chat.send('hello')).toContain('Add Model Endpoint');
  expect(await editor.cliJson('list')).toEqual([]);

  await workbench.runCommand('Coppice: Open Sample Session');
  await expect(workbench.graph.getByRole('textbox', { name: 'Prompt' })).toBeFocused();
  await move(
    chat,
    '/branch dead end',
    [expect.anything(), expect.anything(), 'Memory climbs under load. Why?'],
    'Moved to turn 3',
  );
});
