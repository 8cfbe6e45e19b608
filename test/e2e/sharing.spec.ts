import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Home } from '../../src/store/home';
import { Navigator } from '../support/editor/navigator';
import { expect, test } from '../support/fixtures';
import { PASSWORD, PRINTED, storyJournal, TOKEN } from '../unit/share/story';

test('a shared page opens offline with its tree, diffs and search, and loads, runs and leaks nothing', async ({
  editor,
  browser,
}, info) => {
  const home = new Home(editor.coppiceHome);
  mkdirSync(home.sessions, { recursive: true });
  writeFileSync(home.journal('story'), await storyJournal(home, editor.home));
  const navigator = await Navigator.open(editor, 'story');
  const { workbench } = navigator;
  const { quickInput } = workbench;

  await navigator.button('Share…').click();
  await quickInput.choose('Copy as Markdown');
  const preview = workbench.page.frameLocator('iframe.webview >> visible=true').frameLocator('#active-frame');
  await expect(preview.locator('pre')).toContainText('«masked 1» is my key.');
  await workbench.screenshot(info.outputPath('markdown.png'));
  await quickInput.input.press('Enter');
  await expect(navigator.notices).toContainText('Copied this branch as Markdown.');
  expect(await workbench.page.evaluate('navigator.clipboard.readText()')).toContain('«masked 1» is my key.');

  await navigator.button('Share…').click();
  await quickInput.choose('Web page of every branch');
  await expect(quickInput.root).toContainText('4 things look private');
  await expect(preview.locator('.conversation')).toContainText('«masked 1» is my key.');
  await workbench.screenshot(info.outputPath('findings.png'));
  await quickInput.choose('«masked 1»');
  await expect(preview.locator('.conversation')).toContainText(TOKEN);
  await quickInput.choose('«masked 1»');
  await quickInput.choose('DEPLOY_TOKEN');
  await quickInput.root.getByRole('button', { name: /^Put this list aside/ }).click();
  await workbench.notification('Nothing is shared').getByRole('button', { name: 'Back to the List' }).click();
  await expect(quickInput.root).toContainText('3 Selected');
  await quickInput.input.press('Enter');
  await expect(quickInput.input).toHaveValue(/add-a-rate-limit-to-the-api-add\.html$/);
  await quickInput.input.press('Enter');
  await expect(workbench.notification('Exported to').getByRole('button', { name: 'Open' })).toBeVisible();
  const path = join(editor.workspace, 'add-a-rate-limit-to-the-api-add.html');
  for (const hidden of [TOKEN.slice(0, 8), PASSWORD, editor.home])
    expect(readFileSync(path, 'utf8').includes(hidden)).toBe(false);

  expect(readFileSync(path, 'utf8').includes(PRINTED)).toBe(true);

  const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 800 } });
  const page = await context.newPage();
  const [requests, complaints] = [[], []];
  page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(path).href);
  const conversation = page.locator('.conversation');
  await expect(page.locator('.card')).toHaveCount(3);
  await expect(conversation).toContainText('Use a token bucket');
  await expect(conversation.getByRole('img', { name: 'plan_a.png' })).toBeAttached();
  await expect(page.getByRole('button', { name: /^(Retry|Edit|Fork|Branch here|More actions)/ })).toHaveCount(
    0,
  );
  await page.screenshot({ path: info.outputPath('page.png') });

  await conversation.getByRole('button', { name: /limit\.ts src/ }).click();
  await expect(page.locator('.diff-line.added').first()).toHaveText('+export const limit = 10;');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.screenshot({ path: info.outputPath('diff.png') });
  await page.keyboard.press('Escape');

  await page.getByLabel('Search every branch').fill('failed zeppelin');
  await page.keyboard.press('Enter');
  await expect(conversation.getByText('zeppelin failed in ~/orchard')).toBeVisible();
  await page.locator('.card', { hasText: 'sliding' }).click();
  await expect(conversation).toContainText('<script>window.ran = 1</script>');
  await conversation.getByText('run', { exact: false }).last().click();
  await page.screenshot({ path: info.outputPath('hostile.png') });
  expect([await page.evaluate('window.ran'), requests, complaints]).toEqual([
    undefined,
    [pathToFileURL(path).href],
    [],
  ]);

  const branch = await editor.cliJson(
    'export',
    'story',
    '--to',
    'html',
    '--branch',
    '--no-mask',
    '--out',
    `${path}.html`,
  );
  await page.goto(pathToFileURL(branch.path).href);
  await expect(page.locator('.card')).toHaveCount(2);
  await expect(conversation).toContainText(TOKEN);
  expect(readFileSync(branch.path, 'utf8').includes('sliding window')).toBe(false);
  await context.close();
});
