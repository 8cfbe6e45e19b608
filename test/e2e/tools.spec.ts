import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, isNewestEditor, test } from '../support/fixtures';
import { call, resultsSeen, textOf } from '../support/model-server';
import { PIXEL } from './graph-sessions';
import { expectRedrawn, move, piSession, workspaceBytes } from './helpers';

const CRLF = '\uFEFFone\r\ntwo\r\nthree\r\n';
const BINARY = Buffer.from([0, 255, 13, 10, 128, 0]);

/** A turn in which the model makes these changes and the user allows each. */
async function change(chat, model, prompt, ...calls) {
  const before = model.requests.length;
  model.queue(...calls, `Done: ${prompt}`);
  await chat.submit(prompt);
  for (const step of calls.keys()) {
    const buttons = chat.lastResponse.getByRole('button', { name: 'Allow', exact: true });
    await buttons.nth(step).click();
    await expect.poll(() => model.requests.length).toBe(before + step + 2);
  }
  await chat.expectResponse(`Done: ${prompt}`);
  await chat.reply();
}

async function bring(workbench, report) {
  await workbench.chat.click('Bring files along');
  await expect(workbench.quickInput.root).toContainText('Bring files along to');
  await workbench.quickInput.root.getByRole('button', { name: 'OK' }).click();
  await expect(workbench.notification(report)).toBeVisible();
  await workbench.runCommand('Notifications: Clear All Notifications');
}

test('files follow the branch in every direction, byte for byte @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await editor.writeFile('notes.txt', CRLF);
  await writeFile(join(editor.workspace, 'logo.bin'), BINARY);
  const state = async () => ({
    notes: String(await workspaceBytes(editor, 'notes.txt')),
    a: (await workspaceBytes(editor, 'src/a.txt'))?.toString(),
    b: (await workspaceBytes(editor, 'b.txt'))?.toString(),
    logo: await workspaceBytes(editor, 'logo.bin'),
  });
  const start = await state();
  const left = { ...start, notes: '\uFEFFone\r\nleft\r\nside\r\nthree\r\n', a: 'from left\n' };
  const right = { ...start, notes: '\uFEFFone\r\ntwo\r\nright\r\n', b: 'from right\n' };

  await chat.send('begin');
  await change(
    chat,
    model,
    'go left',
    call('edit_file', { path: 'notes.txt', oldText: 'one\ntwo', newText: 'one\nleft\nside' }),
    call('create_file', { path: 'src/a.txt', content: 'from left\n' }),
  );
  expect(await state()).toEqual(left);
  await chat.send('/label left');

  await move(chat, '/branch 1', ['begin'], 'Your files were not changed. 2 files differ');
  expect(await state()).toEqual(left);
  await bring(workbench, 'Deleted: src/a.txt. Restored: notes.txt.');
  expect(await state()).toEqual(start);

  await change(
    chat,
    model,
    'go right',
    call('edit_file', { path: 'notes.txt', oldText: 'three', newText: 'right' }),
    call('create_file', { path: 'b.txt', content: 'from right\n' }),
  );
  expect(model.lastRequest.prompts).toEqual(['begin', 'go right']);
  await chat.send('/label right');
  await move(chat, '/branch left', ['begin', 'go left'], '3 files differ');
  await bring(workbench, 'Created: src/a.txt');
  expect(await state()).toEqual(left);

  await editor.writeFile('notes.txt', 'by hand');
  await move(chat, '/branch right', ['begin', 'go right'], '3 files differ');
  await chat.click('Bring files along');
  await expect(workbench.quickInput.rows.filter({ hasText: 'notes.txt' })).toContainText('A conflict');
  await expect(workbench.activeTab).toContainText('Bring files along to turn 2');
  await workbench.screenshot(test.info().outputPath('bring-files.png'));
  await workbench.quickInput.root.getByRole('button', { name: 'OK' }).click();
  await workbench.quickInput.choose('Keep mine');
  await expect(workbench.notification('Left unchanged: notes.txt')).toBeVisible();
  expect(await state()).toEqual({ ...right, notes: 'by hand' });
  await workbench.clickButton('Undo');
  await workbench.quickInput.root.getByRole('button', { name: 'OK' }).click();
  await expect(workbench.notification('Undone')).toBeVisible();
  expect(await state()).toEqual({ ...left, notes: 'by hand' });
  await workbench.runCommand('Notifications: Clear All Notifications');

  await chat.send('what now');
  expect(model.lastRequest.prompts.at(-1)).toMatch(/outside this conversation.*notes\.txt[^]*what now$/);
});

