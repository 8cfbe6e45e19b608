import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gistOf, summariseCalls } from '../../../src/tree/calls';
import { nodesOf } from '../../../src/tree/turns';
import { SessionAnswers } from '../../../src/api/page/answers';
import { inputOf } from '../../../src/api/page/call-input';
import { partsIn } from '../../../src/api/page/steps';
import { completableAt } from '../../../webview/core/completion';
import { splitBlocks, withPieces } from '../../../webview/core/live';
import { entry, HEADER, lines, openJournal, prompt } from '../../support/sessions';

const gist = (name, input) =>
  gistOf({ id: 'c', name, arguments: typeof input === 'string' ? input : JSON.stringify(input) }, '/work');

test.each([
  ['Read', { file_path: '/work/src/a.ts' }, 'Read src/a.ts'],
  ['coppice_edit_file', { oldText: 'a', path: 'a.ts' }, 'Edited a.ts'],
  ['apply_patch', '*** Begin Patch\n*** Update File: b.ts\n', 'Edited b.ts'],
  ['shell', { command: ['bash', '-lc', 'npm test'] }, 'Ran npm test'],
  ['shell', { command: ['pwsh.exe', '-NoProfile', '-Command', 'ls'] }, 'Ran ls'],
  ['shell', { command: ['gcc', '-c', 'main.c'] }, 'Ran gcc -c main.c'],
  ['Bash', { description: 'Test', command: 'npm test' }, 'Ran npm test'],
  ['Read', { file_path: '/workshop/a.ts' }, 'Read /workshop/a.ts'],
  ['mcp_shout', { text: 'quiet' }, 'mcp_shout quiet'],
])('%s with %j folds to one line', (name, input, line) => {
  const { did, subject } = gist(name, input);
  expect(`${did} ${subject}`).toBe(line);
});

const PATCH = '*** Begin Patch\n*** Update File: b.ts\n-a\n+b\n*** End Patch';

test.each([
  ['Edit', { old_string: 'a\nb', new_string: 'a\nc', replace_all: false }, ' a\n-b\n+c', 'diff'],
  ['edit', { oldString: 'a', newString: '', replaceAll: true }, '@@ wherever it occurs @@\n-a', 'diff'],
  ['edit', { edits: ['a', 'b'].map((oldText) => ({ oldText, newText: 'c' })) }, '-a\n+c\n@@\n-b\n+c', 'diff'],
  ['apply_patch', PATCH, PATCH, 'diff'],
  ['apply_patch', { patchText: PATCH }, PATCH, 'diff'],
  ['Write', { file_path: '/work/a.ts', content: 'let a;' }, 'let a;', 'ts'],
  ['Edit', { edits: [null] }, 'edits: [null]', 'yaml'],
  ['Bash', { command: 'ls' }, 'command: ls', 'yaml'],
])('%s with %j unfolds to what it did', (name, input, text, language) => {
  const call = { id: 'c', name, arguments: typeof input === 'string' ? input : JSON.stringify(input) };
  expect(inputOf(call)).toEqual({ text, language });
});

test("an attempt's calls name their files from its copy", async () => {
  const attempt = { raceId: 'r', way: 0, agent: 'codex', folder: '/copies/x' };
  const toolCalls = [{ id: 'c', name: 'Read', arguments: '{"path":"/copies/x/src/a.ts"}' }];
  const session = await openJournal(
    lines(
      HEADER,
      { attempt, ...prompt('p', null) },
      entry('reply', 'r', 'p', { body: { text: '', toolCalls } }),
    ),
  );
  const { steps } = await new SessionAnswers().answer(session, [], { type: 'part', turnId: 'p', part: 0 });
  expect(steps.at(-1).subject).toBe('src/a.ts');
});

test('calls in a row are summed up, each file once', () => {
  const calls = [
    gist('Read', { path: 'a' }),
    gist('read', { path: 'a' }),
    gist('Read', { path: 'b' }),
    gist('Bash', { command: 'ls' }),
  ];
  expect(summariseCalls(calls)).toBe('Read 2 files, ran 1 command');
});

test('a long turn comes in parts that hold each call once, with its result, and a search names the part', async () => {
  const calls = Array.from({ length: 90 }, (_, n) => [
    entry('reply', `r${n}`, n === 0 ? 'p' : `t${n - 1}`, {
      tools: ['Bash'],
      body: { text: '', toolCalls: [{ id: `c${n}`, name: 'Bash', arguments: '{}' }] },
    }),
    entry('tool_result', `t${n}`, `r${n}`, {
      body: { text: `${'x'.repeat(9000)} output ${n}.`, callId: `c${n}` },
    }),
  ]);
  const session = await openJournal(lines(HEADER, prompt('p', null), ...calls.flat()));
  const [turn] = session.tree.turns;
  const ask = (question) => new SessionAnswers().answer(session, [], question);
  const parts = [];
  for (let part = 0; part < partsIn(turn); part++) {
    const { steps } = await ask({ type: 'part', turnId: 'p', part });
    parts.push(steps.flatMap((step) => step.steps ?? step).flatMap((step) => step.resultId ?? []));
  }
  expect([turn.size, parts.flat()]).toEqual([nodesOf(turn).length, calls.map(([, result]) => result.id)]);
  for (const n of [19, 20, 89]) {
    const query = `output  ${n}. `;
    const [{ part, entryId }] = (await ask({ type: 'search', query })).hits;
    expect(parts[part]).toContain(entryId);
    expect(
      (await ask({ type: 'call', entryId: `r${n}`, index: 0, resultId: entryId, around: query })).result.text,
    ).toContain(`output ${n}.`);
  }
});

test('however a reply is cut into pieces, its blocks add up to it and no fence is split', () => {
  const text = fc
    .array(fc.constantFrom('word', '\n', '\n\n', '\n```\n', '\n  ', '- '), { maxLength: 40 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 9 }), (markdown, size) => {
      let replies = withPieces([], 'r', []);
      for (let at = 0; at < markdown.length; at += size)
        replies = withPieces(replies, 'r', [{ type: 'text', text: markdown.slice(at, at + size) }]);
      const [{ blocks, tail }] = replies;
      expect([blocks, tail]).toEqual(splitBlocks(markdown));
      expect(blocks.join('') + tail).toBe(markdown);
      for (const block of blocks) expect(block.split('```').length % 2).toBe(1);
    }),
  );
});

test.each([
  ['/re|', { kind: 'command', query: 're', from: 0, to: 3 }],
  ['see @sr|c/a now', { kind: 'mention', query: 'sr', from: 4, to: 10 }],
  ['/rewind |', undefined],
  ['me@exam|', undefined],
  ['a /re|', undefined],
])('in %j, %j can be completed', (text, found) => {
  expect(completableAt(text.replace('|', ''), text.indexOf('|'))).toEqual(found);
});
