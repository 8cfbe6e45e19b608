// Changes to review, judged by the disk and by the request that the model receives.
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { asPrompt, followed } from '../../../src/features/review/comments';
import { filesToReview } from '../../../src/features/review/files';
import { hunksToReview, rejectionOf } from '../../../src/features/review/hunks';
import { blobsOf, ProjectSteps } from '../../../src/features/review/project';
import { listEverySession } from '../../../src/ingest/found/every-session';
import { StoredBlobs } from '../../../src/store/blobs';
import { create, edit, git, project, shell } from '../files/project';
import { numbered } from '../files/story';
import { ClaudeCode } from '../files/transcripts';
import { writeFixture } from '../formats/fixtures';

const FILE = numbered(20);
const sown = (rows = {}) => FILE.replace(/line (\d+)/g, (line, row) => rows[row] ?? line);
const sow = (row, text) => edit('a', `line ${row}\n`, `${text}\n`);

async function look({ engine, store }, surroundings = undefined) {
  const sessions = await new ProjectSteps(engine).read(
    await listEverySession(store, surroundings),
    undefined,
    (problem) => expect.fail(problem),
  );
  const blobs = blobsOf(sessions, new StoredBlobs(store.home));
  const files = await filesToReview(sessions, blobs);
  const hunks = await Promise.all(files.map((file) => hunksToReview(blobs, file)));
  const inWords = ({ steps, added, hasOwnEdits }) =>
    `${steps.map(({ name }) => name)}: ${added.join('').trim()}${hasOwnEdits ? ' (yours too)' : ''}`;
  return {
    shown: Object.fromEntries(files.map(({ path }, at) => [path, hunks[at].map(inWords)])),
    throughId: sessions[0]?.throughId,
    sessionId: sessions[0]?.sessionId,
    async rejection(file, hunk) {
      const change = await rejectionOf(blobs, files[file], hunks[file][hunk]);
      await blobs.keep([change.before, change.after]);
      return { type: 'reject', change, turnIds: files[file].stages.map(({ step }) => step.turnId) };
    },
  };
}

test('each hunk names its turn, and edits by hand are set apart', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'));
  await it.turn(shell('sed -i "10s/.*/peas/" a'), create('b', 'new\n'));
  it.byHand({ a: sown({ 2: 'beans', 6: 'kale', 10: 'sweet peas' }), mine: 'x\n' });
  expect((await look(it.window)).shown).toEqual({
    a: ['turn 1: beans', 'turn 2: sweet peas (yours too)'],
    b: ['turn 2: new'],
  });
});

test('a mark survives a reload, and a file that changes again shows only what is new', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'));
  const { throughId } = await look(it.window);
  await it.turn(sow(9, 'peas'));
  await it.window.run({ type: 'markReviewed', paths: ['a'], throughId });
  expect((await look(await it.window.reload())).shown).toEqual({ a: ['turn 2: peas'] });
});

test("the project's list has the changes of two sessions in one file", async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'));
  await it.window.run({ type: 'new' });
  await it.turn(sow(9, 'peas'));
  expect((await look(it.window)).shown).toEqual({ a: ['turn 1: beans', 'turn 1: peas'] });
});

test('a rejected hunk leaves the disk and the list, the agent is told, and Undo gives it back', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'), sow(12, 'weeds'));
  await it.window.run(await (await look(it.window)).rejection(0, 1));
  expect([it.disk().a, (await look(it.window)).shown]).toEqual([
    sown({ 2: 'beans' }),
    { a: ['turn 1: beans'] },
  ]);
  await it.window.ask('next');
  expect(JSON.stringify(it.model.lastRequest.messages)).toMatch(/Do not put them back.*-weeds/);
  await it.undo();
  expect(it.disk().a).toBe(sown({ 2: 'beans', 12: 'weeds' }));
});

test('a rejection during a run waits for its end', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(create('b', 'new\n'));
  const rejection = await (await look(it.window)).rejection(0);
  const { release } = await it.window.stream();
  const { answer } = await it.window.run(rejection);
  expect(it.disk().b).toBe('new\n');
  release();
  await answer.waiting;
  expect(it.disk()).toEqual({ a: FILE });
});

test('what the user writes where a change was rejected is not listed as the agent’s', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'), sow(9, 'peas'), create('n', 'theirs\n'));
  for (const file of [1, 0]) await it.window.run(await (await look(it.window)).rejection(file, 0));
  it.byHand({ a: sown({ 2: 'kale', 9: 'sweet peas' }), n: 'mine\n' });
  expect((await look(it.window)).shown).toEqual({ a: ['turn 1: sweet peas (yours too)'] });
});

test('a file that the agent renamed is one row, and its rejection gives the old name back', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'), shell('mv a z'));
  const { shown, rejection } = await look(it.window);
  expect(shown).toEqual({ z: ['turn 1: beans'] });
  await it.window.run(await rejection(0));
  expect([it.disk(), (await look(it.window)).shown]).toEqual([{ a: FILE }, {}]);
});

test('changes are listed under the name that the user has given their file', async () => {
  const it = await project({ a: FILE }, { isRepository: true });
  await it.turn(sow(2, 'beans'));
  git(it.root, 'mv', 'a', 'z');
  await it.turn();
  expect((await look(it.window)).shown).toEqual({ z: ['turn 1: beans'] });
});

test('a session in a terminal is still followed once it has been reviewed', async () => {
  const { root, window } = await project({ a: FILE }, { isRepository: true });
  const surroundings = window.engine.host.surroundings();
  const agent = new ClaudeCode(root);
  agent.file = writeFixture('', join(surroundings.home, '.claude/projects/p', basename(agent.file)));
  for (const [turn, row] of [
    [1, 2],
    [2, 9],
  ]) {
    agent.prompt();
    agent.edit('a', `line ${row}\n`, 'beans\n');
    agent.reply();
    agent.save();
    const { shown, throughId, sessionId } = await look(window, surroundings);
    expect(shown).toEqual({ a: [`turn ${turn}: beans`] });
    await window.run({ type: 'markReviewed', paths: ['a'], throughId }, { at: { sessionId } });
  }
});

test('a comment follows its lines, and is sent with its path and code', () => {
  const after = `first\nsecond\n${sown({ 5: 'changed' })}`;
  const [range] = followed(FILE, after, [{ first: 4, last: 5 }]);
  expect(
    asPrompt([{ ...range, path: 'src/a', text: after, said: ['Why?'], about: 'line 5\nline 6' }]),
  ).toMatch(/src\/a:7-8\n`+\nchanged\nline 6\n`+\n.* were:\n`+\nline 5\nline 6\n`+\nWhy\?$/);
});
