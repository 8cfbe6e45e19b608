// What Undo would take back. There is no restore stack in the journal: its `restore` entries imply one.
import type { FileChange } from './entries';
import { changesNothing } from './file-change';
import { historyOf } from './file-history';
import type { SessionTree } from './tree';
import { overwrittenBy } from './upgrade';

export interface Undoable {
  /** Those that have not been undone. */
  changes: FileChange[];
  /** They are a transfer's, which the same Undo takes out of the context. */
  transferId?: string;
  /** They came out of a worktree, and so are in the main folder. */
  isFinish?: boolean;
}

export function lastRestored(tree: SessionTree): Undoable | undefined {
  const stack: Undoable[] = [];
  const push = (it: Undoable): unknown => it.changes.length > 0 && stack.push(it);
  for (const head of historyOf(tree).restores) {
    if (head.reason === 'bring') {
      const undoable = {
        changes: head.changes.filter((it) => !changesNothing(it)),
        transferId: head.transferId,
        isFinish: head.isOnlyCopy,
      };
      if (head.transferId) stack.push(undoable);
      else push(undoable);
    }
    if (head.reason !== 'undo') continue;

    const { changes = [], transferId, isFinish } = stack.pop() ?? {};
    const brought = new Map(changes.map((change) => [change.path, change]));
    const overwritten = overwrittenBy(head, brought);
    for (const { path } of head.changes) brought.delete(path);
    push({ changes: [...brought.values()], transferId, isFinish });
    // An Undo that overwrote an edit can itself be undone.
    push({ changes: head.changes.filter(({ path }) => overwritten.includes(path)), isFinish });
  }
  return stack.at(-1);
}
