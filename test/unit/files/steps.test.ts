import { expect, test } from 'vitest';
import { nodesOf } from '../../../src/tree/turns';
import { mayHaveChangedAnything } from '../../../src/tree/steps';
import { entry, HEADER, lines, openJournal, prompt } from '../../support/sessions';
import { create, edit, project, shell } from './project';

test('files come along to any step, also between two commands', async () => {
  const { window, turn, bring, disk } = await project({}, { isRepository: true });
  await turn(
    create('a.txt', 'one'),
    shell('echo 1 > made'),
    edit('a.txt', 'one', 'two'),
    shell('echo 2 > made'),
  );
  const steps = nodesOf(window.session.tree.leaf.turn).filter(({ head }) => head.type === 'tool_result');
  const [created, firstCommand, , lastCommand] = steps.map(({ head }) => head.id);

  expect(await bring(firstCommand)).toEqual({ 'a.txt': 'restored', made: 'restored' });
  expect(disk()).toEqual({ 'a.txt': 'one', made: '1\n' });
  expect(await bring(created)).toEqual({ made: 'deleted' });
  await bring(lastCommand);
  expect(disk()).toEqual({ 'a.txt': 'two', made: '2\n' });

  await window.run({ type: 'fork', turn: created });
  await bring();
  expect(disk()).toEqual({ 'a.txt': 'one' });
});

test('a command that only looks leaves no file unknown, in a fork too', async () => {
  const { window, turn, bring, disk } = await project({}, { isRepository: true });
  await turn(shell('ls && git status'), create('a', 'one'), shell('echo 1 > made'), shell('cat made'));
  const steps = nodesOf(window.session.tree.leaf.turn).filter(({ type }) => type === 'tool_result');
  const [, created, made] = steps.map(({ id }) => id);
  expect(await bring(created)).toEqual({ made: 'deleted' });
  expect(await bring(made)).toEqual({ made: 'created' });
  await window.run({ type: 'fork', turn: created });
  await bring();
  expect(disk()).toEqual({ a: 'one' });
});

test('a command counts for each result of the calls that were made with it', async () => {
  const reply = (id, parentId, tool) => entry('reply', id, parentId, { tools: [tool], body: { text: '' } });
  const result = (id, parentId) => entry('tool_result', id, parentId, { body: { text: '' } });
  const together = [reply('a', 'p', 'Bash'), reply('b', 'a', 'Read'), result('c', 'b'), result('d', 'c')];
  const alone = [reply('e', 'd', 'Read'), result('f', 'e')];
  const { tree } = await openJournal(lines(HEADER, prompt('p', null), ...together, ...alone));
  expect(['c', 'd', 'f'].map((id) => mayHaveChangedAnything(tree.node(id)))).toEqual([true, true, false]);
});

test('a result begins with the files that stayed, and gives their cause once', async () => {
  const { window, turn } = await project({}, { isRepository: true });
  await turn(shell('truncate -s 21M a b'));
  await turn(shell('truncate -s 1 a b'), create('c', 'late'));
  expect((await window.run({ type: 'bringFiles', turn: '1' })).message).toBe(
    '2 files were not brought to turn 1. Not known there, so unchanged: a, b ' +
      '(it is over the limit of 20 MB, so it was not recorded). Deleted: c.',
  );
});
