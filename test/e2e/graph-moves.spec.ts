// The moves of moves.spec.ts, by clicks in the graph.
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { Graph } from './graph-page';
import { expectRedrawn, journalFiles, journalPath, newestSession, sendAll, shapeOf } from './helpers';

test('rewind, branch, reload, resume and edit by clicks', async ({ editor, workbench, chat, model }) => {
  const graph = new Graph(workbench);
  await workbench.page.keyboard.press('ControlOrMeta+B');
  await sendAll(chat, 'alpha', 'beta', 'gamma', '/tree');
  const place = await graph.turn('gamma').boundingBox();

  await test.step('a rewind waits to be confirmed, and a command in between disarms it', async () => {
    await graph.press(graph.turn('alpha'), 'Rewind to here');
    await expect(graph.notices).toContainText('Rewinding 2 turns leaves 1.');
    await graph.turn('beta').focus();
    await expect(graph.button('Confirm')).toBeVisible();
    await chat.send('/tree');
    await expect(graph.notices).toBeEmpty();
    await expect(graph.current).toContainText('gamma');
    await graph.press(graph.turn('alpha'), 'Rewind to here');
    await graph.button('Confirm').click();
    await expectRedrawn(chat, ['alpha'], 'Rewound 2 turns, 1 left.');
    await expect.poll(() => chat.draft()).toBe('@coppice beta');
  });

  await test.step('the next prompt grows a branch, and the old one stays where it was', async () => {
    await chat.send('delta');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'delta']);
    await chat.expectRequests([expect.anything(), 'alpha', 'delta']);
    await expect(graph.root.locator('.card.on-path .prompt')).toHaveText(['alpha', 'delta']);
    await expect(graph.cards).toHaveCount(4);
    expect((await graph.turn('gamma').boundingBox())?.y).toBe(place?.y);
  });

  await test.step('a branch outlasts a reload', async () => {
    await graph.press(graph.turn('gamma'), 'Branch here');
    await expectRedrawn(chat, ['alpha', 'beta', 'gamma'], 'Moved to turn 3');
    await workbench.reload();
    await graph.button('Resume another session…').click();
    await workbench.quickInput.choose('alpha');
    await expectRedrawn(chat, ['alpha', 'beta', 'gamma'], 'at turn 3');
    await chat.send('epsilon');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma', 'epsilon']);
  });

  await test.step('an edit keeps all that came before it', async () => {
    await graph.choose(graph.turn('beta'), 'Edit prompt');
    await expectRedrawn(chat, ['alpha'], 'Editing turn 2');
    await chat.send('zeta');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'zeta']);
    expect(shapeOf(await newestSession(editor))).toEqual([
      'alpha',
      'alpha > beta',
      'beta > gamma',
      'alpha > delta',
      'gamma > epsilon',
      'alpha > zeta',
    ]);
  });
});

test('stop and fork by clicks', async ({ editor, workbench, chat, model }) => {
  const graph = new Graph(workbench);
  await workbench.page.keyboard.press('ControlOrMeta+B');
  await workbench.runCommand('Coppice: Show Tree');

  await test.step('no fork while a reply streams; a stopped first turn is followed', async () => {
    model.hang('Half a reply');
    await chat.submit('alpha');
    await expect(graph.current).toContainText('Half a reply');
    await graph.press(graph.current, 'Fork here');
    await graph.button('Stop the reply').click();
    await expect(graph.current).toContainText('Interrupted');
    await chat.reply();
    await chat.send('beta');
    const sent = model.lastRequest.messages.slice(1).map(({ content }) => content);
    expect(sent).toEqual(['alpha', 'Half a reply', 'beta']);
  });
  const { id } = await newestSession(editor);

  await test.step('a failed fork leaves nothing behind', async () => {
    // A file where the folder should be makes the write fail, for root too.
    const locks = join(editor.coppiceHome, 'locks');
    await rename(locks, `${locks}-aside`);
    await writeFile(locks, '');
    await graph.press(graph.turn('beta'), 'Fork here');
    await expect(graph.notices).toContainText(new RegExp(`The fork failed .*You are still in ${id}`));
    await rm(locks);
    await rename(`${locks}-aside`, locks);
    await chat.send('gamma');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma']);
    expect(await journalFiles(editor)).toEqual([`${id}.jsonl`]);
  });

  await test.step('a fork is writable, and its source is as it was', async () => {
    const before = await readFile(journalPath(editor, id));
    await expect(graph.current).toContainText('Reply to gamma');
    await graph.press(graph.turn('beta'), 'Fork here');
    await expectRedrawn(chat, ['alpha', 'beta'], `Forked ${id} at turn 2.`);
    await expect(graph.cards).toHaveCount(2);
    await chat.send('delta');
    expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'delta']);
    expect(await readFile(journalPath(editor, id))).toEqual(before);
  });

  await test.step("the command line's fork gets a marker too", async () => {
    const other = await editor.cliJson('fork', id, '--at', '1');
    await expect(graph.current).toContainText('Reply to delta');
    await graph.button(new RegExp(`^Back to source ${id}`)).click();
    await expect(graph.button(/^Open fork/)).toHaveCount(2);
    await expect(graph.button(new RegExp(`^Open fork ${other.id}`))).toBeAttached();
  });
});
