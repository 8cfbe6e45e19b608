// Kills, gaps and second sessions: what is known stays known, and the rest is said.
import { expect, test, vi } from 'vitest';
import { keyFor } from '../../../src/store/json-folder';
import { numbered, story } from './story';

const until = (isSo: () => boolean) => vi.waitUntil(isSo, { timeout: 60_000 });

async function killedTurn(it, command: string) {
  const gate = it.gate();
  const { child, ended } = it.startTurn(`${command}; ${gate.command}`);
  await until(gate.isReached);
  child.kill('SIGKILL');
  await ended;
  await until(() => it.you(`find ${it.cli.env.COPPICE_HOME}/records -name '*.killed'`) !== '');
  it.you('sleep 0.05');
}

test.each(['SIGHUP', 'SIGKILL'])('an uncommitted file outlives a turn that ends with %s', async (signal) => {
  const it = await story({ a: 'committed\n' });
  await it.turn('true');
  it.you('echo uncommitted > a');
  const gate = it.gate();
  const { child, ended } = it.startTurn(`echo overwritten > a; ${gate.command}`);
  await until(gate.isReached);
  child.kill(signal);
  await ended;
  it.you(`find ${it.cli.env.COPPICE_HOME}/blobs -exec touch -d '90 days ago' {} +`);
  await it.cli.json('doctor', '--repair');
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ a: 'uncommitted\n' });
});

test('a file that the user has git ignore after a kill is not stored when that turn is settled', async () => {
  const it = await story();
  await it.turn('echo placeholder > key');
  await killedTurn(it, 'true');
  it.you('echo key > .gitignore; sleep 0.05; echo medlar > key');
  await it.run('diff');
  expect(it.isStored('medlar')).toBe(false);
});

test('a folder that the user moves after a kill is not that turn’s, and survives its revert', async () => {
  const it = await story({ 'src/code': numbered(5) });
  await it.turn('true');
  await killedTurn(it, 'echo half > made');
  it.you('mv src lib');
  await it.turn('true');
  expect((await it.run('cat', 'src/code', '--at', '2')).stdout).toBe(numbered(5));
  expect((await it.run('cat', 'lib/code', '--at', '2')).status).toBe(1);
  await it.json('revert', '2');
  expect(it.disk()).toEqual({ 'lib/code': numbered(5) });
});

test('what the user and git do after a kill is not among the files of that turn', async () => {
  const it = await story({ a: 'first\n', b: 'first\n', c: 'first\n' });
  await it.turn('true');
  await killedTurn(it, 'echo half > made');
  it.you(`${it.colleague('echo theirs > b')}; echo mine > a; echo mine >> b; echo mine > new; rm c`);
  await it.turn('touch next');
  const filesAt = async (turn: string) => {
    const texts = [];
    for (const path of ['made', 'a', 'b', 'c', 'new'])
      texts.push((await it.run('cat', path, '--at', turn)).stdout);
    return texts;
  };
  expect(await filesAt('2')).toEqual(['half\n', 'first\n', 'first\n', 'first\n', '']);
  expect(await filesAt('3')).toEqual(['half\n', 'mine\n', 'theirs\nmine\n', '', 'mine\n']);
  expect((await it.run('bisect', '--check', '! grep -q mine a')).stdout).toContain('your edit after turn 2');
});

test('a restore clears what a killed one left half written, also beside a file that it need not write', async () => {
  const it = await story({ a: 'old\n' });
  await it.turn('echo new > a');
  await it.json('restore', '--at', '0');
  it.you(`echo new > a; touch .coppice-${keyFor('a')}.tmp`);
  await it.json('restore', '--at', '1');
  expect(it.disk()).toEqual({ a: 'new\n' });
});

test('a restore across a turn that was not recorded warns, and exits 1', async () => {
  const it = await story({ a: 'a\n' });
  await it.turn('true');
  await it.turn('echo b > a; mv .git .away');
  it.you('mv .away .git');
  const { status, stdout, stderr } = await it.run('restore', '--at', '1');
  expect(status).toBe(1);
  expect(stdout + stderr).toMatch(/not recorded/);
});

test.each(['a command', 'no call'])('a restore during a turn with %s is not that turn’s', async (kind) => {
  const it = await story({ a: 'a\n' });
  const { id: other } = await it.turn('echo other > a');
  it.id = 'new';
  const gate = it.gate();
  const held = kind === 'no call' ? it.model.hang() : undefined;
  const { length } = it.model.requests;
  const { ended } = it.startTurn(...(held ? [] : [`${gate.command}; echo own > own`]));
  await until(held ? () => it.model.requests.length > length : gate.isReached);
  await it.cli.json('restore', other, '--at', '0');
  gate.open();
  held?.release();
  expect(JSON.parse((await ended).stdout).files).toEqual(held ? [] : ['own']);
});

test('another session’s turn in the same folder is not this one’s', async () => {
  const it = await story({ a: 'a\n' });
  const gate = it.gate();
  const { ended } = it.startTurn(`${gate.command}; echo own > own`);
  await until(gate.isReached);
  expect((await it.turn('echo other > a')).files).toEqual(['a']);
  gate.open();
  expect(JSON.parse((await ended).stdout).files).toEqual(['own']);
});
