import { expect, test } from 'vitest';
import { listFiles } from '../../../src/workspace/list-files';
import { scratchFolder } from '../../support/sessions';
import { put } from './project';

test('a glob may name a route with three dots', async () => {
  const root = scratchFolder();
  put(root, { 'app/[...slug]/page.tsx': '', 'app/page.tsx': '' });
  expect(await listFiles(root, String.raw`app/\[...slug\]/*`)).toEqual(['app/[...slug]/page.tsx']);
});

test.each(['..', '../*', 'a/../../*', '{..,a}/*', '/a/*', 'C:/a'])('%s is refused', async (glob) => {
  await expect(listFiles(scratchFolder(), glob)).rejects.toThrow(`${glob} is outside the workspace.`);
});
