import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findSqlite } from '../../../src/features/search/index/sqlite';
import { storedSession } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { claude, SESSION } from '../formats/agent-records';
import { claudeWrites } from './transcripts';

test('search lists turns of kept and unkept sessions, and takes any text', async () => {
  const { store, home, folder, run, json } = await openShell();
  const id = await storedSession(
    store,
    ['never git push --force', 'push \u001b]0;title\u0007 again'],
    '/work/app',
  );
  claudeWrites(home, folder, SESSION, [claude.user('u1', null, 'push it')]);

  expect(await json('search', 'git', '--force')).toMatchObject([
    {
      sessionId: id,
      source: 'coppice',
      workspace: '/work/app',
      snippet: 'never git push --force',
      kept: true,
    },
  ]);
  expect(await json('search', 'push', '--limit', '2')).toHaveLength(2);
  expect(await json('search', 'push', '--project', '.')).toMatchObject([
    { source: 'claude-code', kept: false },
  ]);
  for (const odd of ['"', 'a AND (', '', '*']) expect(await json('search', odd)).toEqual([]);

  const { stdout, stderr } = await run('search', 'again');
  expect(stdout).toMatch(new RegExp(`^${id}  turn 2 .*\\n    push ]0;title again\\n$`));
  expect(stderr).toBe('');
  expect(await run('search', 'push', '--since', 'soon')).toMatchObject({ status: 2 });
  expect(await run('search')).toMatchObject({ status: 2 });
});

// A limit on the size of files stands in for a full disk. It is counted in blocks of 512 bytes.
test.runIf(findSqlite() && process.platform !== 'win32').each([0, 200, 400])(
  'search still finds the turn when the index runs out of room at %i blocks',
  async (blocks) => {
    const { store, script, folder, env } = await openShell();
    const filler = () => Array.from({ length: 1000 }, () => randomUUID()).join(' ');
    const id = await storedSession(store, [filler(), filler(), filler(), 'the needle']);
    const limited = ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, script];
    const { status, stdout, stderr } = spawnSync('sh', [...limited, 'search', 'needle'], {
      cwd: folder,
      env,
      encoding: 'utf8',
    });
    expect(stderr).toMatch(/^The search index cannot be kept .* every session is read\.\n$/);
    expect(stdout).toContain(`${id}  turn 4`);
    expect(status).toBe(0);
  },
);

test('a search that cannot list the sessions fails, and does not say that there is nothing', async () => {
  const { store, run } = await openShell();
  mkdirSync(store.home.root, { recursive: true });
  writeFileSync(store.home.sessions, 'not a folder');
  const { status, stderr } = await run('search', 'needle');
  expect(stderr).not.toContain('Nothing found');
  expect(status).toBe(1);
});
