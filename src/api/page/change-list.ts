import { changesIn, withRenamesJoined } from '../../engine/files/changes';
import { countLines } from '../../engine/files/line-counts';
import type { Session } from '../../sessions/session';
import { relativeTo } from '../../tree/calls';
import { isExact, statusOf } from '../../tree/file-change';
import { pathsChangedIn } from '../../tree/files';
import { type Node, nodesOf } from '../../tree/turns';
import type { ChangedFile, ChangeList } from './views';

/** Counting lines reads both sides of each file. */
const MOST_COUNTED = 100;

/** Of the turn that ends at `to`, or of all between `from` and there. */
export async function changeListOf(session: Session, to: Node, from?: string | null): Promise<ChangeList> {
  const { tree, blobs, header } = session;
  const { differences, doubts } = await changesIn(session, to.head.id, from);
  const files: ChangedFile[] = [];
  for (const difference of withRenamesJoined(differences)) {
    const { path, cause = 'its content was not recorded', steps } = difference;
    files.push({
      path,
      status: statusOf(difference),
      from: difference.from,
      lines: files.length < MOST_COUNTED ? await countLines(blobs, difference) : undefined,
      gap: isExact(difference) ? undefined : cause,
      hasDiff: isExact(difference) || steps.some((step) => isExact(step) || step.patch),
    });
  }
  // Until they are derived, files are known by name. Opening one derives them.
  const named = files.length > 0 || from !== undefined ? [] : pathsChangedIn(tree, nodesOf(to.turn, to));
  for (const path of named) files.push({ path: relativeTo(header.workspace, path), hasDiff: true });
  return { files, doubts };
}
