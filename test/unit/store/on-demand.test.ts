// These commands pass whether or not they reach their long test, so only a listing shows that they do.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { ROOT } from '../../../scripts/editor/programs';

test.each([
  ['test:crash', 'survives 600 kills'],
  ['test:walk', 'over 2000 walks'],
  ['test:large', 'a 600 MB session'],
] as const)('npm run %s runs its long test', async (script, title) => {
  const [, , ...options] = manifest.scripts[script].split(' ');
  const args = ['node_modules/vitest/vitest.mjs', 'list', ...options];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT });
  expect(stdout).toContain(title);
});
