// Revert, pick and merge, judged by the disk and by the request that the model receives.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { create, edit, project, shell } from '../files/project';
import { numbered, story } from '../files/story';

const FILE = numbered(20);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row: number, text: string, path = 'a') => edit(path, `line ${row}\n`, `${text}\n`);

async function garden() {
  const it = await project({ a: FILE }, { isRepository: true });
  const { window, model } = it;
  return {
    ...it,
    run: (command) => window.run(command),
    async say(text: string, ...calls) {
      model.queue(...calls, `Did ${text}.`);
      await window.ask(text);
      return window.session.tree.leaf.turn.id;
    },
    async goTo(turn: string) {
      await window.run({ type: 'branch', turn });
      await window.run({ type: 'bringFiles', afterMove: {} });
    },
    /** All that the model gets with the next prompt. */
    async seen() {
      await window.ask('next');
      return JSON.stringify(model.lastRequest.messages);
    },
  };
}

test('a revert keeps later turns and edits by hand, follows renames, and tells the agent', async () => {
  const it = await garden();
  await it.say('one', sow(2, 'beans'));
  await it.say('two', sow(8, 'weeds'), create('weeds', 'x\n'));
  await it.say('three', sow(9, 'peas'), shell('mv a b'));
  it.byHand({ b: sown({ 2: 'beans', 7: 'kale', 8: 'weeds', 9: 'peas' }) });
  await it.run({ type: 'revert', turn: '2' });
  expect(it.disk()).toEqual({ b: sown({ 2: 'beans', 7: 'kale', 9: 'peas' }) });
  expect(await it.seen()).toMatch(/Did two.*Reverted turn 2.*Do not put them back.*-weeds/);
  expect(it.model.lastRequest.prompts.at(-1)).toBe('next');
});

test('a dropped turn is not sent, until one Undo gives back files and context', async () => {
  const it = await garden();
  for (const [row, word] of ['oak', 'ash', 'elm'].entries()) await it.say(word, sow(3 * row + 1, word));
  const before = it.disk();
  await it.run({ type: 'revert', turn: '2', drop: true });
  const dropped = await it.seen();
  expect(['oak', 'ash', 'elm'].map((word) => new RegExp(`\\b${word}\\b`).test(dropped))).toEqual([
    true,
    false,
    true,
  ]);

  await it.undo();
  expect(it.disk()).toEqual(before);
  const undone = await it.seen();
  expect([undone.includes('Did ash'), undone.includes('Reverted'), undone.includes('Reply to next')]).toEqual(
    [true, false, true],
  );
});

test('an Undo at once leaves the branch as it was, also where no file had changed', async () => {
  const it = await garden();
  await it.say('only talk');
  const { leafId } = it.window.session.tree;
  await it.run({ type: 'revert', turn: '1', drop: true });
  expect((await it.run({ type: 'undoBringFiles' })).message).toBe('Undone.');
  expect(it.window.session.tree.leafId).toBe(leafId);
});

test.each([
  ['turn 2, “two”', (it) => it.say('two', edit('a', 'beans', 'broad beans'))],
  ['an edit by you or git', (it) => it.byHand({ a: sown({ 2: 'broad beans' }) })],
])('a conflict with %s is named, and nothing is written', async (cause, change) => {
  const it = await garden();
  await it.say('one', sow(2, 'beans'), create('b', 'b\n'));
  await change(it);
  const [before, { size }] = [it.disk(), it.window.session.tree];
  const { type, files } = await it.run({ type: 'revert', turn: '1' });
  expect([type, files]).toEqual([
    'failed',
    [{ path: 'a', result: 'kept', cause: `a conflict with ${cause}` }],
  ]);
  expect([it.disk(), it.window.session.tree.size]).toEqual([before, size]);
});

test('a merge brings what is lacking, then only what is new, and is taken out by a move', async () => {
  const it = await garden();
  const root = await it.say('root', sow(1, 'root'));
  const first = await it.say('sow beans', sow(5, 'beans'));
  await it.goTo(root);
  const own = await it.say('sow peas', sow(15, 'peas'));
  await it.run({ type: 'merge', turn: first });
  const merged = it.window.session.tree.leafId;
  expect(it.disk().a).toBe(sown({ 1: 'root', 5: 'beans', 15: 'peas' }));
  expect((await it.run({ type: 'merge', turn: first })).message).toContain('already');

  await it.goTo(first);
  const second = await it.say('sow leeks', sow(10, 'leeks'));
  await it.goTo(merged);
  it.byHand({ a: sown({ 1: 'root', 5: 'runner beans', 15: 'peas' }) });
  await it.run({ type: 'merge', turn: second });
  expect(it.disk().a).toBe(sown({ 1: 'root', 5: 'runner beans', 10: 'leeks', 15: 'peas' }));
  expect((await it.seen()).match(/Did sow \w+/g)).toEqual(['Did sow peas', 'Did sow beans', 'Did sow leeks']);

  it.byHand({ a: sown({ 1: 'root', 5: 'beans', 10: 'leeks', 15: 'peas' }) });
  await it.goTo(own);
  expect(it.disk().a).toBe(sown({ 1: 'root', 15: 'peas' }));
});

