import {
  chmodSync,
  mkdirSync,
  realpathSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WorkspaceFolder } from '../../../src/workspace/folder';
import { sameFolder } from '../../../src/sessions/listing';
import { LIMITS } from '../../../src/tree/limits';
import { scratchFolder } from '../../support/sessions';

function workspace() {
  const [root, outside] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(root, '.git'));
  mkdirSync(join(root, 'src'));
  symlinkSync(outside, join(root, 'out'));
  symlinkSync(join(outside, 'absent'), join(root, 'dangling'));
  symlinkSync(join(root, '.git'), join(root, 'repo'));
  symlinkSync(join(root, 'src'), join(root, 'alias'));
  return new WorkspaceFolder(root);
}

test.each([
  ['../x', 'outside the workspace'],
  ['src/../../x', 'outside the workspace'],
  ['out/new/x', 'outside the workspace'],
  ['dangling', 'leads nowhere'],
  ['.git/config', 'never touches'],
  ['src/.GIT/config', 'never touches'],
  ['.git./config', 'never touches'],
  ['repo/hooks/x', 'never touches'],
])('%s is refused', async (path, cause) => {
  await expect(workspace().locate(path)).rejects.toThrow(cause);
});

test('a file has one name, however it is reached', async () => {
  const folder = workspace();
  for (const path of ['src/a.ts', './src//a.ts', 'alias/a.ts', join(folder.root, 'src/a.ts')])
    expect((await folder.locate(path)).path).toBe('src/a.ts');
  expect((await folder.locate('..notes/.gitignore')).path).toBe('..notes/.gitignore');
});

test('only a missing file reads as absent', async () => {
  const folder = workspace();
  const read = async (path) => folder.read(await folder.locate(path));
  writeFileSync(join(folder.root, 'huge'), '');
  truncateSync(join(folder.root, 'huge'), LIMITS.attachmentBytes + 1);
  expect(await read('missing')).toBeNull();
  await expect(read('src')).rejects.toThrow('not a file');
  await expect(read('huge')).rejects.toThrow('larger than the limit');
});

test.each(['755', '664', '600'])('a write keeps the mode %s', async (mode) => {
  const folder = workspace();
  const file = await folder.locate('run.sh');
  writeFileSync(file.absolute, 'old');
  chmodSync(file.absolute, mode);
  await folder.write(file, Buffer.from('new'));
  expect(statSync(file.absolute).mode.toString(8).slice(-3)).toBe(mode);
});

test('a read-only file is not replaced', async () => {
  const folder = workspace();
  const file = await folder.locate('frozen.txt');
  writeFileSync(file.absolute, 'old', { mode: 0o444 });
  await expect(folder.write(file, Buffer.from('new'))).rejects.toThrow('frozen.txt is read-only');
  expect(String(await folder.read(file))).toBe('old');
});

test('a workspace opened through a link is the folder that other agents name', () => {
  const [real, link] = [realpathSync(scratchFolder()), join(scratchFolder(), 'link')];
  symlinkSync(real, link);
  expect([real, link, join(real, 'src'), null].map((path) => sameFolder(path, link))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
