import fc from 'fast-check';
import { expect, test } from 'vitest';
import { occurrences } from '../../../src/features/search/index/matching';
import { parseQuery, periodOf } from '../../../src/features/search/index/query';

const marked = (text: string, query: string) => occurrences(text, query).map((span) => text.slice(...span));

test.each([
  ['Le Café Crème, naïve', 'naive cafe', ['Café', 'naïve']],
  ['cafe\u0301 au lait', 'lait café', ['cafe\u0301', 'lait']],
  ['Die Straße ist ﬁx', 'fix STRASSE', ['Straße', 'ﬁx']],
  ['我们在東京で会いました', '会い 東京', ['東京', '会い']],
  ['ﾊﾞｽ と パス', 'バス', ['ﾊﾞｽ']],
  ['call parseHTTPResponse now', 'now httpresp', ['HTTPResp', 'now']],
  ['😀 the fox,\n jumps; a fox', 'fox jumps', ['fox,\n jumps']],
  ['a bucket', 'ucke', ['ucke']],
])('in %j, %j marks the words as they are written', (text, query, expected) => {
  expect(marked(text, query)).toEqual(expected);
});

test('marks lie in order inside the text, for any text and query', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aAbé東ß½ ."\u0301\u3099', '😀', '\ud800') });
  fc.assert(
    fc.property(text, text, (haystack, query) => {
      const spans = occurrences(haystack, query);
      for (const side of [0, 1]) {
        const offsets = spans.map((span) => span[side]);
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      }
      for (const [from, to] of spans) expect(from >= 0 && from < to && to <= haystack.length).toBe(true);
    }),
    { numRuns: 2000 },
  );
});

test('a filter that is none stays text', () => {
  const { text, filters } = parseQuery(
    'agent:codex since:never file:///tmp/a project:"my app" until:2026-02-30',
  );
  expect(filters).toEqual({ agent: 'codex', project: 'my app' });
  expect(text.split(/ +/)).toEqual(['since:never', 'file:///tmp/a', 'until:2026-02-30']);
});

test('a period covers its whole day, month or year', () => {
  const period = (from: Date, to: Date) => ({ from: +from, to: +to });
  expect(periodOf('2026-12')).toEqual(period(new Date(2026, 11), new Date(2027, 0)));
  expect(periodOf('2026')).toEqual(period(new Date(2026, 0), new Date(2027, 0)));
  expect(periodOf('yesterday', +new Date(2026, 2, 1, 9))).toEqual(
    period(new Date(2026, 1, 28), new Date(2026, 2, 1)),
  );
});
