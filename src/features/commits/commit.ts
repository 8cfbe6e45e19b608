// A commit of exactly some turns' changes, out of a folder that has others too.
import type { SessionContext } from '../../engine/command';
import { learnFiles } from '../../engine/files/learn';
import { requireOwnFolder } from '../../engine/host';
import { requireIdle } from '../../engine/move';
import { type Blobs, MemoryBlobs } from '../../store/blobs';
import { groupBy } from '../../tree/collections';
import type { FileChange, FileState } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import {
  ABSENT,
  changeBetween,
  compacted,
  composed,
  isExact,
  isSameState,
  stateAfter,
  stateBefore,
  stretchesOf,
  UNKNOWN,
} from '../../tree/file-change';
import { effectsOf } from '../../tree/files';
import { findTurn } from '../../tree/find-turn';
import { nodesOf, pathTo, type Turn } from '../../tree/turns';
import { DiskReader } from '../../workspace/disk-reader';
import { repositoryAround } from '../../workspace/git/layout';
import { git } from '../../workspace/git/run';
import { statusOf } from '../../workspace/git/status';
import { hasChange, isClean, mergeFile, textOf } from '../../workspace/merge/file';
import { real } from '../../workspace/paths';
import { Contents } from '../../workspace/snapshot/contents';

export interface PlannedCommit {
  root: string;
  /** What each file is to hold in the commit. */
  files: Map<string, FileState>;
  /** From the last commit to that. */
  changes: FileChange[];
  turns: Turn[];
  blobs: MemoryBlobs;
}

interface Step {
  turn: Turn;
  change: FileChange;
}

/** With no turns `named`, they are all on the path whose changes are still on disk and in no commit. */
export async function planCommit(
  { engine, session, at }: SessionContext,
  named: string[] | undefined,
): Promise<PlannedCommit> {
  const root = requireOwnFolder(engine.host, session);
  if (!repositoryAround(real(root))) throw new CoppiceError(`${root} is in no git repository.`);
  await requireIdle(session);
  await learnFiles(engine, session);
  const { tree } = session;
  const wanted = named ? new Set(named.map((name) => findTurn(tree, at, name).turn)) : pathTo(tree.turn(at));
  const steps = [...wanted]
    .sort((a, b) => a.first.seq - b.first.seq)
    .flatMap((turn) => effectsOf(tree, nodesOf(turn)).map((change) => ({ turn, change })));

  const { commit, differing } = await statusOf(root);
  const [isOpen, blobs, disk] = [new Set(differing), new MemoryBlobs(session.blobs), new DiskReader(root)];
  const byPath = groupBy(
    steps.filter(({ change }) => isOpen.has(change.path)),
    ({ change }) => change.path,
  );
  const committed = await new Contents(root, blobs).committed('', commit, [...byPath.keys()]);
  const plan: PlannedCommit = { root, files: new Map(), changes: [], turns: [], blobs };
  const obstacles: string[] = [];
  for (const [path, all] of byPath) {
    const file = { root, blobs, head: committed.get(path) ?? ABSENT, disk: await disk.read(path, blobs) };
    const open = await notCommitted(file, all);
    const state = await withOnly(file, compacted(open.map(({ change }) => change)), named !== undefined);
    if (typeof state === 'string') obstacles.push(`${path}: ${state}`);
    else if (!isSameState(state, file.head)) {
      plan.files.set(path, state);
      plan.changes.push(changeBetween(path, file.head, state));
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

interface FileNow {
  root: string;
  blobs: Blobs;
  head: FileState;
  disk: FileState;
}

async function notCommitted({ root, blobs, head }: FileNow, all: Step[]): Promise<Step[]> {
  const since = all.slice(all.findLastIndex(({ change }) => change.after === head.content) + 1);
  const open: Step[] = [];
  for (const stretch of stretchesOf(since, ({ change }) => change)) {
    const [first, ...rest] = stretch;
    const change = composed([first.change, ...rest.map((it) => it.change)]);
    if (isExact(change) && (await hasChange(blobs, head, change))) continue;
    const fits =
      isExact(change) && isClean(await mergeFile(blobs, stateBefore(change), head, stateAfter(change)));
    // What does not fit a commit that was made after it, that commit has taken in and changed.
    const committedAt = fits
      ? 0
      : Number(await git(root, ['log', '-1', '--format=%ct', '--', change.path]).catch(() => 0));
    if ((rest.at(-1) ?? first).turn.last.head.time > committedAt * 1000) open.push(...stretch);
  }
  return open;
}

/** The committed file with these changes made in it, or why there is no such thing. */
async function withOnly(
  { blobs, head, disk }: FileNow,
  changes: FileChange[],
  isNamed: boolean,
): Promise<FileState | string> {
  const unknown = [head, disk, ...changes.flatMap((it) => [stateBefore(it), stateAfter(it)])].find(
    (it) => it.content === UNKNOWN,
  );
  if (unknown && changes.length > 0)
    return `its content is not known${unknown.cause ? ` (${unknown.cause})` : ''}`;
  const merged = async (
    from: FileState,
    onto: FileState | undefined,
    to: FileState,
  ): Promise<FileState | undefined> => {
    const result = onto && (await mergeFile(blobs, from, onto, to));
    return result && isClean(result) ? result.mine : undefined;
  };

  // Starting from the disk leaves out any hunk that the user has taken back since.
  let without: FileState | undefined = disk;
  for (const change of changes.toReversed())
    without = await merged(stateAfter(change), without, stateBefore(change));
  let state = without && (await merged(without, head, disk));
  if (state) return state;

  state = head;
  for (const change of changes)
    if (isNamed || (await isMostlyIn(blobs, change, disk)))
      state = await merged(stateBefore(change), state, stateAfter(change));
  return state ?? 'their lines build on an edit or a turn that is not committed';
}

async function isMostlyIn(blobs: Blobs, change: FileChange, disk: FileState): Promise<boolean> {
  const linesIn = async (state: FileState): Promise<Set<string>> =>
    new Set((await textOf(blobs, state))?.split('\n'));
  const [before, after, now] = [
    await linesIn(stateBefore(change)),
    await linesIn(stateAfter(change)),
    await linesIn(disk),
  ];
  const added = [...after].filter((line) => line.trim() && !before.has(line));
  return added.length > 0 && added.filter((line) => now.has(line)).length * 2 >= added.length;
}
