// Reading a session's files: what changed, and what one held.
import { posix } from 'node:path';
import type { Session } from '../../sessions/session';
import { MemoryBlobs } from '../../store/blobs';
import { relativeTo } from '../../tree/calls';
import type { FileChange, FileState, HeadOf } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import {
  changeBetween,
  changesNothing,
  isExact,
  SHARED_FOLDER,
  UNKNOWN,
  unknownBecause,
} from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { type Difference, effectsOf, netChanges, snapshotsIn, unrecordedCommands } from '../../tree/files';
import { type FilesAt, filesAt, snapshotAtStage, snapshotOf } from '../../tree/files-at';
import { count, someOf } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import { divergence, type Node, nodesOf } from '../../tree/turns';
import { findRenames } from '../../workspace/merge/renames';
import { SKIPPED, SnapshotContents } from '../../workspace/snapshot/contents';

export interface Changes {
  differences: Difference[];
  /** What they may lack, or wrongly include. */
  doubts: string[];
}

const UNRECORDED = 'What commands changed here was not recorded.';
const NO_GIT = 'only git has it, and the session’s folder is not open and trusted here';

/** What reads a session's snapshots. `root` is its folder, where git may be run there. What git gives stays in memory. */
export const contentsFor = (
  session: Session,
  root: string | undefined,
  blobs = new MemoryBlobs(session.blobs),
): SnapshotContents | undefined => (root === undefined ? undefined : new SnapshotContents(root, blobs));

/** Those of the paths that are known of at all. */
export async function statesAt(
  contents: SnapshotContents | undefined,
  view: FilesAt,
  paths: string[],
): Promise<Map<string, FileState>> {
  const { snapshot, isWhole, known } = view;
  const states = new Map(known);
  if (!snapshot || !isWhole) return states;
  const rest = paths.filter((path) => !known.has(path));
  if (contents) return new Map([...states, ...(await contents.statesIn(snapshot, rest))]);
  const hasCommit = [...snapshot.repositories.values()].some(({ commit }) => commit);
  for (const path of rest)
    states.set(path, snapshot.files.get(path) ?? (hasCommit ? unknownBecause(NO_GIT) : { content: null }));
  return states;
}

/** In the turn that ends at `to`; or with `from`, how the files that turns changed between the two differ. */
export async function changesIn(
  session: Session,
  to: string | null,
  from?: string | null,
  contents?: SnapshotContents,
): Promise<Changes> {
  const { tree } = session;
  const end = tree.node(to);
  const { left, entered } =
    from === undefined
      ? { left: [], entered: end ? nodesOf(end.turn, end) : [] }
      : divergence(tree.node(from), end);
  const nodes = [...left, ...entered];
  const own = netChanges(tree, entered);
  const isOwn = from === undefined || (left.length === 0 && own.every(({ steps }) => steps.length === 0));
  const differences = isOwn ? own : await differencesBetween(session, contents, { from, to, left, entered });
  const blurred = [...(historyOf(tree).blurred.get(end?.id ?? '') ?? [])];
  const { known } = blurred.length > 0 ? filesAt(tree, to) : { known: new Map<string, FileState>() };
  const unsure = blurred.map((path) => ({
    ...changeBetween(path, { content: UNKNOWN }, known.get(path) ?? { content: UNKNOWN }),
    steps: [],
  }));

  const renames = await findRenames(contents?.blobs ?? session.blobs, differences);
  const isShared = nodes.some(({ id }) => historyOf(tree).derived.get(id)?.isShared);
  const doubts = [
    ...snapshotsIn(tree, nodes).flatMap(({ doubt }) => doubt ?? []),
    ...(isShared ? [SHARED_FOLDER] : []),
    ...describeOutside(tree, nodes),
  ];
  return {
    differences: [
      ...differences
        .filter(({ path }) => !blurred.includes(path))
        .map((it) => ({ ...it, from: renames.get(it.path) })),
      ...unsure,
    ],
    doubts: [
      ...new Set([...((await unseenWriters(session, nodes)).length > 0 ? [UNRECORDED] : []), ...doubts]),
    ],
  };
}

/** A rename as one difference, from what the file held under its old name. */
export function withRenamesJoined(differences: Difference[]): Difference[] {
  const [byPath, old] = [
    new Map(differences.map((it) => [it.path, it])),
    new Set(differences.map(({ from }) => from)),
  ];
  return differences.flatMap((it) => {
    const source = byPath.get(it.from ?? '');
    return old.has(it.path) ? [] : source ? { ...it, before: source.before, steps: [] } : it;
  });
}

