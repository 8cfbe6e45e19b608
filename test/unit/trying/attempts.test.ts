import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { attemptOf, waysOf } from '../../../src/tree/attempts';
import { summarise } from '../../../src/tree/summary';
import { resultsSeen } from '../../support/model-server';
import { create, edit, git, shell, snapshot } from '../files/project';
import { copiesOf, raceProject } from './race';

test('attempts grow as siblings in copies, and Keep brings one here', async () => {
  const { window, models, turn, race, verdict, output, disk, root, undo } = await raceProject({
    'a.txt': 'one\n',
  });
  const first = await turn(edit('a.txt', 'one', 'two'));
  const [before, leafId] = [disk(), window.session.tree.leafId];

  const { turns, ids, message } = await race(
    { a: [shell('echo good >> a.txt; echo new > b.txt')], b: [edit('a.txt', 'two', 'bad')] },
    { check: 'cat a.txt; grep -q good a.txt' },
  );
  expect(message).toBe('2 attempts have ended: 1 passed the check.');
  expect(turns.map((it) => [it.parent.id, verdict(it)])).toEqual([
    [first, 'passed'],
    [first, 'failed'],
  ]);
  expect(await output(turns[0])).toBe('two\ngood\n');
  expect([disk(), window.session.tree.leafId]).toEqual([before, leafId]);
  const copy = attemptOf(turns[0]).folder;
  expect(models.a.lastRequest.prompts.at(-1)).toContain(
    `is now ${copy}. What this conversation has under ${root} `,
  );

  const kept = await window.run({ type: 'keep', turn: ids[0] });
  expect(kept).toMatchObject({ type: 'moved', offers: [{ title: 'Undo' }] });
  await kept.background.finished;
  expect(disk()).toEqual({ 'a.txt': 'two\ngood\n', 'b.txt': 'new\n' });
  expect(copiesOf(window.store)).toEqual([]);
  expect(git(root, 'worktree', 'list').trim().split('\n')).toHaveLength(1);

  expect((await window.ask('go on')).at(-1)).toContain(
    `is now ${root}. What this conversation has under ${copy} `,
  );
  expect((await window.ask('and on')).at(-1)).toBe('and on');
  await undo();
  expect(disk()).toEqual(before);
});

test("what an agent warns of stands on a line of its own, under the agent's name", async () => {
  const { window, race } = await raceProject({ 'a.txt': 'one\n' });
  const { agents } = window.engine.host;
  const { find } = agents;
  agents.find = async (id) => {
    const agent = await find(id);
    const work = agent.work.bind(agent);
    agent.work = async function* (...given) {
      yield { type: 'notice', text: 'Low on credit.' };
      yield* work(...given);
    };
    return agent;
  };
  const { message } = await race({ a: [], b: [] });
  expect(message.split('\n')).toEqual(['2 attempts have ended.', 'a: Low on credit.', 'b: Low on credit.']);
});

test('edits by hand go into the copies, and later ones are conflicts on Keep', async () => {
  const { window, turn, race, byHand, disk, output } = await raceProject({ 'a.txt': 'one\n' });
  await turn(edit('a.txt', 'one', 'two'));
  byHand({ 'a.txt': 'two\nmine\n', 'new.txt': 'untracked\n' });
  const { ids, turns } = await race(
    { a: [edit('a.txt', 'two', 'three')], b: [] },
    { check: 'cat a.txt new.txt' },
  );
  expect(await output(turns[0])).toBe('three\nmine\nuntracked\n');

  byHand({ 'a.txt': 'later\n' });
  const kept = await window.run({ type: 'keep', turn: ids[0] });
  expect(kept.files).toEqual([{ path: 'a.txt', result: 'kept' }]);
  expect(kept.offers.map(({ title }) => title)).toEqual(['Resolve…']);
  expect(disk()['a.txt']).toBe('later\n');
});

test('a turn is tried again on the files as they were before it', async () => {
  const { turn, race, output, disk } = await raceProject({ 'a.txt': 'one\n' });
  const id = await turn(edit('a.txt', 'one', 'two'), create('b.txt', 'b'));
  const { turns } = await race(
    { a: [], b: [] },
    { check: 'ls; cat a.txt' },
    { text: undefined, insteadOf: id },
  );
  expect(turns.map((it) => [it.number, summarise(it).preview])).toEqual([
    [1, 'change it'],
    [1, 'change it'],
  ]);
  expect(await output(turns[1])).toBe('a.txt\none\n');
  expect(disk()).toEqual({ 'a.txt': 'two\n', 'b.txt': 'b' });
});