test.describe('the tool loop', () => {
  test.use({
    settings: { 'coppice.maxSteps': 3, 'files.autoSave': 'off' },
    files: { 'AGENTS.md': 'Always use tabs.', 'src/a.ts': 'const saved = 1;\n' },
  });

  test('sees unsaved text, stays in the workspace, and survives every kind of failure', async ({
    editor,
    workbench,
    chat,
    model,
  }) => {
    await mkdir(join(editor.workspace, '.git'));
    await writeFile(join(editor.home, 'outside.txt'), 'const private = 1;');
    await symlink(editor.home, join(editor.workspace, 'link'));
    await workbench.page.keyboard.press('ControlOrMeta+P');
    await workbench.quickInput.choose('a.ts', 'src/a.ts');
    await workbench.page.locator('.editor-instance .view-lines').click();
    await workbench.page.keyboard.insertText('// const unsaved');

    const calls = (...replies) => ({ toolCalls: replies.flatMap((reply) => reply.toolCalls) });
    model.queue(
      calls(
        call('read_file', { path: 'src/a.ts' }),
        call('search_files', { query: 'CONST' }),
        call('list_files', { path: 'src' }),
      ),
      calls(
        call('read_file', { path: 'link/outside.txt' }),
        call('create_file', { path: '../x', content: '' }),
        call('create_file', { path: '.git/config', content: '' }),
      ),
      calls(call('read_file', '{"path": '), call('read_file', { file: 1 }), call('teleport', {})),
    );
    expect(await chat.send('look around')).toContain('Paused after 3 steps.');
    expect(textOf(model.lastRequest.messages[0])).toContain('Always use tabs.');

    model.queue(
      call('edit_file', { path: 'src/a.ts', oldText: 'saved = 1', newText: 'saved = 2' }),
      'Left alone',
    );
    await chat.click('Continue');
    await expect(chat.lastResponse).toContainText('+const saved = 2;');
    await workbench.screenshot(test.info().outputPath('confirm.png'));
    await chat.click('Deny');
    await chat.expectResponse('Left alone');
    expect(resultsSeen(model)).toEqual([
      'const saved = 1;\n// const unsaved',
      'src/a.ts:1: const saved = 1;\nsrc/a.ts:2: // const unsaved',
      'a.ts',
      'link/outside.txt is outside the workspace.',
      '../x is outside the workspace.',
      expect.stringContaining('never touches'),
      expect.stringContaining('not a JSON object'),
      expect.stringContaining('The arguments are wrong'),
      'There is no tool coppice_teleport here.',
      expect.stringContaining('declined'),
    ]);

    model.queue(call('create_file', { path: 'never.txt', content: 'x' }));
    await chat.submit('make a file');
    await expect(chat.lastResponse).toContainText('Create never.txt');
    await chat.stop();
    await chat.expectNotice('Stopped.');
    await change(
      chat,
      model,
      'edit it',
      call('edit_file', { path: 'src/a.ts', oldText: 'saved = 1', newText: 'saved = 3' }),
    );
    expect(await workspaceBytes(editor, 'never.txt')).toBeNull();
    expect(String(await workspaceBytes(editor, 'src/a.ts'))).toBe('const saved = 3;\n// const unsaved');
  });
});

test('an MCP tool that the user attaches is offered and called', async ({ editor, model }) => {
  const server = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] };
  await editor.writeFile('.vscode/mcp.json', JSON.stringify({ servers: { shouter: server } }));
  const workbench = await editor.openWindow();
  const { chat, quickInput } = workbench;
  await workbench.runCommand('MCP: List Servers');
  await quickInput.choose('shouter');
  await quickInput.choose('Start Server');
  // The picker lists the tools that were known as it opened, and the server starts in its own time.
  await expect(async () => {
    await workbench.page.keyboard.press('Escape');
    await chat.root.getByRole('button', { name: /^Add Context/ }).click();
    await quickInput.choose('Tools...');
    await quickInput.input.fill('shout');
    await expect(quickInput.rows.filter({ hasText: 'Says it loudly' })).toBeVisible({ timeout: 2000 });
  }).toPass({ timeout: 90_000 });
  await quickInput.choose('Says it loudly');
  model.queue({ toolCalls: [{ name: 'mcp_shouter_shout', input: { text: 'quiet' } }] }, 'Shouted.');
  await chat.submit('use it');
  await chat.root
    .getByRole('button', { name: /^Allow (this tool|in this Session|\()/ })
    .last()
    .click();
  await chat.expectResponse('Shouted.');
  expect(toolNames(model)).toContain('mcp_shouter_shout');
  expect(resultsSeen(model)).toEqual(['QUIET']);
});

test('attachments reach the model as they were then @shared', async ({ editor, workbench, chat, model }) => {
  await editor.writeFile('plan.txt', 'the first plan');
  await writeFile(join(editor.workspace, 'pixel.png'), Buffer.from(PIXEL, 'base64'));
  for (const name of ['plan.txt', 'pixel.png']) {
    await chat.root.getByRole('button', { name: /^Add Context/ }).click();
    await workbench.quickInput.choose(name, name);
    await expect(
      chat.root.locator('.chat-attached-context-attachment', { hasText: name }).first(),
    ).toBeVisible();
  }
  await chat.send('look');
  await editor.writeFile('plan.txt', 'a later plan');
  await chat.send('again');
  const [, first] = model.lastRequest.messages;
  expect(textOf(first)).toBe('<attachment name="plan.txt">\nthe first plan\n</attachment>\n\nlook');
  expect(first.content.at(-1).image_url.url).toMatch(/^data:image\/png;base64,/);
});

const toolNames = (model) => model.lastRequest.tools.map((tool) => tool.function.name);
const READING = ['coppice_read_file', 'coppice_list_files', 'coppice_search_files'];

test('a session from another folder only reads, until it is forked into this one @shared', async ({
  editor,
  chat,
  model,
}) => {
  await editor.writeFile('other.jsonl', piSession('/some/other/folder', ['alpha']));
  await move(chat, '/resume other.jsonl', ['alpha'], 'Imported');
  await chat.send('beta');
  expect(toolNames(model)).toEqual(READING);
  await chat.click('Fork into this folder');
  await expectRedrawn(chat, ['alpha', 'beta'], 'Forked');
  await chat.send('gamma');
  expect(toolNames(model)).toEqual(expect.arrayContaining(['coppice_edit_file', 'coppice_create_file']));
});

test.describe('in Restricted Mode', () => {
  test.skip(isNewestEditor, 'VS Code 1.139 offers no model there.');
  test.use({ restricted: true });
  test('no tool writes or runs', async ({ editor, chat, model }) => {
    model.queue(call('create_file', { path: 'x.txt', content: 'x' }), 'Refused');
    expect(await chat.send('write')).toContain('not trusted');
    expect(toolNames(model)).toEqual(READING);
    expect(await workspaceBytes(editor, 'x.txt')).toBeNull();
  });
});
