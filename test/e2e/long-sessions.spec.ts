import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { contextFaults } from '../../scripts/corpus/context-faults';
import { expect, test } from '../support/fixtures';
import { textOf } from '../support/model-server';
import { newestSession, piSession, SAMPLES } from './helpers';

const WINDOW = 16_000;
const REAL_SESSION = join(SAMPLES, 'pi/v1-compaction.jsonl');

/** 55 long turns: the public sample where it is at hand, and otherwise a generated one. */
async function longSession(editor) {
  if (existsSync(REAL_SESSION)) return REAL_SESSION;
  const prompts = Array.from({ length: 55 }, (_, index) => `step ${index + 1}`);
  await editor.writeFile(
    'long.jsonl',
    piSession(editor.workspace, prompts, { padding: ' and so on'.repeat(400) }),
  );
  return join(editor.workspace, 'long.jsonl');
}

test.describe('with a large window', () => {
  test.use({ modelOptions: { contextLength: 2_000_000 } });

  test('an imported session is continued from a turn that was clicked', async ({
    editor,
    workbench,
    chat,
    model,
  }) => {
    await chat.submit(`/resume ${await longSession(editor)}`);
    await chat.expectNotice('Imported 55 turns');
    await chat.send('/tree');
    const { id, turns } = await newestSession(editor);
    expect(turns).toHaveLength(55);

    const search = workbench.graph.getByLabel('Search every branch');
    await search.fill('20');
    await search.press('Enter');
    const card = workbench.graph.locator(`.react-flow__node[data-id="${turns[19].id}"] .turn-row`);
    await card.click();
    await card.press('b');
    await expect(workbench.statusBar).toContainText('turn 20');
    const expected = await editor.cliJson('context', id);
    await chat.send('carry on');
    const sent = model.lastRequest.messages.slice(1);
    expect(contextFaults(sent)).toEqual([]);
    expect(sent.slice(0, expected.length)).toEqual(expected);
    expect(textOf(sent.at(-1))).toMatch(/carry on$/);
    expect((await newestSession(editor)).turns.at(-1).parentId).toBe(turns[19].id);
  });
});

test.describe('with a 16,000-token window', () => {
  test.use({ modelOptions: { contextLength: WINDOW } });

  test('instructions that fill the window are named as the cause', async ({ editor, chat, model }) => {
    await chat.send('alpha');
    await editor.writeFile('AGENTS.md', 'Be thorough. '.repeat(5000));
    for (const text of ['/compact', 'beta']) expect(await chat.send(text)).toContain('(AGENTS.md)');
    expect(model.requests).toHaveLength(1);
  });

  test('a session that does not fit is compacted in pieces, when the user agrees', async ({
    editor,
    chat,
    model,
  }) => {
    await chat.submit(`/resume ${await longSession(editor)}`);
    await chat.expectNotice('Imported 55 turns');
    const requests = Number(
      /Compacting takes (\d+) requests/.exec(await chat.send('what is left to do?'))?.[1],
    );
    expect(requests).toBeGreaterThan(1);
    expect(model.requests).toEqual([]);

    model.queue(...Array.from({ length: requests }, (_, index) => `Summary ${index + 1}.`));
    await chat.click('Compact and continue');
    await chat.expectResponse('Reply to what is left to do?');
    expect(model.requests).toHaveLength(requests + 1);
    expect(model.requests[1].prompts[0]).toContain('Summary 1.');
    expect(model.lastRequest.prompts[0]).toContain(`Summary ${requests}.`);
    for (const { messages, tools } of model.requests)
      expect(JSON.stringify([messages, tools]).length).toBeLessThan(WINDOW * 3);
  });
});