test('one fails and one is stopped, while the third finishes and the user goes on', async () => {
  const { window, models, begin, verdict } = await raceProject();
  models.a.queue({ status: 400, message: 'No such model' });
  models.b.hang();
  const slow = models.c.hang();
  const { background } = await begin({
    type: 'try',
    text: 'x',
    agents: ['a', 'b', 'c'],
    recipe: { check: 'true' },
  });
  await vi.waitFor(
    () => expect([models.b, models.c].map((it) => it.requests.length)).toEqual([1, 1]),
    30_000,
  );

  expect(await window.ask('meanwhile')).toEqual(['meanwhile']);
  expect((await window.run({ type: 'keep', turn: background.runs[2].turnId })).message).toContain(
    'still running',
  );
  await window.run({ type: 'stop', turn: background.runs[1].turnId });
  slow.release();
  expect((await background.finished).message).toBe(
    '3 attempts have ended: 1 passed the check, and 2 did not finish.',
  );
  const turns = background.runs.map(({ at }) => window.session.tree.turn(at));
  expect(turns.map((it) => summarise(it).status ?? verdict(it))).toEqual(['failed', 'interrupted', 'passed']);
  expect(summarise(window.session.tree.leaf.turn).preview).toBe('meanwhile');
});

test('each attempt has its own approvals', async () => {
  const { window, models, begin } = await raceProject();
  for (const id of ['a', 'b']) models[id].queue(shell('echo ran'), 'Done.');
  const decide = ({ approval }) =>
    approval &&
    void window.run({
      type: 'approve',
      id: approval.id,
      decision: approval.run.agentName === 'a' ? 'once' : 'deny',
    });
  await (
    await begin({ type: 'try', text: 'x', agents: ['a', 'b'], recipe: {} }, decide)
  ).background.finished;
  expect(resultsSeen(models.a)[0]).toContain('ran');
  expect(resultsSeen(models.b)[0]).not.toContain('ran');
});

test('a follow-up goes on in its copy, which is built again after a reload', async () => {
  const it = await raceProject({ '.gitignore': 'deps\n.env\n' });
  const { window, models, race, finish, output, byHand } = it;
  byHand({ '.env': 'KEY\n' });
  const recipe = { setUp: 'echo installed >> deps', ignored: ['.env'], check: 'cat .env deps a.txt' };
  const { ids, turns } = await race({ a: [create('a.txt', 'one\n')], b: [] }, recipe);

  models.a.queue(shell('echo two >> a.txt; echo touched >> deps'), 'Done.');
  const second = await finish({ type: 'followUp', turn: ids[0], text: 'more' });
  expect(await output(second.turns[0])).toBe('KEY\ninstalled\ntouched\none\ntwo\n');
  expect(models.a.lastRequest.prompts).toEqual(['improve it', 'more']);
  expect(waysOf(window.session.tree, turns[1])).toEqual([[turns[0], second.turns[0]], [turns[1]]]);

  const reloaded = await window.reload();
  expect(copiesOf(window.store)).toEqual([]);
  const third = await reloaded.run({ type: 'followUp', turn: second.ids[0], text: 'again' });
  await third.background.finished;
  const { output: hash } = reloaded.session.tree.log.findLast(({ type }) => type === 'check');
  expect(String(await reloaded.session.blob(hash))).toBe('KEY\ninstalled\none\ntwo\n');
});

test('a check that only a journal names is never run', async () => {
  const { window, race, finish, root, verdict } = await raceProject();
  const { ids } = await race({ a: [], b: [] }, { check: `echo x >> ${root}/ran` });
  window.state.update({ trying: undefined });
  const { said, turns } = await finish({ type: 'followUp', turn: ids[0], text: 'more' });
  expect(said).toContain('is not run');
  expect(verdict(turns[0])).toBeUndefined();
  expect(readFileSync(join(root, 'ran'), 'utf8')).toBe('x\nx\n');
});

test('a failed set-up is said in the turn, and asks no model', async () => {
  const { window, race, models } = await raceProject();
  const { turns } = await race({ a: [], b: [] }, { setUp: 'echo no network; exit 3' });
  const [reply] = await window.session.read([turns[0].last]);
  expect(reply.body.error).toMatch(/set-up command failed. Exit code 3.*no network/s);
  expect([models.a.requests, copiesOf(window.store)]).toEqual([[], []]);
});

