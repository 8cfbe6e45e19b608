// What Undo would take back. There is no restore stack in the journal: its `restore` entries imply one.
import type { FileChange } from './entries';
import { changesNothing } from './file-change';
import { historyOf } from './file-history';
import type { SessionTree } from './tree';
import { overwrittenBy } from './upgrade';

/** The changes of the last restore that have not been undone. */
export function lastRestored(tree: SessionTree): FileChange[] {
  const stack: FileChange[][] = [];
  const push = (changes: FileChange[]): unknown => changes.length > 0 && stack.push(changes);
  for (const head of historyOf(tree).restores) {
    if (head.reason === 'bring') push(head.changes.filter((change) => !changesNothing(change)));
    if (head.reason !== 'undo') continue;

    const brought = new Map(stack.pop()?.map((change) => [change.path, change]));
    const overwritten = overwrittenBy(head, brought);
    for (const { path } of head.changes) brought.delete(path);
    push([...brought.values()]);
    // An Undo that overwrote an edit can itself be undone.
    push(head.changes.filter(({ path }) => overwritten.includes(path)));
  }
  return stack.at(-1) ?? [];
}