async function differencesBetween(
  { tree }: Session,
  contents: SnapshotContents | undefined,
  { from, to, left, entered }: { from: string | null; to: string | null; left: Node[]; entered: Node[] },
): Promise<Difference[]> {
  const paths = [...new Set(effectsOf(tree, [...left, ...entered]).map(({ path }) => path))].sort();
  const [own, undone] = [entered, left].map(
    (nodes) => new Map(netChanges(tree, nodes).map((it) => [it.path, it])),
  );
  const [before, after] = await Promise.all(
    [from, to].map((id) => statesAt(contents, filesAt(tree, id, tree.node(to ?? from)), paths)),
  );
  return paths.flatMap((path) => {
    // Where a side is not at hand, the other side's turns found the file so.
    const sideOf = (states: typeof before, other: FileChange | undefined): FileState => {
      const state = states?.get(path) ?? unknownBecause(undefined);
      return state.cause === NO_GIT && other ? { content: other.before, mode: other.modes?.before } : state;
    };
    const whole = changeBetween(path, sideOf(before, own?.get(path)), sideOf(after, undone?.get(path)));
    const made = undone?.has(path) ? undefined : own?.get(path);
    if (isExact(whole)) return changesNothing(whole) ? [] : { ...whole, steps: [] };
    return made ?? { ...whole, steps: [] };
  });
}

/** The replies whose commands may have changed files unseen. */
async function unseenWriters(session: Session, nodes: Node[]): Promise<Node[]> {
  const replies = unrecordedCommands(session.tree, nodes);
  if (replies.length === 0) return [];
  const { mayWriteUnseen } = await import('../../formats/edits/edits');
  const writers: Node[] = [];
  let index = 0;
  for await (const entries of session.source.entries(replies)) {
    for (const { body } of entries) {
      const reply = replies[index++];
      if (reply && body.toolCalls?.some(mayWriteUnseen) !== false) writers.push(reply);
    }
  }
  return writers;
}

/** Why files cannot be brought across these entries in full, if so. */
export async function whyIncomplete(session: Session, nodes: Node[]): Promise<string | undefined> {
  const numbers = [...new Set((await unseenWriters(session, nodes)).map(({ turn }) => turn.number))];
  const outside = describeOutside(session.tree, nodes);
  if (numbers.length === 0) return outside[0];
  const where = numbers.length === 1 ? `turn ${numbers[0]}` : count(numbers.length, 'turn');
  return [
    `What commands changed in ${where} was not recorded, so those changes stay as they are.`,
    ...outside,
  ].join(' ');
}

function describeOutside(tree: SessionTree, nodes: Node[]): string[] {
  const paths = [...new Set(snapshotsIn(tree, nodes).flatMap(({ outside = [] }) => outside))];
  return paths.length > 0
    ? [`Changes outside the session’s folder are not recorded, and there were some in ${someOf(paths)}.`]
    : [];
}

/** What the user, git or others changed, as a snapshot has it. */
export async function changesOfMark(
  { tree, blobs }: Session,
  { snapshotId, by }: NonNullable<HeadOf<'bisect'>['mark']>,
  contents: SnapshotContents | undefined,
): Promise<Changes> {
  const history = historyOf(tree);
  const entry = history.snapshotsById.get(snapshotId);
  const fromGit = async (): Promise<FileChange[]> => {
    const from = snapshotOf(history, history.snapshotsById.get(entry?.baseId ?? ''));
    const to = entry && snapshotAtStage(history, entry, 'git');
    if (!contents || !from || !to) throw new CoppiceError(`That change cannot be shown: ${NO_GIT}.`);
    return contents.changesBetween(from, to).catch(() => {
      throw new CoppiceError('That change cannot be shown: git no longer has its commits.');
    });
  };
  const changes = by === 'git' ? await fromGit() : (entry?.[by] ?? []);
  const renames = await findRenames(contents?.blobs ?? blobs, changes);
  return { differences: changes.map((it) => ({ ...it, from: renames.get(it.path), steps: [] })), doubts: [] };
}

/** The blob of a file as it was at an entry. One that git gave is in the blobs of `contents`. */
export async function contentAt(
  { tree, header }: Session,
  contents: SnapshotContents | undefined,
  typed: string,
  { at, where }: { at: string | null; where: string },
): Promise<string> {
  const view = filesAt(tree, at);
  const isListed = view.known.has(typed) || view.snapshot?.files.has(typed);
  const path = isListed ? typed : posix.normalize(relativeTo(header.workspace, typed).replaceAll('\\', '/'));
  if (view.unseen.has(path)) view.known.set(path, unknownBecause(SKIPPED));
  const state = /^(\.\.)?\//.test(path) ? undefined : (await statesAt(contents, view, [path])).get(path);
  if (!state) throw new CoppiceError(`This session has no copy of ${path} at ${where}.`);
  if (state.content === null) throw new CoppiceError(`${path} did not exist at ${where}.`);
  if (state.content !== UNKNOWN) return state.content;
  throw new CoppiceError(
    `${path} is not known at ${where}${state.cause ? `: ${state.cause.replace(/\.$/, '')}` : ''}.`,
  );
}
