import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSessions } from '../../support/found';
import { readFixture, scratchFolder, writeFixture } from './fixtures';

const metadata = { id: 's1', title: 'T', message_count: 0, model: 'm', workspace: '/w' };
const said = (role, ...texts) => ({ role, content: texts.map((text) => ({ type: 'text', text })) });
const entry = (id, parent_id, fields) => ({ id, parent_id, ...fields });
const entries = [
  entry('a', undefined, { kind: 'message', message: said('user', 'one', '<turn_meta>x</turn_meta>') }),
  entry('b', 'a', { kind: 'message', message: said('assistant_interrupted', 'half') }),
  entry('c', 'b', { kind: 'system', content: 'note to self' }),
  entry('d', 'c', { kind: 'compaction', summary: 'So far' }),
  entry('e', 'b', { kind: 'user', text: 'other' }),
];

test('the journal wins over the messages, and a compaction hides nothing', async () => {
  const chat = await readFixture({
    metadata,
    messages: [said('user', 'stale')],
    journal: { entries, leaf_id: 'd' },
  });
  expect(chat).toMatchObject({ agent: 'codewhale', id: 's1', title: 'T', workspace: '/w' });
  expect(chat.path).toEqual(['prompt: one', 'reply: half', 'compaction: So far']);
  expect(chat.entries.slice(1)).toMatchObject([
    { status: 'interrupted', model: 'm' },
    { firstKeptId: chat.entries[0].id },
    { text: 'other', parentId: chat.entries[1].id },
  ]);
});

test('a container is known by its first entry', async () => {
  const chat = await readFixture({ format_version: 1, metadata: null, entries, leaf_id: 'e' });
  expect(chat).toMatchObject({ id: 'a', path: ['prompt: one', 'reply: half', 'prompt: other'] });
});

test('without a journal the messages are a chain, less what was injected', async () => {
  const messages = [
    said('user', '<turn_meta>x</turn_meta>\none'),
    said('user', '<codewhale:runtime_event kind="x">done</codewhale:runtime_event>'),
    said('user', 'Another language model started to solve this problem.'),
  ];
  expect((await readFixture({ metadata, messages })).entries).toMatchObject([
    { text: 'one' },
    { type: 'compaction' },
  ]);
});

test("the finder lists the sessions, and not the folder's other files", async () => {
  const home = scratchFolder();
  const put = (name, content) => writeFixture(content, join(home, '.codewhale', 'sessions', name));
  put('s1.json', { metadata: { ...metadata, workspace: home } });
  put('session_boot_owners.json', {});
  expect(await findSessions({ workspace: home, home, env: {} })).toMatchObject([
    { id: 's1', title: 'T', workspace: home },
  ]);
});
