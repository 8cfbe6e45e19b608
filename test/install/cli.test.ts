import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { RARE_WORD, writeTranscripts } from '../../scripts/bench/transcripts';
import { ROOT } from '../../scripts/editor/programs';
import { scratchEnvironment } from '../support/scratch-home';

let scratch: string;
beforeEach(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'coppice-install-'));
});
afterEach(() => rm(scratch, { recursive: true, force: true }));

async function output(cwd: string, program: string, args: string[], env = process.env) {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout;
}

const PI_SESSION = [
  { type: 'session', version: 3, id: 'installed', cwd: '/project' },
  ...['alpha', 'one', 'beta', 'two'].map((text, index) => ({
    type: 'message',
    id: `e${index}`,
    parentId: index === 0 ? null : `e${index - 1}`,
    message: { role: index % 2 ? 'assistant' : 'user', content: [{ type: 'text', text }] },
  })),
].map((record) => `${JSON.stringify({ ...record, timestamp: '2026-01-01T00:00:00.000Z' })}\n`);

const installedAs =
  (command: string) =>
  async (...args: string[]) =>
    JSON.parse(await output(scratch, command, [...args, '--json'], scratchEnvironment(scratch)));

/** Importing and rewinding write, so they need the native lock. */
async function expectToWork(coppice) {
  await writeFile(join(scratch, 'pi.jsonl'), PI_SESSION.join(''));
  const [{ id, turns }] = await coppice('import', 'pi.jsonl');
  expect(turns).toBe(2);
  await coppice('rewind', id, '--by', '1');
  expect(await coppice('context', id)).toMatchObject([
    { role: 'user', content: 'alpha' },
    { role: 'assistant', content: 'one' },
  ]);
}

async function installGlobally(...args: string[]) {
  const prefix = join(scratch, 'prefix');
  await output(scratch, 'npm', [
    'install',
    '--global',
    '--prefix',
    prefix,
    '--prefer-offline',
    '--loglevel=error',
    '--no-audit',
    ...args,
  ]);
  return join(prefix, 'bin/coppice');
}

test('the command line works when installed from npm pack', async () => {
  const [{ filename, files }] = JSON.parse(
    await output(ROOT, 'npm', ['pack', '--json', '--pack-destination', scratch]),
  );
  const outsideDist = files.map(({ path }) => path).filter((path) => !path.startsWith('dist/'));
  expect(outsideDist.filter((path) => path !== 'README.md')).toEqual(['LICENSE', 'package.json']);
  const coppice = installedAs(await installGlobally(join(scratch, filename)));
  await expectToWork(coppice);

  // A sync of this much runs in a bundle of its own.
  await writeTranscripts(scratch, { sessions: 8, bytes: 2e7 });
  expect(await coppice('sync')).toMatchObject({ added: 8, failed: 0 });
  expect(await coppice('search', RARE_WORD)).toMatchObject([{ turn: 1, kept: true }]);
});

test('the command line works when installed from a git URL', async () => {
  // A repository of the files as they are now, committed or not.
  const repository = join(scratch, 'repository');
  await mkdir(repository);
  const listed = await output(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0').filter((file) => file && existsSync(join(ROOT, file)))) {
    await cp(join(ROOT, file), join(repository, file));
  }
  const git = (...args: string[]) => output(repository, 'git', args, scratchEnvironment(scratch));
  await git('init');
  await git('add', '.');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Snapshot');

  const url = `git+${pathToFileURL(repository).href}`;
  await expectToWork(installedAs(await installGlobally('--install-links', url)));
  await rm(join(scratch, 'prefix'), { recursive: true });
  await expect(installGlobally(url)).rejects.toThrow('add --install-links');
});