test('a pick takes some files or hunks, and a later merge brings the rest', async () => {
  const it = await garden();
  const root = await it.say('root');
  const turn = await it.say('sow', sow(2, 'beans'), sow(18, 'peas'), create('b', 'b\n'), create('c', 'c\n'));
  await it.goTo(root);
  await it.run({ type: 'pick', turn, paths: ['b'] });
  expect(it.disk()).toEqual({ a: FILE, b: 'b\n' });
  const { before } = it.window.session.tree.fileEntries.find(({ type }) => type === 'tool_result').changes[0];
  await it.run({ type: 'pick', turn, files: [{ path: 'a', before, hunks: [1] }] });
  expect(it.disk()).toEqual({ a: sown({ 18: 'peas' }), b: 'b\n' });
  await it.run({ type: 'merge', turn });
  expect(it.disk()).toEqual({ a: sown({ 2: 'beans', 18: 'peas' }), b: 'b\n', c: 'c\n' });
  expect((await it.run({ type: 'pick', turn, paths: ['d'] })).message).toContain(
    'not known to have changed d',
  );
});

test('turns that touch different lines merge to the same files in either order', async () => {
  const rows = fc.uniqueArray(fc.integer({ min: 1, max: 20 }), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(rows, async (rows) => {
    const it = await garden();
    const root = await it.say('root');
    const ends = [];
    for (const own of [rows.slice(0, 2), rows.slice(2)]) {
      for (const row of own) await it.say('sow', sow(row, `seed ${row}`));
      ends.push(it.window.session.tree.leafId);
      await it.goTo(root);
    }
    for (const order of [ends, ends.toReversed()]) {
      for (const turn of order) await it.run({ type: 'merge', turn });
      expect(it.disk().a).toBe(sown(Object.fromEntries(rows.map((row) => [row, `seed ${row}`]))));
      await it.goTo(root);
    }
  });
  await fc.assert(property, { numRuns: 3 });
});

test('the command line picks from a fork, refuses a conflict or unknown content, and undoes', async () => {
  const it = await story({ a: FILE });
  const { id } = await it.turn('true');
  it.id = (await it.json('fork')).id;
  const { id: fork, turnId } = await it.turn('sed -i "2s/.*/beans/" a');
  await it.turn('head -c 21000000 /dev/zero > large');
  it.you('rm large; git checkout -q a; sed -i "2s/.*/kale/" a');
  it.id = id;

  const refused = await it.run('pick', turnId, '--from', fork, '--json');
  expect([refused.status, JSON.parse(refused.stdout).files, it.disk().a]).toMatchObject([
    1,
    [{ path: 'a' }],
    sown({ 2: 'kale' }),
  ]);
  await it.run('pick', turnId, '--from', fork, '--markers');
  expect(it.disk().a).toMatch(/<<<<<<<.*kale.*beans.*>>>>>>>/s);
  await it.json('restore', '--undo');
  it.you('git checkout -q a');
  expect(await it.run('merge', '3', '--from', fork)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('large'),
  });
  const { leafId, files } = await it.json('merge', '2', '--from', fork);
  expect([files, it.disk()]).toEqual([[{ path: 'a', result: 'restored' }], { a: sown({ 2: 'beans' }) }]);
  expect((await it.json('show')).summaries.at(-1)).toMatchObject({ id: leafId, kind: 'merge' });
  expect((await it.run('cat', 'a')).stdout).toBe(sown({ 2: 'beans' }));
});

test('a shared page has none of an ignored file that a revert wrote', async () => {
  const it = await story({ '.gitignore': 'private\n' });
  it.you('printf "keep-this-home\\nold\\n" > private');
  await it.turn(edit('private', 'old', 'new'));
  await it.json('revert', '1');
  expect(it.disk().private).toBe('keep-this-home\nold\n');
  const { stdout } = await it.run('export', '--to', 'markdown', '--out', '-');
  expect([stdout.includes('Reverted turn 1'), stdout.includes('keep-this-home')]).toEqual([true, false]);
});

test('a turn whose lines touch a later turn’s is reverted once, and picked again', async () => {
  const it = await story({ a: 'top\n' });
  await it.turn('echo one >> a');
  await it.turn('echo two >> a');
  for (const [command, text] of [
    ['revert', 'top\ntwo\n'],
    ['pick', 'top\none\ntwo\n'],
    ['revert', 'top\ntwo\n'],
  ]) {
    await it.json(command, '1');
    await it.json(command, '1', '--force');
    expect(it.disk().a, command).toBe(text);
  }
});

test('Undo follows a rename, and is then used up', async () => {
  const it = await story({ a: FILE });
  await it.turn(sow(2, 'beans'));
  await it.json('revert', '1');
  it.you('git mv a b');
  await it.json('restore', '--undo');
  await it.run('restore', '--undo');
  expect(it.disk()).toEqual({ b: sown({ 2: 'beans' }) });
});

test('a new file goes with its neighbours into a folder that has been renamed', async () => {
  const it = await story({ 'src/a': FILE });
  await it.turn(sow(2, 'beans', 'src/a'), create('src/deep/new', 'x\n'));
  await it.json('revert', '1');
  it.you('git mv src lib; git commit -qm lib');
  await it.json('pick', '1');
  expect(it.disk()).toEqual({ 'lib/a': sown({ 2: 'beans' }), 'lib/deep/new': 'x\n' });
});
