import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchFor } from '../../../src/engine/files/patch';
import { MemoryBlobs } from '../../../src/store/blobs';
import { changeBetween, changesNothing } from '../../../src/tree/file-change';
import { scratchFolder } from '../../support/sessions';
import { snapshot } from './project';

const line = fc.constantFrom(
  'one\n',
  'two\r\n',
  '\n',
  '-- a\n',
  '+x\n',
  '\\ No newline\n',
  'é\n',
  '\xff\n',
  '\r',
  'end',
  '\0',
);
const file = fc.option(
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        text: fc.array(line).map((it) => it.join('')),
        mode: fc.constantFrom('file', 'executable'),
      }),
    },
    {
      weight: 1,
      arbitrary: fc.record({ text: fc.constantFrom('here', 'there'), mode: fc.constant('link') }),
    },
  ),
);
const path = fc.constantFrom('a.txt', 'dir/with space.txt', 'ü "quoted".txt', 'tab\there');

function folderWith(path, file) {
  const [root, bytes] = [scratchFolder(), Buffer.from(file?.text ?? '', 'latin1')];
  mkdirSync(dirname(join(root, path)), { recursive: true });
  if (file?.mode === 'link') symlinkSync(bytes, join(root, path));
  else if (file) writeFileSync(join(root, path), bytes);
  if (file?.mode === 'executable') chmodSync(join(root, path), 0o755);
  return root;
}

test('git applies the patch between any two files, byte for byte', async () => {
  await fc.assert(
    fc.asyncProperty(path, file, file, async (path, before, after) => {
      const blobs = new MemoryBlobs();
      const stateOf = async (it) => ({
        content: it && (await blobs.put(Buffer.from(it.text, 'latin1'))),
        mode: it?.mode,
      });
      const change = changeBetween(path, await stateOf(before), await stateOf(after));
      fc.pre(!changesNothing(change));
      const root = folderWith(path, before);
      execFileSync('git', ['apply', '--whitespace=nowarn'], {
        cwd: root,
        input: await patchFor(blobs, { ...change, steps: [] }),
      });
      expect(snapshot(root)).toEqual(snapshot(folderWith(path, after)));
    }),
    { numRuns: 150 },
  );
});
