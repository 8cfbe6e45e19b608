import { appendFile, chmod, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { pi } from '../unit/formats/agent-records';
import { expectRedrawn, journalFiles, journalPath, move, newestSession, piSession, sendAll } from './helpers';

async function openView(workbench) {
  await workbench.page.locator('.activitybar').getByRole('tab', { name: 'Coppice', exact: true }).click();
  const row = (text) => workbench.sideBar.getByRole('treeitem').filter({ hasText: text }).first();
  const menu = (text, name) => workbench.chooseFromContextMenu(row(text), name);
  return { row, menu };
}

test('the Sessions view renames, pins, archives, exports and deletes', async ({
  editor,
  workbench,
  chat,
}) => {
  const { row, menu } = await openView(workbench);
  await expect(workbench.sideBar).toContainText('No sessions yet');
  await sendAll(chat, 'alpha', 'a needle in beta');
  const { id } = await newestSession(editor);
  await expect(row('alpha')).toContainText('now · scripted · open here · 2 turns · Reply to a needle');
  await move(chat, '/fork 1', ['alpha'], 'Forked');
  await chat.send('/name The fork');
  await expect(row('The fork')).toHaveAttribute('aria-level', '3');

  await menu('alpha', 'Rename…');
  await workbench.quickInput.answer('The source');
  await menu('The source', 'Pin');
  await expect(row('The source').locator('.codicon-pinned')).toBeVisible();
  await menu('The fork', 'Archive');
  await expect(row('Archived')).toBeVisible();
  expect(await editor.cliJson('list')).toMatchObject([{ title: 'The source', pinned: true }]);

  await workbench.runCommand('Coppice: Search All Sessions');
  await workbench.quickInput.choose('The source · turn 2', 'NEEDLE');
  await expect(workbench.graph.locator('.conversation')).toContainText('Reply to a needle in beta');
  await expect(workbench.graph.getByLabel('Search every branch')).toHaveValue('NEEDLE');

  await menu('The source', 'Export…');
  await workbench.quickInput.choose('Coppice container');
  await expect(workbench.quickInput.input).toHaveValue(/coppice\.json$/);
  await workbench.quickInput.input.press('Enter');
  await expect(workbench.graph.locator('.notices')).toContainText('Exported to');
  await menu('The source', 'Delete…');
  await workbench.clickButton('Delete');
  await expect.poll(() => journalFiles(editor)).toHaveLength(1);
  await expect(workbench.graph.getByText('Start a conversation')).toBeVisible();
  await move(chat, `/resume ${id}.coppice.json`, ['alpha', 'a needle in beta'], 'The source');
});

test("another agent's session is found, followed, imported by a branch, and handed back", async ({
  editor,
  model,
}) => {
  const folder = join(
    editor.home,
    '.pi/agent/sessions',
    `--${editor.workspace.slice(1).replaceAll('/', '-')}--`,
  );
  const file = join(folder, 'one.jsonl');
  const lines = piSession(editor.workspace, ['alpha', 'beta', 'gamma', 'delta']).split(/(?<=\n)/);
  await mkdir(folder, { recursive: true });
  await writeFile(file, lines.slice(0, 5).join(''));
  // A stand-in for the program, which notes how it was started.
  const program = join(editor.home, 'pi');
  await writeFile(program, '#!/bin/sh\necho "$PWD $*" > ~/started\n');
  await chmod(program, 0o755);
  const profile = { path: '/bin/sh', env: { PATH: editor.home + delimiter + process.env.PATH } };
  await editor.updateSettings(
    Object.fromEntries(
      ['linux', 'osx'].flatMap((os) => [
        [`terminal.integrated.profiles.${os}`, { plain: profile }],
        [`terminal.integrated.defaultProfile.${os}`, 'plain'],
      ]),
    ),
  );

  const workbench = await editor.openWindow();
  const { chat, graph } = workbench;
  const { row } = await openView(workbench);
  await workbench.clickButton('Not Now');
  await row('alpha').click();
  await expect(graph.getByRole('textbox', { name: 'Prompt' })).toBeFocused();
  const totals = graph.locator('.totals').first();
  await expect(totals).toHaveText('2 turns');
  await appendFile(file, lines.slice(5, 7).join(''));
  await expect(totals).toHaveText('3 turns');
  expect(await editor.cliJson('list')).toEqual([]);

  await move(chat, '/branch 1', ['alpha'], 'Moved to turn 1');
  await chat.send('another way');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'another way']);
  await appendFile(file, lines.slice(7).join(''));
  await expect(totals).toContainText('5 turns');
  await expect(graph.locator('.card[aria-current]')).toContainText('another way');
  expect(await readFile(file, 'utf8')).toBe(lines.join(''));

  expect(await chat.send('/export pi')).toContain('Files on disk stay as they are.');
  await expect
    .poll(() => readFile(join(editor.home, 'started'), 'utf8').catch(() => ''))
    .toMatch(`${editor.workspace} --session `);
  const handedBack = (await readdir(folder)).find((name) => name !== 'one.jsonl');
  expect(await readFile(join(folder, handedBack), 'utf8')).toContain('another way');

  const written = (await readFile(join(folder, handedBack), 'utf8')).trim().split('\n');
  const prompt = pi.say('p', JSON.parse(written.at(-1)).id, 'user', 'in the terminal');
  await appendFile(join(folder, handedBack), `${JSON.stringify(prompt)}\n`);
  await expect(totals).toContainText('6 turns');
  await expect(graph.locator('.card[aria-current]')).toContainText('another way');
  await expect(workbench.sideBar.getByRole('treeitem')).toHaveText([/This workspace/, /alpha.*6 turns/]);
});

test('an account export offers its conversations, and a file that is no session says so @shared', async ({
  editor,
  workbench,
  chat,
}) => {
  const conversation = (name) => ({
    uuid: name,
    name,
    chat_messages: [
      { uuid: `${name}-1`, sender: 'human', text: `About ${name}` },
      { uuid: `${name}-2`, sender: 'assistant', text: 'Gladly' },
    ],
  });
  await editor.writeFile('conversations.json', JSON.stringify(['Oaks', 'Hazels'].map(conversation)));
  await editor.writeFile('list.txt', 'milk, eggs');
  expect(await chat.send('/resume list.txt')).toContain('is not a session');
  await chat.submit('/resume conversations.json');
  await workbench.quickInput.choose('Hazels');
  await expectRedrawn(chat, ['About Hazels'], 'Imported 1 turn');
  expect(await journalFiles(editor)).toHaveLength(1);
});

test('Check Sessions names the damaged line, and repairs it @shared', async ({
  editor,
  workbench,
  chat,
  model,
}) => {
  await chat.send('alpha');
  const { id } = await newestSession(editor);
  const line = (await readFile(journalPath(editor, id), 'utf8')).split('\n').length;
  await appendFile(journalPath(editor, id), 'not an entry\n');
  await chat.send('beta');
  await workbench.runCommand('Coppice: Check Sessions');
  const report = workbench.page.locator('.part.panel');
  await expect(report).toContainText(`Line ${line}: it is garbled`);
  await workbench.clickButton('Repair');
  await expect(report).toContainText('Repaired');
  await chat.send('gamma');
  expect(model.lastRequest.prompts).toEqual(['alpha', 'beta', 'gamma']);
  expect((await editor.cli('doctor')).code).toBe(0);
});
