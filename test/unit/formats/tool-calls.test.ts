import { expect, test } from 'vitest';
import { editedBy, toolCall } from '../../../src/formats/common/tool-calls';

const patch =
  '*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n+*** Add File: no.ts\n*** End Patch';

test.each([
  ['Edit', { file_path: 'a.ts' }, ['a.ts']],
  [
    'multi_replace_string_in_file',
    { replacements: [{ filePath: 'a.ts' }, { filePath: 'b.ts' }] },
    ['a.ts', 'b.ts'],
  ],
  ['apply_patch', patch, ['a.ts', 'b.ts']],
  ['shell', { command: ['apply_patch', patch] }, ['a.ts', 'b.ts']],
  ['Write', { file_path: 'notes.md', content: patch }, ['notes.md']],
  ['create', { path: 'a.ts', file_text: '' }, ['a.ts']],
  ['StrReplace', { path: 'a.ts' }, ['a.ts']],
  ['apply_diff', { path: 'a.ts' }, ['a.ts']],
  ['Read', { file_path: 'a.ts' }, undefined],
  ['Edit', 'not JSON', undefined],
])('the files that %s edits', (name, input, paths) => {
  expect(editedBy([toolCall('c1', name, input)])).toEqual(paths);
});
