// A commit of exactly some turns' changes, out of a folder that has others too.
import { dirname, join } from 'node:path';
import type { SessionContext } from '../../engine/command';
import { catchUpFiles } from '../../engine/files/catch-up';
import { whyIncomplete } from '../../engine/files/changes';
import { followRenames } from '../../engine/files/plan/follow-renames';
import { pathNow } from '../../engine/files/plan/placing';
import { FolderNow } from '../../engine/files/plan/rows';
import { requireOwnFolder } from '../../engine/host';
import { requireIdle } from '../../engine/move';
import { MemoryBlobs } from '../../store/blobs';
import { groupBy } from '../../tree/collections';
import type { FileChange, FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, changeBetween, compacted } from '../../tree/file-change';
import { findTurn } from '../../tree/find-turn';
import { FolderTimeline } from '../../tree/folder-timeline';
import { someOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import { nodesOf, pathTo, type Turn } from '../../tree/turns';
import { requireNoMerge } from '../../workspace/git/commit';
import { repositoryAround } from '../../workspace/git/layout';
import { statusOf } from '../../workspace/git/status';
import { pathWithin, real } from '../../workspace/paths';
import { SnapshotContents } from '../../workspace/snapshot/contents';
import { isAsCommitted, notCommitted, refuseMarkers, turnsNotIn, withOnly } from './committed-file';
import { sourceFinder } from './moved-files';

export interface PlannedCommit {
  root: string;
  /** What each file is to hold in the commit. */
  files: Map<string, FileState>;
  /** From the last commit to that. */
  changes: FileChange[];
  turns: Turn[];
  /** Files in which the user has replaced some turn's lines, so that those are left out. */
  rewritten: string[];
  /** Files in which the commit has lines as a turn wrote them, which the user has edited since. */
  edited: string[];
  /** Files that only another repository's commit can hold. */
  nested: string[];
  /** Why it may lack some of what the turns changed. */
  gap: string | undefined;
  blobs: MemoryBlobs;
}

/** With no turns `named`, they are all on the path whose changes are still on disk and in no commit. */
export async function planCommit(
  { engine, session, at }: SessionContext,
  named: string[] | undefined,
): Promise<PlannedCommit> {
  const root = requireOwnFolder(engine.host, session);
  if (!repositoryAround(real(root))) throw new CoppiceError(`${root} is in no git repository.`);
  requireNoMerge(root);
  await requireIdle(session);
  await catchUpFiles(engine, session);
  const { tree } = session;
  const wanted = named?.map((name) => findTurn(tree, at, name).turn) ?? pathTo(tree.turn(at));
  const [turns, blobs] = [new Set(wanted), new MemoryBlobs(session.blobs)];
  const [timeline, folder, contents] = [
    new FolderTimeline(tree),
    new FolderNow(root, blobs),
    new SnapshotContents(root, blobs),
  ];
  await folder.read(timeline.files.keys());
  await followRenames(engine.store.home, timeline, folder, contents);

  const { commit, differing } = await statusOf(root);
  const isOpen = new Set(differing);
  const files = [];
  for (const file of timeline.files.values()) {
    const steps = file.steps.flatMap(({ id, change }) => {
      const turn = tree.turn(id);
      return turn && turns.has(turn) ? { turn, change } : [];
    });
    // Another turn may have renamed it since.
    const pathOnDisk = steps.at(-1)?.change.after ? await pathNow(timeline, folder, file.path) : file.path;
    if (steps.length > 0) files.push({ steps, pathOnDisk, names: [pathOnDisk, file.path, file.pathAt(0)] });
  }
  const changed = files.filter(({ pathOnDisk }) => isOpen.has(pathOnDisk));
  const committed = await contents.committed(
    '',
    commit,
    changed.flatMap(({ names }) => names),
  );
  const nested = await changedInNested(
    root,
    files.map(({ pathOnDisk }) => pathOnDisk),
  );
  const plan: PlannedCommit = {
    root,
    files: new Map(),
    changes: [],
    turns: [],
    rewritten: [],
    edited: [],
    nested,
    gap: await whyIncomplete(
      session,
      wanted.flatMap((turn) => nodesOf(turn)),
    ),
    blobs,
  };
  const uncommittedSource = await sourceFinder(
    contents,
    commit,
    files.flatMap(({ steps }) => steps),
  );
  const obstacles: string[] = [];
  for (const { steps, pathOnDisk, names } of changed) {
    // A rename that is not these turns' own stays out of the commit, unless it is in one already.
    const path = names.find((it) => committed.get(it)?.content) ?? steps.at(-1)?.change.path ?? pathOnDisk;
    const head = plan.files.get(path) ?? committed.get(path) ?? ABSENT;
    const now = { root, blobs, head, disk: folder.stateOf(pathOnDisk) };
    const open = await notCommitted(now, steps);
    const made = await withOnly(now, compacted(open.map(({ change }) => change)), named !== undefined);
    const source = head.content === null ? uncommittedSource(path) : undefined;
    if (source) obstacles.push(`${path}: it was moved from ${source}, which is not committed`);
    else if (typeof made === 'string') obstacles.push(`${path}: ${made}`);
    else {
      if (made.isRewritten) plan.rewritten.push(pathOnDisk);
      if (isAsCommitted(made.state, now.head)) continue;
      if (made.isEdited) plan.edited.push(pathOnDisk);
      await refuseMarkers(now, path, made.state);
      plan.files.set(path, made.state);
      plan.changes.push(changeBetween(path, now.head, made.state));
      plan.turns.push(...(await turnsNotIn(now, open)));
    }
  }
  if (obstacles.length > 0)
    throw new CoppiceError(
      `Nothing was committed, as those turns cannot be parted from other changes. ${obstacles.join('. ')}.`,
    );
  if (plan.files.size === 0 && nested.length > 0)
    throw new CoppiceError(
      `All that is left lies in another repository, so commit it there: ${someOf(nested)}.`,
    );
  if (plan.files.size === 0) {
    const [step] = [...timeline.files.values()].flatMap(({ path, heldNow }) =>
      isOpen.has(path) ? heldNow.slice(-1) : [],
    );
    const other = named ? undefined : tree.turn(step?.id ?? null);
    throw new CoppiceError(
      other && !turns.has(other)
        ? `There is nothing to commit up to Current. The changes are those of ${turnName(tree, other.last.id)}, which is not on its path: branch there first.`
        : `There is nothing to commit: the changes of ${named ? 'those turns' : 'this branch'} are committed already, or are gone.`,
    );
  }
  return { ...plan, turns: [...new Set(plan.turns)].sort((a, b) => a.first.seq - b.first.seq) };
}

/** Those of the paths that lie in a submodule or another repository, and differ from its commit. */
async function changedInNested(root: string, paths: string[]): Promise<string[]> {
  const [top, found] = [real(root), [] as string[]];
  for (const [repository, inside] of groupBy(paths, (path) => repositoryAround(dirname(join(top, path))))) {
    if (repository === undefined || !pathWithin(top, repository)) continue;
    const differing = new Set((await statusOf(repository)).differing.map((path) => join(repository, path)));
    found.push(...inside.filter((path) => differing.has(join(top, path))));
  }
  return found;
}
