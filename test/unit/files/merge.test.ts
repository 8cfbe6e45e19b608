import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeTexts } from '../../../src/workspace/merge/text';
import { anyEdit, anyStyle, edited, someItems } from '../../support/records';
import { scratchFolder } from '../../support/sessions';
import { put } from './project';

const LINES = 12;
/** For each line: who edits it, if anyone, and how. */
const edits = fc.array(
  fc.tuple(fc.constantFrom('mine', 'theirs', '', ''), fc.constantFrom('change', 'delete', 'add')),
  { minLength: LINES, maxLength: LINES },
);
const textWith = (all, sides: string[], end = '\n') =>
  all
    .flatMap(([by, how], at) =>
      sides.includes(by)
        ? { change: [`${by} ${at}`], delete: [], add: [`line ${at}`, `${by} ${at}`] }[how]
        : [`line ${at}`],
    )
    .map((line) => line + end)
    .join('');
const clean = (text: string) => ({ mine: text, theirs: text });

test('edits of different lines are both made, also where they touch', () => {
  fc.assert(
    fc.property(edits, (all) => {
      const [base, mine, theirs] = [[], ['mine'], ['theirs']].map((sides) => textWith(all, sides));
      expect(mergeTexts(base, mine, theirs)).toEqual(clean(textWith(all, ['mine', 'theirs'])));
    }),
    { numRuns: 1000 },
  );
});

test('where git merges lines that are unique, the result is the same', () => {
  const cwd = scratchFolder();
  fc.assert(
    fc.property(edits, (all) => {
      const [base, mine, theirs] = [[], ['mine'], ['theirs']].map((sides) => textWith(all, sides));
      put(cwd, { base, mine, theirs });
      const git = spawnSync('git', ['merge-file', '-p', 'mine', 'base', 'theirs'], { cwd, encoding: 'utf8' });
      fc.pre(git.status === 0);
      expect(mergeTexts(base, mine, theirs)).toEqual(clean(git.stdout));
    }),
    { numRuns: 40 },
  );
});

test('a change that only one side made, or both alike, is taken whatever the lines', () => {
  const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', 'c', '\r') });
  fc.assert(
    fc.property(text, text, (base, changed) => {
      for (const [mine, theirs] of [
        [base, changed],
        [changed, base],
        [changed, changed],
      ])
        expect(mergeTexts(base, mine, theirs)).toEqual(clean(changed));
    }),
    { numRuns: 1000 },
  );
});

test('in a conflict each side keeps its line, and both have the other edits', () => {
  expect(mergeTexts('a\nb\nc\nd\n', 'A\nmine\nc\nd\n', 'a\nb\nc\nD\n')).toEqual(clean('A\nmine\nc\nD\n'));
  expect(mergeTexts('a\nb\nc\nd\ne\n', 'A\nb\nmine\nd\ne\n', 'a\nb\ntheirs\nd\nE\n')).toEqual({
    mine: 'A\nb\nmine\nd\nE\n',
    theirs: 'A\nb\ntheirs\nd\nE\n',
  });
});

test('a file whose line ends were converted is merged, and keeps them', () => {
  expect(mergeTexts('a\nb\nc\n', 'A\r\nb\r\nc\r\n', 'a\nb\nC\n')).toEqual(clean('A\r\nb\r\nC\r\n'));
});

test('a byte order mark or a last line end that one side adds or drops is no edit of a line', () => {
  const style = fc.record({ bom: fc.boolean(), isEnded: fc.boolean() });
  const saved = (text: string, { bom, isEnded }) =>
    (bom ? '\xef\xbb\xbf' : '') + (isEnded ? text : text.trimEnd());
  fc.assert(
    fc.property(edits, style, style, fc.constantFrom('\n', '\r\n'), (all, old, changed, end) => {
      const [base, mine, theirs, both] = [[], ['mine'], ['theirs'], ['mine', 'theirs']].map((sides) =>
        textWith(all, sides, end),
      );
      for (const [my, their] of [
        [old, changed],
        [changed, old],
      ])
        expect(mergeTexts(saved(base, old), saved(mine, my), saved(theirs, their))).toEqual(
          clean(saved(both, changed)),
        );
    }),
    { numRuns: 500 },
  );
  expect(mergeTexts('a\n', '\xef\xbb\xbfa\n', 'top\na\n')).toEqual(clean('\xef\xbb\xbftop\na\n'));
});

