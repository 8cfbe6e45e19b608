import { expect, test } from 'vitest';
import { firstOf } from '../../../src/api/wording/sessions';
import { rewindPreview } from '../../../src/api/wording/moves';
import { someOf } from '../../../src/tree/text';

test('a long list is cut, and says how much it leaves out', () => {
  expect([[...'abc'], [...'abcde'], ['a\nb']].map(someOf)).toEqual(['a, b, c', 'a, b, c and 2 more', 'a b']);
  expect(['abcde', 'abcdef', 'abcdefg'].map((it) => firstOf([...it]).join(' '))).toEqual([
    'a b c d e',
    'a b c d e There is 1 more warning.',
    'a b c d e There are 2 more warnings.',
  ]);
});

test('a rewind says where it goes', () => {
  expect([2, 0].map((kept) => rewindPreview({ by: 2, kept }, {}))).toEqual([
    'Rewinding 2 turns goes back to turn 2. Your files will not be changed.',
    'Rewinding 2 turns goes back to the start. Your files will not be changed.',
  ]);
});
