// What a window that starts does about the copies of earlier ones. The editor is a stand-in.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { tendCopies } from '../../../src/editor/leftover-copies';
import { ScratchCopy } from '../../../src/workspace/copies/scratch-copy';
import { scratchFolder, scratchStore } from '../../support/sessions';
import { openWindow } from '../window/window';

const { showWarningMessage, executeCommand } = vi.hoisted(() => ({
  showWarningMessage: vi.fn(),
  executeCommand: vi.fn(),
}));
vi.mock('vscode', () => ({
  window: { showWarningMessage },
  commands: { executeCommand },
  Uri: { file: (path: string) => path },
}));
vi.mock('node:timers/promises', async (original) => ({
  ...(await original()),
  setTimeout: () => Promise.resolve(),
}));
beforeEach(() => void vi.resetAllMocks());

async function leftovers() {
  const store = scratchStore();
  const leave = async () => {
    const copy = await ScratchCopy.reserve(store.home, scratchFolder());
    await copy.fill([], new AbortController().signal);
    await copy.seal();
    await copy.letGo();
    return copy.root;
  };
  const [clean, edited] = [await leave(), await leave()];
  writeFileSync(join(edited, 'mine.txt'), 'by hand');
  /** Returns whether each copy is still there. */
  const start = async (options = {}) => {
    await tendCopies((await openWindow({ store, workspace: scratchFolder(), ...options })).engine);
    return { clean: existsSync(clean), edited: existsSync(edited) };
  };
  return { store, clean, edited, start };
}

test.each([
  [undefined, true, false],
  ['Open It', true, true],
  ['Delete It', false, false],
])('a copy with changes is asked about, and the answer %s is followed', async (answer, stays, opens) => {
  const { edited, start } = await leftovers();
  showWarningMessage.mockResolvedValue(answer);
  expect(await start()).toEqual({ clean: false, edited: stays });
  expect(showWarningMessage.mock.calls).toEqual([
    [`The copy in ${edited} has changes that no turn recorded, so it stays.`, 'Open It', 'Delete It'],
  ]);
  expect(executeCommand.mock.calls).toEqual(
    opens ? [['vscode.openFolder', edited, { forceNewWindow: true }]] : [],
  );
});

test('one that was opened while the notice waited is not deleted, and that is said', async () => {
  const { store, edited, start } = await leftovers();
  showWarningMessage.mockImplementationOnce(async () => {
    const shown = await ScratchCopy.around(store.home, edited);
    onTestFinished(() => shown.letGo());
    return 'Delete It';
  });
  expect(await start()).toEqual({ clean: false, edited: true });
  expect(showWarningMessage).toHaveBeenLastCalledWith(
    `${edited} was not deleted (another window is using it).`,
  );
});

test('an untrusted window removes nothing, and one on a copy keeps it from the others', async () => {
  const { clean, start } = await leftovers();
  expect(await start({ isTrusted: false })).toEqual({ clean: true, edited: true });
  expect(await start({ workspace: clean })).toEqual({ clean: true, edited: true });
  expect(showWarningMessage).not.toHaveBeenCalled();
  expect(await start()).toEqual({ clean: true, edited: true });
});