const functionOf = (name: string, check = 'user') =>
  `/** Needs a login. */\nfunction ${name}(req) {\n  const user = auth(req);\n  if (!${check}) {\n    return null;\n  }\n}\n\n`;
const NAMES = ['list', 'get', 'save', 'remove', 'count'];

test('an edit follows its function wherever that is moved, and never lands in a similar one', () => {
  const someEdit = fc.constantFrom(
    (name) => functionOf(name, 'admin'),
    (name) => functionOf(name).replace('  if', '  audit(req);\n  if'),
    (name) => functionOf(name).replace('  const user = auth(req);\n', ''),
    (name) => functionOf(name).replace('Needs a login.', 'For admins.'),
  );
  const order = fc.shuffledSubarray(NAMES, { minLength: NAMES.length });
  fc.assert(
    fc.property(order, fc.constantFrom(...NAMES), someEdit, (moved, edited, edit) => {
      const textOf = (names: string[], change = functionOf) =>
        names.map((name) => (name === edited ? change : functionOf)(name)).join('');
      const [plain, changed] = [textOf(NAMES), textOf(NAMES, edit)];
      expect(mergeTexts(plain, textOf(moved), changed)).toEqual(clean(textOf(moved, edit)));
      expect(mergeTexts(plain, changed, textOf(moved))).toEqual(clean(textOf(moved, edit)));
      expect(mergeTexts(changed, textOf(moved, edit), plain)).toEqual(clean(textOf(moved)));
    }),
    { numRuns: 500 },
  );
});

test('an edit stays in its function when a similar one is deleted above it and another added below', () => {
  const textOf = (names: string[], check?: string) =>
    names.map((name) => functionOf(name, name === 'save' ? check : undefined)).join('');
  const [before, after] = [
    ['list', 'get', 'save'],
    ['list', 'save', 'count'],
  ];
  expect(mergeTexts(textOf(before), textOf(after), textOf(before, 'admin'))).toEqual(
    clean(textOf(after, 'admin')),
  );
});

test('moved lines are merged with other edits without one being lost or doubled', () => {
  const order = fc.shuffledSubarray([...Array(LINES).keys()], { minLength: LINES });
  const sorted = (text: string) => text.split('\n').sort();
  fc.assert(
    fc.property(edits, order, (all, places) => {
      const theirs = textWith(all, ['theirs']);
      const merged = mergeTexts(textWith(all, []), places.map((at) => `line ${at}\n`).join(''), theirs);
      fc.pre(merged.mine === merged.theirs && !all.some(([by, how]) => by === 'theirs' && how === 'delete'));
      expect(sorted(merged.mine)).toEqual(sorted(theirs));
    }),
    { numRuns: 500 },
  );
});

const turnEdit = fc.constantFrom(
  () => ({ size: 9 }),
  () => ({ extra: true }),
  (item) => ({ on: !item.on }),
);

