import { readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { expectRedrawn, journalFiles, journalPath, move, newestSession, sendAll, shapeOf } from './helpers';

test('rewind, branch, reload and resume by slash command @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await sendAll(chat, 'alpha', 'beta', 'gamma');
  expect(await chat.send('/rewnd 1')).toContain('There is no command /rewnd.');
  const preview =
    'Rewinding 2 turns goes back to turn 1. Send /rewind 2 again to confirm. Your files will not be changed.';
  expect(await chat.send('/rewind 2')).toContain(preview);
  await chat.send('/tree');
  await chat.click('Confirm');
  await expect(workbench.notification('no longer waiting to be confirmed')).toBeVisible();
  await workbench.runCommand('Notifications: Clear All Notifications');
  expect(await chat.send('/rewind 2')).toContain(preview);
  await move(
    chat,
    '/rewind 2',
    ['alpha'],
    'Rewound 2 turns, to turn 1. They stay in the tree. Your files were not changed.',
  );
  await expect.poll(() => chat.draft()).toBe('@coppice beta');

  await chat.send('delta');
  expect(model.lastRequest.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
  expect(model.lastRequest.prompts).toEqual(['alpha', 'delta']);
  expect(shapeOf(await newestSession(editor))).toEqual([
    'alpha',
    'alpha > beta',
    'beta > gamma',
    'alpha > delta',
  ]);
  await expect(workbench.graph.locator('.card')).toHaveCount(4);
  await expect(workbench.statusBar).toContainText('alpha · turn 2');

  await chat.submit('/branch');
  await workbench.quickInput.choose('gamma', 'gamma');
  await expectRedrawn(chat, ['alpha', 'beta', 'gamma'], 'Moved to turn 3');
  await workbench.reload();
  await chat.send('epsilon');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma', 'epsilon']);
  await move(chat, '/resume last', ['alpha', 'beta', 'gamma', 'epsilon'], 'at turn 4');

  await chat.edit('alpha', 'zeta');
  expect(model.lastRequest.prompts).toEqual(['zeta']);
  await expect.poll(async () => (await chat.requests()).slice(1)).toEqual(['zeta']);
  expect((await newestSession(editor)).turns).toHaveLength(6);
  expect(await journalFiles(editor)).toHaveLength(1);

  const logs = (await readdir(editor.userData, { recursive: true })).filter((file) =>
    file.endsWith('Coppice.log'),
  );
  const logged = (await Promise.all(logs.map((file) => readFile(join(editor.userData, file), 'utf8')))).join(
    '',
  );
  expect(logged).toContain('rewind: moved');
  expect(logged).not.toMatch(/alpha|beta|gamma|Reply to/);
});

test('the palette has the same verbs, behind the same gate @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await sendAll(chat, 'alpha', 'beta', 'gamma');
  await workbench.runCommand('Coppice: Rewind');
  await workbench.quickInput.choose('beta');
  await expect(workbench.notification('Rewinding 2 turns goes back to turn 1')).toBeVisible();
  await workbench.clickButton('Confirm');
  await expectRedrawn(chat, ['alpha'], 'Rewound 2 turns');

  model.queue('We tried beta, and it failed.');
  await chat.click('Carry a summary along');
  await chat.expectResponse('We tried beta, and it failed.');
  expect(model.lastRequest.prompts[0]).toMatch(/^<conversation[^]*beta[^]*gamma/);
  expect(await chat.send('/carry')).toContain('already carries');
  await chat.send('delta');
  expect(model.lastRequest.prompts).toEqual(['alpha', expect.stringContaining('We tried beta'), 'delta']);

  await workbench.runCommand('Coppice: Label Turn');
  await workbench.quickInput.answer('second try');
  await expect(workbench.notification('Labelled turn 2')).toBeVisible();
  await workbench.runCommand('Coppice: Undo Move');
  await expectRedrawn(chat, ['alpha', 'beta', 'gamma'], 'Undid the move');
  await move(chat, '/branch second try', ['alpha', 'delta'], 'Moved to turn 2');

  await workbench.runCommand('Coppice: New Session');
  await expect(chat.lastResponse).toHaveCount(0);
  await chat.send('fresh');
  await expect(workbench.page.locator('.part.statusbar')).toContainText('fresh');
  await expect(workbench.page.locator('.part.auxiliarybar')).not.toContainText('New session');
  expect(model.lastRequest.prompts).toEqual(['fresh']);
  expect(await journalFiles(editor)).toHaveLength(2);
});

