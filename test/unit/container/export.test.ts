import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { entry, HEADER, lines, openJournal, prompt, reply, scratchFolder } from '../../support/sessions';
import { exported, fileOf } from './support';

async function markdownOf(entries: object[], at?: string) {
  const session = await openJournal(lines(HEADER, ...entries));
  return readFileSync(await exported(session, { format: 'markdown', at: at ?? session.tree.leafId }), 'utf8');
}

test('Markdown holds one branch, with its tools, attachments and endings', async () => {
  const attachments = [{ name: 'plan_a.png', mime: 'image/png', blob: '0'.repeat(64) }];
  const toolCalls = [{ id: 'call', name: 'read', arguments: '{"path":"a.md"}' }];
  const entries = [
    entry('prompt', 'a', null, { preview: 'Two lines', body: { text: 'Two\r\nlines', attachments } }),
    entry('reply', 'b', 'a', { body: { text: 'I will **look**.', toolCalls } }),
    entry('tool_result', 'c', 'b', { body: { text: '```\ncode\n```', callId: 'call' } }),
    prompt('d', 'c', 'Go on'),
    entry('reply', 'e', 'd', { status: 'failed', body: { text: '', error: 'No credit' } }),
    prompt('f', 'c', 'Another branch'),
  ];
  expect((await markdownOf(entries, 'e')).split('\n\n')).toEqual([
    '# Two lines',
    '## Turn 1',
    '> Two\r\n> lines',
    'Attached: plan\\_a.png',
    'I will **look**.',
    '**Tool call: read**',
    '```json\n{"path":"a.md"}\n```',
    '**Tool result**',
    '````text\n```\ncode\n```\n````',
    '## Turn 2',
    '> Go on',
    '_The reply failed._ No credit\n',
  ]);
});

test.each([
  '```ts\nconst cut',
  '  ~~~~\n~~~',
  '- a\n  ```\n  b',
  '<!-- open',
  '<script>alert(1)</script>',
  '![](https://example.com/a.png)',
])('in Markdown, %j neither acts nor swallows the next turn', async (text) => {
  const tree = fromMarkdown(
    await markdownOf([prompt('a', null, text), reply('b', 'a', text), prompt('c', 'b')]),
  );
  expect(tree.children.slice(-2).map((node) => node.type)).toEqual(['heading', 'blockquote']);
  expect(JSON.stringify(tree)).not.toMatch(/"type":"(html|image)"/);
});

test('an export replaces a file only when told to, and then through its link', async () => {
  const session = await openJournal(lines(HEADER));
  const file = fileOf('mine');
  const out = `${file}.link`;
  symlinkSync(file, out);
  await expect(exported(session, { out })).rejects.toThrow(/exists already/);
  expect(readFileSync(file, 'utf8')).toBe('mine');

  await exported(session, { out, overwrite: true });
  expect([lstatSync(out).isSymbolicLink(), JSON.parse(readFileSync(file, 'utf8')).format]).toEqual([
    true,
    'coppice-container',
  ]);
  await expect(exported(session, { out: scratchFolder(), overwrite: true })).rejects.toThrow(
    /not a regular file/,
  );
});
