import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeTexts } from '../../../src/workspace/merge/text';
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
  const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', 'c') });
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
