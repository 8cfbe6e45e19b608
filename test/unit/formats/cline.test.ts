import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findSessions } from '../../support/found';
import { importFile } from '../../../src/ingest/import/import';
import { ask, said, scratchStore } from '../../support/sessions';
import { readConversations, readFixture, scratchFolder, writeFixture } from './fixtures';

const blocks = (items) =>
  items.map((item) => (typeof item === 'string' ? { type: 'text', text: item } : item));
const user = (...items) => ({ role: 'user', content: blocks(items) });
const assistant = (...items) => ({ role: 'assistant', content: blocks(items) });
const environment = (folder = '/w', time = '9:00') =>
  `<environment_details>\n${time}\n# Current Working Directory (${folder}) Files\n</environment_details>`;
const task = user('<task>\nFix it\n</task>', environment());

test('calls written as XML are calls, and only wrapped text is a prompt', async () => {
  const chat = await readFixture([
    task,
    assistant(
      '<thinking>Plan.</thinking>\nWriting.\n<write_to_file>\n<path>a.xml</path>\n<content><b>x</b></content>\n</write_to_file>',
    ),
    user("[write_to_file for 'a.xml'] Result:", 'Saved:\n<answer>42</answer>', environment()),
    assistant('No tool.'),
    user('[ERROR] You did not use a tool.'),
    assistant('<attempt_completion>\n<result>Fixed.</result>\n</attempt_completion>'),
    user('[attempt_completion] Result:', 'The user has provided feedback.\n<feedback>\nAnd b?\n</feedback>'),
    assistant('Well\n\n[Response interrupted by user]'),
  ]);
  expect(chat).toMatchObject({ agent: 'cline', workspace: '/w' });
  expect(chat.path).toEqual([
    ...['prompt: Fix it', 'reply: Writing.', 'tool_result: Saved:\n<answer>42</answer>', 'reply: No tool.'],
    ...['reply: Fixed.', 'tool_result: The user has provided feedback.', 'prompt: And b?', 'reply: Well'],
  ]);
  expect(chat.entries[1]).toMatchObject({
    reasoning: 'Plan.',
    edited: ['a.xml'],
    toolCalls: [{ id: chat.entries[2].callId, arguments: '{"path":"a.xml","content":"<b>x</b>"}' }],
  });
  expect(chat.entries.at(-1).status).toBe('interrupted');
});

test("in Roo Code, a follow-up inside a call's result is a prompt, and a summary is a compaction", async () => {
  const chat = await readFixture([
    { ...user('<user_message>\nGo\n</user_message>'), ts: 1_770_000_000_000, condenseParent: 'x' },
    { type: 'reasoning', encrypted_content: 'opaque' },
    assistant({ type: 'tool_use', id: 'c1', name: 'attempt_completion', input: { result: 'Done.' } }),
    user({
      type: 'tool_result',
      tool_use_id: 'c1',
      content: blocks(['<user_message>\nMore\n</user_message>']),
    }),
    { ...user('So far'), isSummary: true, condenseId: 'x' },
  ]);
  expect(chat.path).toEqual([
    'prompt: Go',
    'reply: Done.',
    'tool_result: ',
    'prompt: More',
    'compaction: So far',
  ]);
  expect(chat.skipped).toEqual([]);
});

test('a task is known by its first message, so two with one prompt stay apart', async () => {
  const { id } = await readFixture([task]);
  expect((await readFixture([task, assistant('Yes')])).id).toBe(id);
  expect((await readFixture([user('<task>\nFix it\n</task>', environment('/w', '9:05'))])).id).not.toBe(id);
});

test('in newer Cline plain text is a prompt, and mentioned files are attachments', async () => {
  const messages = [
    { id: 'm1', ...user('See @a.ts', { type: 'file', path: 'a.ts', content: 'let a' }) },
    { id: 'm2', ...assistant('Seen'), modelInfo: { id: 'model' } },
    { id: 'm3', ...user('<user_input mode="act">Thanks</user_input>') },
  ];
  const chat = await readFixture({ version: 1, sessionId: 's1', messages });
  expect(chat.path).toEqual(['prompt: See @a.ts', 'reply: Seen', 'prompt: Thanks']);
  expect(chat).toMatchObject({
    id: 's1',
    entries: [{ attachments: [{ name: 'a.ts' }] }, { model: 'model' }, {}],
  });
});

