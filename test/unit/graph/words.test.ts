import { expect, test } from 'vitest';
import { occurrences } from '../../../src/features/search/index/matching';
import { secondsIn } from '../../../webview/core/trying';
import { differences } from '../../../webview/core/differences';
import { opening, turnNumberIn } from '../../../webview/core/words';

const cut = (text, spans) => spans.map(([from, to]) => text.slice(from, to));

test('neighbouring differences are marked as one', () => {
  const texts = ['I added a token bucket for each key.', 'I added a sliding log for each client.'];
  expect(differences(texts[0], texts[1]).map((spans, side) => cut(texts[side], spans))).toEqual([
    ['token bucket', 'key'],
    ['sliding log', 'client'],
  ]);
});

test('replies that share only the odd word are not marked', () => {
  expect(differences('Added four tests to the suite.', 'Memory climbs as the list grows.')).toBeUndefined();
});

test('a query is text, in any letter case', () => {
  const text = 'İ f(A.b) f(axb) F(a.B)';
  expect(cut(text, occurrences(text, 'f(a.b)'))).toEqual(['f(A.b)', 'F(a.B)']);
  expect(occurrences(text, '')).toEqual([]);
});

test('a preview stops before its code, unless that is all it has', () => {
  expect(opening('Use **this**: ```ts const a = 1;')).toBe('Use this:');
  expect(opening('```ts const a = 1;').trim()).toBe('const a = 1;');
});

test.each([
  ['20', 20],
  ['#20', 20],
  ['Turn 500 ', 500],
  ['1,000', 1000],
  ['1,00', undefined],
  ['turn', undefined],
])('%j names turn %j', (query, number) => {
  expect(turnNumberIn(query)).toBe(number);
});

test('the form takes any time limit that the command line does', () => {
  expect(['', '0', '90 s', '10800', '999999'].map(secondsIn)).toEqual([
    undefined,
    undefined,
    90,
    10_800,
    86_400,
  ]);
});
