// What an attempt wrote that git ignores. No snapshot has it, so it goes with the copy.
import { isAbsolute } from 'node:path';
import type { FileReport } from '../../engine/files/report';
import { editedBy } from '../../formats/common/tool-calls';
import type { Session } from '../../sessions/session';
import { attemptOf } from '../../tree/attempts';
import { historyOf } from '../../tree/file-history';
import { effectsOf, snapshotsIn } from '../../tree/files';
import { lastSnapshotOn, snapshotOf } from '../../tree/files-at';
import { isSkipped } from '../../tree/snapshot';
import type { Node } from '../../tree/turns';
import { pathWithin } from '../../workspace/paths';

/** A file that an edit tool wrote is reported. What commands left, such as a build, is only mentioned. */
export async function ignoredOf(
  session: Session,
  entered: Node[],
): Promise<{ reports: FileReport[]; paths: string[] }> {
  const { tree } = session;
  const nodes = entered.filter(({ turn }) => attemptOf(turn));
  const history = historyOf(tree);
  const snapshot = snapshotOf(history, lastSnapshotOn(history, nodes.at(-1)));
  if (!snapshot) return { reports: [], paths: [] };

  const edited = (await session.read(nodes.filter(({ type }) => type === 'reply'))).flatMap(
    ({ id, body }) => {
      const folder = attemptOf(tree.turn(id))?.folder ?? '';
      return (editedBy(body.toolCalls ?? []) ?? []).flatMap((path) =>
        isAbsolute(path) ? (pathWithin(folder, path) ?? []) : path,
      );
    },
  );
  const brought = new Set(effectsOf(tree, nodes).map(({ path }) => path));
  const isLeft = (path: string): boolean => isSkipped(snapshot, path) && !brought.has(path);
  const made = snapshotsIn(tree, nodes).flatMap(({ moment, listing }) =>
    moment === 'start' ? [] : (listing?.skipped ?? []),
  );
  const named = [...new Set(edited)].filter(isLeft);
  const all = [...new Set([...named, ...made.filter(isLeft)])];
  return {
    reports: named.map((path) => ({
      path,
      result: 'unknown',
      cause: 'git ignores it, so it was not brought',
    })),
    paths: all,
  };
}
