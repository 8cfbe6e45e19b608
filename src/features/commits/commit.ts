// A commit of exactly some turns' changes, out of a folder that has others too.
import type { SessionContext } from '../../engine/command';
import { learnFiles } from '../../engine/files/learn';
import { followRenames } from '../../engine/files/plan/follow-renames';
import { FolderNow } from '../../engine/files/plan/rows';
import { requireOwnFolder } from '../../engine/host';
import { requireIdle } from '../../engine/move';
import { MemoryBlobs } from '../../store/blobs';
import type { FileChange, FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { ABSENT, changeBetween, compacted } from '../../tree/file-change';
import { findTurn } from '../../tree/find-turn';
import { FolderTimeline } from '../../tree/folder-timeline';
import { pathTo, type Turn } from '../../tree/turns';
import { requireNoMerge } from '../../workspace/git/commit';
import { repositoryAround } from '../../workspace/git/layout';
import { statusOf } from '../../workspace/git/status';
import { real } from '../../workspace/paths';
import { Contents } from '../../workspace/snapshot/contents';
import { isAsCommitted, notCommitted, refuseMarkers, withOnly } from './committed-file';

export interface PlannedCommit {
  root: string;
  /** What each file is to hold in the commit. */
  files: Map<string, FileState>;
  /** From the last commit to that. */
  changes: FileChange[];
  turns: Turn[];
  /** Files in which the user has replaced some turn's lines, so that those are left out. */
  rewritten: string[];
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
  await learnFiles(engine, session);
  const { tree } = session;
  const wanted = named?.map((name) => findTurn(tree, at, name).turn) ?? pathTo(tree.turn(at));
  const [turns, blobs] = [new Set(wanted), new MemoryBlobs(session.blobs)];
  const [timeline, folder, contents] = [
    new FolderTimeline(tree),
    new FolderNow(root, blobs),
    new Contents(root, blobs),
  ];
  await folder.read(timeline.files.keys());
  await followRenames(engine.store.home, timeline, folder, contents);

  const { commit, differing } = await statusOf(root);
  const isOpen = new Set(differing);
  const files = [...timeline.files.values()].filter(({ path }) => isOpen.has(path));
  const committed = await contents.committed(
    '',
    commit,
    files.flatMap((it) => [it.path, it.pathAt(0)]),
  );
  const plan: PlannedCommit = { root, files: new Map(), changes: [], turns: [], rewritten: [], blobs };
  const obstacles: string[] = [];
  for (const file of files) {
    const steps = file.steps.flatMap(({ id, change }) => {
      const turn = tree.turn(id);
      return turn && turns.has(turn) ? { turn, change } : [];
    });
    // The user's own rename stays out of the commit, unless it is in one already.
    const path = [file.path, file.pathAt(0)].find((it) => committed.get(it)?.content) ?? file.path;
    const now = { root, blobs, head: committed.get(path) ?? ABSENT, disk: folder.stateOf(file.path) };
    const open = await notCommitted(now, steps);
    const made = await withOnly(now, compacted(open.map(({ change }) => change)), named !== undefined);
    if (typeof made === 'string') obstacles.push(`${path}: ${made}`);
    else {
      if (made.isRewritten) plan.rewritten.push(file.path);
      if (isAsCommitted(made.state, now.head)) continue;
      await refuseMarkers(now, path, made.state);
      plan.files.set(path, made.state);
      plan.changes.push(changeBetween(path, now.head, made.state));
      plan.turns.push(...open.map(({ turn }) => turn));
    }
  }
  if (obstacles.length > 0)
    throw new CoppiceError(
      `Nothing was committed, as those turns cannot be parted from other changes. ${obstacles.join('. ')}.`,
    );
  if (plan.files.size === 0)
    throw new CoppiceError(
      `There is nothing to commit: the changes of ${named ? 'those turns' : 'this branch'} are committed already, or are gone.`,
    );
  return { ...plan, turns: [...new Set(plan.turns)].sort((a, b) => a.first.seq - b.first.seq) };
}