test('among similar blocks that the user has changed, an edit lands in its own or is a conflict', () => {
  const userEdits = fc.array(anyEdit, { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(anyStyle, someItems, userEdits, fc.nat(), turnEdit, (textOf, items, byUser, at, edit) => {
      const kinds = byUser.map(({ kind }) => kind);
      // That could as well be the same block under a new name.
      fc.pre(!kinds.includes('delete') || !kinds.includes('insert'));
      const [mine, target] = [edited(items, byUser), items[at % items.length]];
      const withEdit = (all) =>
        textOf(all.map((it) => (it.id === target.id ? { ...it, ...edit(target) } : it)));
      const merged = mergeTexts(textOf(items), textOf(mine), withEdit(items));
      const isEasy = kinds.length === 1 && mine.some(({ id }) => id === target.id) && !edit(target).extra;
      if (isEasy || merged.mine === merged.theirs) expect(merged).toEqual(clean(withEdit(mine)));
      else expect(merged.mine).toBe(textOf(mine));
    }),
    { numRuns: 5000 },
  );
});

const service = (name: string, more = '') => `  ${name}:\n    ports:\n      - 80\n${more}`;

test.each([
  [
    'a decorator of a function that was deleted',
    'def a\n\ndef b\n\ndef c\n',
    'def a\n\ndef c\n',
    'def a\n\n@admin\ndef b\n\ndef c\n',
  ],
  [
    'a line at the end of a block that was deleted',
    service('a') + service('b') + service('c'),
    service('a') + service('c'),
    service('a') + service('b', '      - 90\n') + service('c'),
  ],
  [
    'a line at the end of a block that was indented anew',
    'if x:\n  a()\nc()\n',
    'a()\nc()\n',
    'if x:\n  a()\n  b()\nc()\n',
  ],
  [
    'a line of a function that has a new name and a twin',
    'def a\n  one\n  two\n',
    'def b\n  one\n  two\ndef c\n  one\n  two\n',
    'def a\n  one\n  three\n',
  ],
  [
    'a decorator of a first method that was deleted',
    'class A\n  def a\n    one\n  def b\n    two\n',
    'class A\n  def b\n    two\n',
    'class A\n  @admin\n  def a\n    one\n  def b\n    two\n',
  ],
  [
    'a decorator that one side adds to an old function and the other to a new one',
    'def a\n  one\n',
    '@admin\ndef a\n  one\n',
    '@admin\ndef b\n  two\n\ndef a\n  one\n',
  ],
  [
    'a line that one side adds to an old block and the other to a new one',
    service('a') + service('c'),
    service('a', '    user: me\n') + service('c'),
    service('a') + service('b', '    user: me\n') + service('c'),
  ],
  [
    'a line at the end of the last block, which was moved',
    service('a') + service('b') + service('c'),
    service('c') + service('a') + service('b'),
    service('a') + service('b') + service('c', '      - 90\n'),
  ],
  [
    'a line between steps that were swapped',
    'a()\nif err\n  stop\nb()\nif err\n  stop\nc()\n',
    'b()\nif err\n  stop\na()\nif err\n  stop\nc()\n',
    'a()\nif err\n  stop\nclose(a)\nb()\nif err\n  stop\nc()\n',
  ],
  [
    'a method above one that was moved to another class',
    'class A\n  def a\n    one\n\n  def b\n    two\n\nclass B\n  def c\n    three\n\n',
    'class A\n  def a\n    one\n\nclass B\n  def c\n    three\n\n  def b\n    two\n\n',
    'class A\n  def a\n    one\n\n  def x\n    new\n\n  def b\n    two\n\nclass B\n  def c\n    three\n\n',
  ],
  [
    'a method among those that were indented anew',
    'class A\n  def a\n    one\n\n  def b\n    two\n',
    'class A\n    def a\n        one\n\n    def b\n        two\n',
    'class A\n  def a\n    one\n\n  def x\n    new\n\n  def b\n    two\n',
  ],
  ['a line that both have moved', 'a\nb\nc\nd\ne\n', 'b\nc\na\nd\ne\n', 'b\nc\nd\ne\na\n'],
])('%s is a conflict', (_, base, mine, theirs) => {
  expect(mergeTexts(base, mine, theirs)).toEqual({ mine, theirs });
  expect(mergeTexts(base, theirs, mine)).toEqual({ mine: theirs, theirs: mine });
});

test('JSON is merged to JSON, or is a conflict', () => {
  const some = fc.shuffledSubarray(NAMES, { minLength: 1 });
  const json = (names: string[]) =>
    JSON.stringify(Object.fromEntries(names.map((it) => [it, { [`${it}1`]: 1, [`${it}2`]: 2 }])), null, 2);
  fc.assert(
    fc.property(some, some, some, (base, mine, theirs) => {
      const merged = mergeTexts(json(base), json(mine), json(theirs));
      if (merged.mine === merged.theirs) expect(JSON.parse(merged.mine)).toBeTypeOf('object');
    }),
    { numRuns: 1000 },
  );
});

test('a new heading stays above a list whose first lines were swapped', () => {
  expect(mergeTexts('# A\n\nb\nc\n', '# A\n\nc\nb\n', '# A\n\n# New\n\nb\nc\n')).toEqual(
    clean('# A\n\n# New\n\nc\nb\n'),
  );
});
