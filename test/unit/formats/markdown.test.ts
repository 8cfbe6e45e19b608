import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeOmissions, writeMarkdown } from '../../../src/formats/markdown';
import { isLive, markup, nodesOf, RENDERERS } from './markup';

const branchOf = (...said: [type: string, text: string, more?: object][]) => ({
  title: 'Title',
  folder: null,
  files: [],
  filesByEnd: new Map(),
  entries: said.map(([type, text, more]) => ({ type, body: { text, ...more } })),
});
const markdownOf = (...said) => [...writeMarkdown(branchOf(...said))].join('');

const FOLD = /^(<details><summary>[\w ,]+<\/summary>|<\/details>)$/;

function expectInert(said: [string, string][], renderer: string) {
  const withCalls = said.map(([type, text]) =>
    type === 'call' ? ['reply', text, { toolCalls: [{ name: text, arguments: text }] }] : [type, text],
  );
  const [root, ...all] = nodesOf(markdownOf(...withCalls, ['prompt', 'last']), renderer);
  const folds = root.children.filter(({ type, value }) => type === 'html' && FOLD.test(value));
  expect(folds.filter(({ value }) => value === '</details>')).toHaveLength(folds.length / 2);
  const nodes = all.filter((node) => !folds.includes(node));
  const turns = said.filter(([type]) => type === 'prompt').length + 1;
  expect(nodes.filter(isLive)).toEqual([]);
  expect(nodes.filter(({ type }) => type === 'heading').map(({ children }) => children[0]?.value)).toEqual([
    'Title',
    ...Array.from({ length: turns }, (_, index) => `Turn ${index + 1}`),
  ]);
}

test.each(RENDERERS)(
  'in %s, messages load nothing, forge no heading and hide no turn, alone or together',
  (renderer) => {
    const messages = fc.array(
      fc.tuple(fc.constantFrom('prompt', 'reply', 'reply', 'call', 'note', 'compaction'), markup),
      {
        maxLength: 4,
      },
    );
    fc.assert(
      fc.property(messages, (said) => expectInert(said, renderer)),
      { numRuns: 600 },
    );
  },
);

test.each([
  [
    [
      ['prompt', '![r]'],
      ['reply', '[r]: https://example.test/pixel.png'],
    ],
  ],
  [[['reply', '| a |\n|---|\n| `x | <img src=x> ` |']]],
  [[['reply', 'Done.\n\n## Turn 9\n\nTurn 8\n---\n\n> # Turn 7']]],
  [
    [
      ['reply', '- a'],
      ['reply', '    <img src=x>'],
    ],
  ],
  [[['prompt', 'a\n\n\t<img src=x>']]],
  [[['call', '</details><script>alert(1)</script>']]],
  [[['call', '```ts\nconst cut']]],
  [[['reply', '<!-- open']]],
  [[['prompt', '>1. \t<img src=x>']]],
  [[['reply', 'a```<img src=x>\n```a```']]],
  [[['reply', 'https://example.test/`<img src=x>` and https://example.test\\<img src=x>']]],
])('%j is inert', (said) => {
  for (const renderer of RENDERERS) expectInert(said, renderer);
});

test('a reply’s heading stays emphatic, and an open formula is closed off', () => {
  expect(markdownOf(['reply', '## Plan\nDig.\n\n$$\nx'])).toBe(
    '# Title\n\n\n**Plan**\n\nDig.\n\n&#36;&#36;\nx\n',
  );
});

test('no control character is left anywhere', () => {
  const loud = 'a\x1b]0;title\x07\x1b[31m\x9b1m\r\u202e\0z';
  const toolCalls = [{ name: loud, arguments: loud }];
  const branch = branchOf(
    ['prompt', loud, { attachments: [{ name: loud }] }],
    ['reply', loud, { toolCalls }],
    ['tool_result', loud],
  );
  const markdown = [...writeMarkdown({ ...branch, title: loud })].join('');
  expect(markdown.match(/z/g)).toHaveLength(6);
  expect(markdown).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

test('a pasted log comes out line for line', () => {
  const log = Array.from({ length: 20_000 }, (_, index) => `[10:00] [INFO] worker_${index} done`);
  expect(
    markdownOf(['prompt', log.join('\n')])
      .split('\n')
      .slice(4, -1),
  ).toEqual(log.map((line) => `> ${line}`));
});

test.each(RENDERERS)(
  'in %s, a long branch has a line for each turn, and its text stays inert',
  (renderer) => {
    fc.assert(
      fc.property(markup, markup, (prompt, reply) => {
        const turns = Array.from({ length: 11 }, () => [
          ['prompt', prompt],
          ['reply', reply],
        ]);
        const [root, ...all] = nodesOf(markdownOf(...turns.flat()), renderer);
        const folds = root.children.filter(({ type, value }) => type === 'html' && FOLD.test(value));
        expect(folds).toHaveLength(22);
        expect(all.filter((node) => !folds.includes(node) && isLive(node))).toEqual([]);
        const lines = root.children.filter((_, index) => folds.indexOf(root.children[index + 1]) % 2 === 0);
        expect(lines.map(({ children }) => children[0].children[0].value)).toEqual(
          turns.map((_, index) => `Turn ${index + 1}.`),
        );
      }),
      { numRuns: 60 },
    );
  },
);

test('what it leaves out is said', () => {
  expect(describeOmissions(branchOf(['prompt', 'a'], ['reply', 'b']))).toEqual([]);
  expect(
    describeOmissions(
      branchOf(['prompt', 'a', { attachments: [{}, {}] }], ['reply', 'b', { reasoning: 'c' }]),
    ),
  ).toEqual(['Markdown leaves out the content of 2 attachments and the reasoning of 1 reply.']);
});

test("an attempt's paths start at its scratch copy", () => {
  const toolCalls = [{ id: 'c', name: 'Read', arguments: '{"file_path":"/copies/x/src/a.ts"}' }];
  const story = branchOf(['prompt', 'go'], ['reply', '', { toolCalls }]);
  story.entries[0].attempt = { folder: '/copies/x' };
  expect([...writeMarkdown(story)].join('')).toContain('`src/a.ts`');
});