test('Stop, Edit, Retry and a failed reply each keep their place @shared', async ({
  editor,
  chat,
  model,
}) => {
  model.hang('Half a reply');
  await chat.submit('alpha');
  await chat.expectResponse('Half a');
  await chat.stop();
  await model.lastRequest.closed;
  await chat.expectResponse(/Stopped\.\s*Continue/);
  await chat.send('beta');
  expect(model.lastRequest.messages.slice(1).map(({ content }) => content)).toEqual([
    'alpha',
    'Half a reply',
    'beta',
  ]);

  await chat.edit('beta', 'gamma');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'gamma']);
  expect(shapeOf(await newestSession(editor))).toEqual(['alpha', 'alpha > beta', 'alpha > gamma']);

  const dropping = model.hang('It starts well', 'drop');
  model.queue('and ends well');
  await chat.submit('delta');
  await chat.expectResponse('It starts');
  dropping.release();
  await chat.expectResponse('The connection to Local broke');
  await chat.click('Continue');
  await chat.expectResponse('and ends well');
  expect(model.lastRequest.messages.at(-2).content).toBe('It starts well');
  expect((await newestSession(editor)).turns).toHaveLength(4);

  model.queue('The first try', 'The second try');
  await chat.send('epsilon');
  await chat.click('Retry');
  await chat.expectResponse('The second try');
  expect(model.lastRequest.messages).toEqual(model.requests.at(-2).messages);
  expect(shapeOf(await newestSession(editor)).slice(-2)).toEqual(['delta > epsilon', 'delta > epsilon']);
});

test('a fork is whole or not at all, and the command line respects the lock @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await sendAll(chat, 'alpha', 'beta', 'gamma');
  const { id } = await newestSession(editor);
  expect(await chat.send('/fork 9')).toBe('There is no turn 9: this branch has 3 turns.');

  const busy = await editor.cli('rewind', id, '--by', '1');
  expect(busy).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('held by the VS Code window “workspace”'),
  });

  // A file where the folder should be makes the write fail, for root too.
  const locks = join(editor.coppiceHome, 'locks');
  await rename(locks, `${locks}-aside`);
  await writeFile(locks, '');
  expect(await chat.send('/fork 2')).toMatch(/^The fork failed \(.+\)\. You are still in “alpha”\.$/);
  await rm(locks);
  await rename(`${locks}-aside`, locks);
  await chat.send('delta');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma', 'delta']);
  expect(await journalFiles(editor)).toEqual([`${id}.jsonl`]);

  const before = await readFile(journalPath(editor, id));
  expect(await editor.cliJson('fork', id)).toMatchObject({ spawnDepth: 1 });
  await move(chat, '/fork 2', ['alpha', 'beta'], 'Forked “alpha” at turn 2');
  const reply = model.hang();
  await chat.submit('epsilon');
  await chat.expectResponse('Half a');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'epsilon']);

  await workbench.runCommand('Coppice: Branch');
  await workbench.quickInput.choose('alpha');
  await expect(workbench.notification('A reply is still streaming')).toBeVisible();
  await workbench.clickButton('Stop the reply');
  await chat.expectResponse('Stopped.');
  reply.release();
  expect(await readFile(journalPath(editor, id))).toEqual(before);
  expect(await journalFiles(editor)).toHaveLength(3);
});