test("the finder lists every workspace's tasks under the ids that the reader gives", async () => {
  const [home, workspace] = [scratchFolder(), scratchFolder()];
  const classic = (extension, name, folder) =>
    writeFixture(
      [user(`<task>${name}</task>`, environment(folder))],
      join(home, extension, 'tasks', name, 'api_conversation_history.json'),
    );
  classic('saoudrizwan.claude-dev', 'cline', workspace);
  classic('rooveterinaryinc.roo-cline', 'roo', workspace);
  classic('rooveterinaryinc.roo-cline', 'elsewhere', home);
  const folder = join(home, '.cline', 'data', 'sessions', 's1');
  writeFixture({ cwd: workspace }, join(folder, 's1.json'));
  writeFixture({ version: 1, sessionId: 's1', messages: [user('newer')] }, join(folder, 's1.messages.json'));

  const found = await findSessions({ workspace, home, env: {}, editorGlobalStorage: home });
  expect(found.map(({ title }) => title).sort()).toEqual(['cline', 'elsewhere', 'newer', 'roo']);
  for (const { id, path, workspace } of found)
    expect(await readConversations(path)).toMatchObject([{ id, workspace }]);
});

describe('the range that Cline hides from its model', () => {
  const messages = [task, assistant('reply 0')];
  for (const turn of [1, 2, 3, 4])
    messages.push(user(`<feedback>prompt ${turn}</feedback>`), assistant(`reply ${turn}`));
  const range = (last, more) => ({ conversationHistoryDeletedRange: [2, last], ...more });

  function storedTask() {
    const [store, storage] = [scratchStore(), scratchFolder()];
    const path = writeFixture(messages, join(storage, 'tasks/17/api_conversation_history.json'));
    const note = (name, content) => writeFixture(content, join(storage, name));
    const imported = async () => (await importFile(store, path))[0];
    const sent = async () => {
      const context = await store.using((await imported()).id, said);
      return context.join().match(/Fix it|(prompt|reply) \d|mine/g);
    };
    return { store, note, imported, sent };
  }

  test.each([
    [
      'tasks/17/ui_messages.json',
      [{}, range(3, { conversationHistoryIndex: 6 }), range(5, { conversationHistoryIndex: 8 })],
    ],
    ['state/taskHistory.json', [range(7, { id: '16' }), range(5, { id: '17' })]],
  ])('is not sent, as %s has it, and its turns stay in the tree', async (name, content) => {
    const { note, imported, sent } = storedTask();
    note(name, content);
    expect(await sent()).toEqual(['Fix it', 'reply 0', 'prompt 3', 'reply 3', 'prompt 4', 'reply 4']);
    expect(await imported()).toMatchObject({ turns: 5, turnsOnPath: 5, revised: 0, warnings: [] });
  });

  test('may reach the last message', async () => {
    const { note, sent } = storedTask();
    note('tasks/17/ui_messages.json', [range(9, { conversationHistoryIndex: 9 })]);
    expect(await sent()).toEqual(['Fix it', 'reply 0']);
  });

  test('leaves the context of a session that was imported without it, and continued', async () => {
    const { store, note, imported, sent } = storedTask();
    await store.using((await imported()).id, (session) => ask(session, 'mine'));
    note('tasks/17/ui_messages.json', [range(7, { conversationHistoryIndex: 8 })]);
    expect(await sent()).toEqual(['Fix it', 'reply 0', 'prompt 4', 'reply 4', 'mine', 'mine']);
    expect(await imported()).toMatchObject({ turns: 6, turnsOnPath: 6 });
  });

  test('is said to be unknown when its file is damaged', async () => {
    const { note, imported } = storedTask();
    note('tasks/17/ui_messages.json', '[{"ts":');
    expect((await imported()).warnings).toEqual([expect.stringMatching(/ui_messages.json.*may be sent/)]);
  });
});
