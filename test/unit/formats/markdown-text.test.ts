import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { inertMarkdown, noticeAsMarkdown } from '../../../src/formats/markdown-text';

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const isLive = ({ type, url }) =>
  /^(html|image)/.test(type) || (url !== undefined && !/^https?:\/\//.test(url));

const PIECES = [
  '[',
  ']',
  '(',
  ')',
  '![',
  '](',
  '<',
  '>',
  '`',
  '```',
  '\\',
  '\n',
  '\n\n',
  '> ',
  '- ',
  ': ',
  ' ',
  'a',
];
const TARGETS = [
  'command:run',
  'javascript:x',
  'https://example.test/a.png',
  '<img src=x>',
  '[a]: command:run',
];
const markup = fc.string({ unit: fc.constantFrom(...PIECES, ...TARGETS), maxLength: 16 });

test('no HTML, image or link other than a web link is left in a conversation', () => {
  fc.assert(
    fc.property(markup, (text) => {
      expect(descendants(fromMarkdown(inertMarkdown(text))).filter(isLive)).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test('formatting, code and web links are left as they are', () => {
  const text = '# Title\n\n**Bold**, `<b>` and [docs](https://example.test).\n\n```html\n<img src="x">\n```';
  expect(inertMarkdown(text)).toBe(text);
});

test('a notice has no link, image or HTML, whatever title it quotes', () => {
  fc.assert(
    fc.property(markup, (title) => {
      const nodes = descendants(fromMarkdown(noticeAsMarkdown(`Named “${title}”. Use \`/resume a1\`.`)));
      expect(nodes.filter((node) => isLive(node) || node.url)).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
