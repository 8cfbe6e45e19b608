import { expect, test } from 'vitest';
import { firstOf, someOf } from '../../../src/sessions/commands/notices';

test('a long list is cut, and says how much it leaves out', () => {
  expect([[...'abc'], [...'abcde'], ['a\nb']].map(someOf)).toEqual(['a, b, c', 'a, b, c and 2 more', 'a b']);
  expect(['abcde', 'abcdef', 'abcdefg'].map((it) => firstOf([...it]).join(' '))).toEqual([
    'a b c d e',
    'a b c d e There is 1 more warning.',
    'a b c d e There are 2 more warnings.',
  ]);
});
