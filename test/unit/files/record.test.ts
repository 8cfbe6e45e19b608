import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { changesIn } from '../../../src/engine/files/changes';
import { scratchFolder } from '../../support/sessions';
import { create, git, project, shell } from './project';
import { turnsOf } from './transcripts';

const doubtsOf = async ({ session }) => (await changesIn(session, session.tree.leafId)).doubts;

test.each([true, false])("a run's commands are recorded, in a repository: %s", async (isRepository) => {
  const { turn, window, byHand } = await project({ a: '0', b: 'b' }, { isRepository });
  await turn(create('c', 'c'), shell('mv b d; printf 1 > a'));
  byHand({ a: 'mine' });
  await turn(shell('rm a'));
  await turn(shell('true'));
  expect(await turnsOf(window.session)).toEqual([
    { a: ['0', '1'], b: ['b', null], c: [null, 'c'], d: [null, 'b'] },
    { a: ['mine', null] },
    {},
  ]);
  expect(await doubtsOf(window)).toEqual([]);
});

/** Starts a turn whose command has written a file, and waits to be stopped. */
async function midCommand({ model, window, root }) {
  model.queue(shell('printf x > begun; sleep 100'));
  const ended = window.ask('go');
  await vi.waitFor(() => expect(existsSync(join(root, 'begun'))).toBe(true), { timeout: 60_000 });
  return async () => {
    await window.run({ type: 'stop' });
    await ended;
  };
}

test('a run that is stopped in a command keeps what it had done', async () => {
  const it = await project();
  const stop = await midCommand(it);
  await stop();
  expect(await turnsOf(it.window.session)).toEqual([{ begun: [null, 'x'] }]);
});

test('what another run writes meanwhile is not this turn’s, and the one that cannot tell says so', async () => {
  const first = await project();
  const second = await project({}, { workspace: first.root, store: first.window.store });
  const stop = await midCommand(first);
  await second.turn(shell('printf y > other'));
  await stop();
  expect(await turnsOf(first.window.session)).toEqual([{ begun: [null, 'x'] }]);
  expect(await turnsOf(second.window.session)).toEqual([{ other: [null, 'y'] }]);
  expect([await doubtsOf(first.window), await doubtsOf(second.window)]).toEqual([
    [],
    [expect.stringContaining('Something else')],
  ]);
});

test('a turn that cannot be recorded says why', async () => {
  const { model, window } = await project({ a: '0' }, { isRepository: true });
  model.queue(shell('rm -rf .git'), 'Done.');
  expect((await window.finish({ type: 'prompt', text: 'go' })).message).toContain(
    'not recorded: git can no longer read the repository',
  );
  expect(await doubtsOf(window)).toEqual(['What commands changed here was not recorded.']);
});

test.each([true, false])("git runs a repository's programs only if it is trusted: %s", async (isTrusted) => {
  const { root, turn } = await project({ a: '0' }, { isRepository: true, isTrusted });
  const program = join(scratchFolder(), 'monitor');
  writeFileSync(program, '#!/bin/sh\ntouch "$0.ran"\nexit 1\n');
  chmodSync(program, 0o755);
  git(root, 'config', 'core.fsmonitor', program);
  await turn();
  expect(existsSync(`${program}.ran`)).toBe(isTrusted);
});
