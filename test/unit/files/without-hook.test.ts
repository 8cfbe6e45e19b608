// Restoring a terminal's session that has no snapshots, judged by the disk.
import { expect, test } from 'vitest';
import { openShell } from '../cli/shell';
import { put, snapshot } from './project';
import { numbered } from './story';
import { ClaudeCode } from './transcripts';

const FILE = numbered(20);

async function inTerminal() {
  const agent = new ClaudeCode();
  put(agent.root, { a: FILE });
  agent.commit();
  const cli = await openShell({}, agent.root);
  const run = async (name, ...args) => {
    agent.save();
    const [{ id }] = await cli.json('import', agent.file);
    return cli.json(name, id, ...args);
  };
  const turn = (path, row) => {
    agent.prompt();
    agent.edit(path, `line ${row}\n`, `edit ${row}\n`);
    agent.reply();
  };
  return { agent, run, turn, disk: () => snapshot(agent.root) };
}

test.each([false, true])('a committed rename is followed, with a later turn: %s', async (goesOn) => {
  const { agent, run, turn, disk } = await inTerminal();
  turn('a', 2);
  agent.git(60, 'mv', 'a', 'z');
  agent.commit(60);
  if (goesOn) turn('z', 9);
  await run('restore', '--at', '0');
  expect(disk()).toEqual({ z: FILE });
  await run('restore');
  expect(disk().z.match(/edit \d+/g)).toEqual(goesOn ? ['edit 2', 'edit 9'] : ['edit 2']);
});

test('what was restored away before a turn is no part of the files at that turn', async () => {
  const { agent, run, turn, disk } = await inTerminal();
  agent.prompt();
  agent.write('new', 'first\n');
  agent.reply();
  await run('restore', '--at', '0');
  turn('a', 9);
  const before = disk();
  await run('restore');
  expect(disk()).toEqual(before);
});

test('a revert in the middle of a turn holds for the turns after it', async () => {
  const { agent, run, turn, disk } = await inTerminal();
  turn('a', 2);
  agent.prompt();
  agent.write('new', 'second\n');
  await run('revert', '1');
  agent.reply();
  agent.prompt();
  agent.reply();
  await run('restore', '--at', '3');
  expect(disk()).toEqual({ a: FILE, new: 'second\n' });
});
