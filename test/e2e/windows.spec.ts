import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { expectRedrawn, journalFiles, journalPath, move, newestSession, sendAll, shapeOf } from './helpers';

const holderOf = async (editor, id) =>
  JSON.parse(await readFile(join(editor.coppiceHome, 'locks', `${id}.holder`), 'utf8')).pid;

test('a second window follows read-only, and takes over once the reply has ended', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await chat.send('alpha');
  const { id } = await newestSession(editor);
  const second = await editor.openWindow();
  await move(second.chat, `/resume ${id}`, ['alpha'], 'held by the VS Code window');
  expect(await second.chat.send('not mine')).toContain('This session is held by');
  await expect.poll(() => second.chat.draft()).toBe('@coppice not mine');

  await workbench.page.bringToFront();
  const reply = model.hang('The first half');
  await chat.submit('beta');
  await second.page.bringToFront();
  await expect(second.statusBar).toContainText('turn 2');
  const fork = await editor.cliJson('fork', id);
  expect(shapeOf(await editor.cliJson('show', fork.id))).toEqual(['alpha']);

  await second.chat.click('Take over');
  await expect(second.notification('Waiting for the other window')).toBeVisible();
  reply.release(' and the second');
  await expectRedrawn(second.chat, ['alpha', 'beta'], 'This window now holds');
  await expect.poll(() => second.chat.draft()).toBe('@coppice not mine');
  await second.chat.send('gamma');
  expect(model.lastRequest.messages.slice(-2).map(({ content }) => content)).toEqual([
    'The first half and the second',
    'gamma',
  ]);

  // Its extension host outlives a tab that could not say goodbye, and still hands over.
  await second.page.evaluate('WebSocket.prototype.send = () => {}');
  await second.page.goto('about:blank');
  await workbench.page.bringToFront();
  await expect(workbench.statusBar).toContainText('turn 3');
  await workbench.runCommand('Coppice: Take Over Session');
  await expectRedrawn(chat, ['alpha', 'beta', 'gamma'], 'This window now holds');
  await chat.send('delta');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma', 'delta']);
});

test('a reply that a crash cut short is in the tree, and can be continued', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await chat.send('alpha');
  const { id } = await newestSession(editor);
  model.hang('Before the crash');
  await chat.submit('beta');
  await expect.poll(() => readFile(journalPath(editor, id), 'utf8')).toContain('Before the crash');
  // The extension host of the editor that this test started.
  process.kill(await holderOf(editor, id), 'SIGKILL');
  await workbench.page.close();

  const next = await editor.openWindow();
  await move(next.chat, `/resume ${id}`, ['alpha', 'beta'], 'at turn 2');
  expect((await next.chat.responses())[2]).toMatch(/interrupted[^]*Before the crash/);
  model.queue('and after it');
  await next.chat.click('Continue');
  await next.chat.expectResponse('and after it');
  expect(model.lastRequest.messages.at(-2).content).toBe('Before the crash');
  expect((await editor.cliJson('show', id)).warnings).toEqual([]);
});

test('chats in one window keep to their own sessions, and follow the command line', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await sendAll(chat, 'alpha', 'beta');
  const { id } = await newestSession(editor);
  const tab = await workbench.openChatTab();
  const sendInTab = async (prompt, response = `Reply to ${prompt}`) =>
    expect(await tab.send(prompt)).toContain(response);
  await sendInTab('one');
  expect(model.lastRequest.prompts).toEqual(['one']);

  expect((await editor.cli('rewind', id, '--by', '1')).code).toBe(0);
  await sendInTab('two');
  expect(model.lastRequest.prompts).toEqual(['one', 'two']);
  await sendInTab('/branch 1', 'Moved to turn 1');
  await sendInTab('three');
  expect(model.lastRequest.prompts).toEqual(['one', 'three']);
  await workbench.runCommand('View: Close Editor');
  await chat.expectRequests(['alpha', 'beta']);
  expect(await chat.send('gamma')).toContain('Going on from turn 1');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'gamma']);
  expect(await journalFiles(editor)).toHaveLength(2);
});
