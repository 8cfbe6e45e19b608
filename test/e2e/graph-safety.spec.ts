import { readFile } from 'node:fs/promises';
import { expect, test } from '../support/fixtures';
import { Navigator } from '../support/editor/navigator';
import { Seed } from './graph-sessions';

test("a conversation's HTML, links and images do nothing, nor do bad messages from the page @shared", async ({
  editor,
  model,
}) => {
  const image = `${model.baseUrl}/tracker.png`;
  const hostile = `<img src="${image}" onerror="document.title='run'"><script>document.title='run'</script>

[quit](command:workbench.action.quit) [script](javascript:alert(1)) [web](${model.baseUrl}) ![tracker](${image})`;
  const journal = await new Seed('hostile')
    .turn('html', hostile, hostile)
    .turn('deep', 'Nested', '>'.repeat(9000))
    .turn('big', 'Long', `${'word '.repeat(12_000)}the end`)
    .add({ type: 'title', id: 'html', title: 'A second entry with this id' })
    .save(editor);
  const fetched: string[] = [];
  editor.context.on('request', (request) => request.url() === image && fetched.push(image));
  const graph = await Navigator.open(editor, 'hostile');
  const { root, conversation: pane } = graph;

  await graph.card('html').click();
  await expect(pane).toContainText('<script>');
  await expect(pane.locator('a')).toHaveText(['web']);
  await expect(root.locator('main').locator('img, script')).toHaveCount(0);
  await pane.getByText('quit script').click({ position: { x: 5, y: 12 } });
  await graph.card('deep').click();
  await expect(pane).toContainText('>>>>');
  await root.getByText('1 warning from reading this session').click();
  await expect(root.getByLabel('Warnings')).toContainText('duplicate');
  expect(fetched).toEqual([]);

  await test.step('the policy stops what the renderer might let through', async () => {
    await root.locator('body').evaluate((body, url) => {
      window.refused = [];
      body.ownerDocument.addEventListener('securitypolicyviolation', (event) =>
        window.refused.push(event.effectiveDirective),
      );
      new Image().src = url;
      fetch(url).catch(() => undefined);
      body.append(Object.assign(document.createElement('script'), { text: 'document.title = "run"' }));
    }, image);
    await expect
      .poll(() => root.locator('body').evaluate(() => window.refused.sort()))
      .toEqual(['connect-src', 'img-src', 'script-src-elem']);
    expect(await root.locator('body').evaluate(() => document.title)).toBe('Coppice');
  });

  await test.step('a message that is malformed or stale is refused', async () => {
    const before = await readFile(journal);
    const act = (command, turnId = 'big') => ({
      type: 'command',
      shown: { sessionId: 'hostile', turnId },
      command,
    });
    const open = (opening) => ({ type: 'open', sessionId: 'hostile', opening });
    for (const [message, refusal] of [
      [act({ type: 'delete' }), 'needs a valid'],
      [act({ type: 'branch', turn: 7 }), 'does not know'],
      [act({ type: 'diff', turn: 'html', path: '../x' }), 'There is no difference'],
      [open({ type: 'file', path: '../home/.coppice/sessions/hostile.jsonl' }), 'outside the workspace'],
      [act({ type: 'branch', turn: 'html' }, 'deep'), 'The current turn has changed'],
    ] as const) {
      // The frame around the page has the function that the page's own channel calls.
      await graph.workbench.page
        .frameLocator('iframe.webview')
        .locator('body')
        .evaluate((_, message) => window.__vscode_post_message__('onmessage', { message }), message);
      await expect(graph.notices).toContainText(refusal);
      await graph.button('Dismiss').click();
    }
    expect(await readFile(journal)).toEqual(before);
  });

  await graph.button('Go to the current turn').click();
  await graph.card('big').click();
  await graph.button(/^Open all of it in an editor/).click();
  await expect(graph.workbench.activeTab).toContainText('Whole message');
  await expect(graph.workbench.page.locator('.editor-instance .view-lines')).toContainText('word word');
});
