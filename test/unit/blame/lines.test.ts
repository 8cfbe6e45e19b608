import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Target } from '../../../src/engine/authorship/align';
import { rawLinesOf } from '../../../src/engine/authorship/lines';
import { survivors, writingBetween, writingsIn } from '../../../src/engine/authorship/writing';
import { anyEdit, anyStyle, edited, someItems } from '../../support/records';

/** `|` parts lines. In `now`, a `*` starts each line that the change should get. */
function expectBlame(writings, now: string) {
  const lines = now.split('|');
  const file = new Target(rawLinesOf(`${lines.map((line) => line.replace(/^\*/, '')).join('\r\n')}\r\n`));
  const owned = new Set(writings.flatMap((writing) => survivors(writing, file)));
  expect(lines.map((line, at) => line.replace(/^\*?/, owned.has(at) ? '*' : '')).join('|')).toBe(now);
}
const text = (lines: string) => lines && `${lines.replaceAll('|', '\n')}\n`;

const OLD = 'function old() {|one();|}';
const ADDED = `${OLD}||function fresh() {|two();|three();|}`;

test.each([
  ['as it was left', OLD, ADDED, `${OLD}|*|*function fresh() {|*two();|*three();|*}`],
  [
    'shifted and indented',
    OLD,
    ADDED,
    `class A {|${OLD}|*|*  function fresh() {|*  two();|*  three();|*  }|}`,
  ],
  ['with one line edited', OLD, ADDED, `${OLD}|*|*function fresh() {|*two();|mine();|*}`],
  [
    'with like lines after it',
    OLD,
    ADDED,
    `${OLD}|*|*function fresh() {|*two();|*three();|*}||function mine() {|}`,
  ],
  ['replaced by what only looks alike', OLD, ADDED, `${OLD}||function mine() {|return null;|}`],
  ['moved', 'a();|b();|c();', 'a();|b();|c();|first();|second();', '*first();|*second();|a();|b();|c();'],
  ['where it only indented', 'one();', 'if (ready) {|  one();|}', '*if (ready) {|one();|*}'],
  ['formatted since', '', 'call(a,b){|return  null;|x=y+1', '*call(a, b) {|*\treturn null ;|*x = y + 1'],
  [
    'where it only formatted',
    'call(a,b){|x=y+1|}',
    'call( a, b ) {||\tx = y + 1\r|}',
    'call( a, b ) {||x = y + 1|}',
  ],
  ['where it joined two words', 'let a = b;', 'leta = b;', '*leta = b;'],
  ['a trivial line in its place', 'one();|two();', 'one();|return;|two();', 'zero();|one();|*return;|two();'],
  ['a trivial line elsewhere', 'one();|two();', 'one();|return;|two();', 'one();|two();|return;'],
  ['a copy of its line', 'one();|two();', 'one();|log();|two();', 'log();|one();|*log();|two();'],
  ['a new file, all rewritten', '', 'alpha {|return true;|}', 'beta {|return true;|}'],
])('%s', (_, before, after, now) => expectBlame([writingBetween(text(before), text(after))], now));

test.each([
  ['in its context', '@@| one();|-two();|+log();', 'log();|one();|*log();'],
  ['with a header', '--- a|+++ b|@@ -1 +1,2 @@| one();|+log();', 'one();|*log();'],
  ['as part of a line', '@@|-limit: 1|+limit: perMinute', 'zero();|*use({ limit: perMinute });'],
  ['that only formats', '@@|-sum(one,two);|+sum( one, two );|+', 'sum( one, two );||mine();'],
  ['too short to place', '@@|-1|+25', 'sleep(250);'],
  ['twice in the file', '@@|-two();|+log();', 'log();|one();|log();'],
  ['edited since', '@@|+first();|+second();|+third();', '*first();|mine();|*third();'],
])('a hunk %s', (_, hunks, now) => expectBlame(writingsIn(text(hunks)), now));

test('whatever the user inserts and deletes, each line that is left keeps its author', () => {
  const edits = fc.array(fc.record({ at: fc.nat(30), remove: fc.nat(2), add: fc.nat(3) }), { maxLength: 6 });
  fc.assert(
    fc.property(edits, edits, (byTurn, byUser) => {
      let serial = 0;
      const edited = (lines: string[], all, who: string) =>
        all.reduce(
          (now, { at, remove, add }) =>
            now.toSpliced(
              at % (now.length + 1),
              remove,
              ...Array.from({ length: add }, () => `${who} x${serial++}`),
            ),
          lines,
        );
      const before = Array.from({ length: 12 }, () => `old x${serial++}`);
      const after = edited(before, byTurn, 'turn');
      const now = edited(after, byUser, 'user');
      const owned = survivors(writingBetween(before.join('\n'), after.join('\n')), new Target(now));
      expect(owned.map((at) => now[at]).sort()).toEqual(now.filter((line) => line.startsWith('turn')).sort());
    }),
  );
});

test('among similar blocks that the user moves, adds or deletes, a line keeps its author', () => {
  const edits = fc.array(
    anyEdit.filter(({ kind }) => kind !== 'rename' && kind !== 'switch'),
    { maxLength: 2 },
  );
  fc.assert(
    fc.property(anyStyle, someItems, edits, fc.nat(), (textOf, items, byUser, at) => {
      // That could as well be the same block under a new name.
      fc.pre(!['delete', 'insert'].every((it) => byUser.some(({ kind }) => kind === it)));
      const [now, { id }] = [edited(items, byUser), items[at % items.length]];
      const unset = (all) => textOf(all.map((it) => (it.id === id ? { ...it, on: 'unset' } : it)));
      const owned = survivors(
        writingBetween(unset(items), textOf(items)),
        new Target(rawLinesOf(textOf(now))),
      );
      expect(owned).toEqual(rawLinesOf(unset(now)).flatMap((line, at) => (line.includes('unset') ? at : [])));
    }),
    { numRuns: 2000 },
  );
});