test('a check has a time limit, and its children end with it', async () => {
  const { race, verdict, output } = await raceProject();
  const { turns } = await race({ a: [], b: [] }, { check: 'sleep 600 & echo $!; wait', seconds: 2 });
  expect(verdict(turns[0])).toBe('failed');
  const status = `/proc/${Number(await output(turns[0]))}/cmdline`;
  await vi.waitFor(() => expect(existsSync(status) ? readFileSync(status, 'utf8') : '').toBe(''), 10_000);
});

test('a copy that was changed by hand stays, and is named', async () => {
  const { window, race, finish } = await raceProject();
  const { ids, turns } = await race({ a: [], b: [] }, { check: 'touch made-by-the-check' });
  const { folder } = attemptOf(turns[1]);
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  await finish({ type: 'followUp', turn: ids[1], text: 'more' });
  const { message } = await (await window.run({ type: 'keep', turn: ids[0] })).background.finished;
  expect(message).toContain(`The copy in ${folder} has changes that no turn recorded`);
  expect(copiesOf(window.store)).toHaveLength(1);
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
});

test('a reload mid-run keeps what had streamed, and the files', async () => {
  const { window, models, begin, disk } = await raceProject();
  models.a.queue(shell('echo made > a.txt'));
  for (const id of ['a', 'b']) models[id].hang('half way');
  const { background } = await begin({ type: 'try', text: 'x', agents: ['a', 'b'], recipe: {} });
  await vi.waitFor(
    () => expect(background.runs.map((run) => run.live?.joined('text'))).toEqual(['half way', 'half way']),
    30_000,
  );

  const reloaded = await window.reload();
  const { tree } = reloaded.session;
  expect(tree.turns.map(summarise)).toMatchObject(
    Array(2).fill({ status: 'interrupted', reply: 'half way' }),
  );
  expect([tree.leafId, copiesOf(window.store)]).toEqual([null, []]);
  await reloaded.run({ type: 'keep', turn: tree.turns[0].id });
  expect(disk()).toEqual({ 'a.txt': 'made\n' });
});

test('a fork from an attempt has its check, and its agent is told of the folder', async () => {
  const { window, race, verdict, root } = await raceProject();
  const { ids } = await race({ a: [create('a.txt', 'a')], b: [] }, { check: 'true' });
  await window.run({ type: 'fork', turn: ids[0] });
  expect(verdict(window.session.tree.leaf.turn)).toBe('passed');
  expect((await window.ask('go on')).at(-1)).toContain(`is now ${root}.`);
});

test.each([
  [{ agents: ['a'] }, {}, 'Choose 2 to 6'],
  [{ agents: Array(7).fill('a') }, {}, 'Choose 2 to 6'],
  [{ text: ' ' }, {}, 'The prompt is empty'],
  [{}, { isTrusted: false }, 'not trusted'],
])('%j %j is refused, and starts no session', async (given, options, message) => {
  const { window } = await raceProject({}, options);
  const outcome = await window.run({ type: 'try', text: 'x', agents: ['a', 'b'], recipe: {}, ...given });
  expect(outcome.message).toContain(message);
  expect([window.session, copiesOf(window.store)]).toEqual([undefined, []]);
});

test('a blank check is none, and passes nothing', async () => {
  const { window, race, verdict } = await raceProject();
  await window.ask('plan');
  const { message, turns } = await race({ a: [], b: [] }, { check: ' ' });
  expect([message, turns.map(verdict)]).toEqual(['2 attempts have ended.', [undefined, undefined]]);
});

test('a turn in a new window has its own folder, without the later edits by hand', async () => {
  const { turn, byHand, finish } = await raceProject({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
  byHand({ 'earlier.txt': 'mine\n' });
  const id = await turn(edit('a.txt', 'one', 'two'));
  await turn(edit('a.txt', 'two', 'three'));
  byHand({ 'b.txt': 'later\n', 'later.txt': 'mine\n' });
  const { folder } = await finish({ type: 'openInWindow', turn: id });
  expect(snapshot(folder)).toEqual({ 'a.txt': 'two\n', 'b.txt': 'one\n', 'earlier.txt': 'mine\n' });
});

test('Keep leaves the files of a turn that was made while the race was open', async () => {
  const it = await raceProject();
  await it.turn(shell('echo first > first'));
  const { ids } = await it.race({ a: [shell('echo a > a')], b: [shell('echo b > b')] });
  await it.turn(shell('echo docs > docs'));
  await it.window.run({ type: 'keep', turn: ids[0] });
  expect(it.disk()).toEqual({ first: 'first\n', a: 'a\n', docs: 'docs\n' });
});
