// A run that was killed has no last snapshot. It gets one when its session is next opened.
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Session } from '../../sessions/session';
import type { Home } from '../../store/home';
import { attemptOf } from '../../tree/attempts';
import { without } from '../../tree/collections';
import type { FileChange } from '../../tree/entries';
import { stateBefore } from '../../tree/file-change';
import { historyOf } from '../../tree/file-history';
import { isSkipped } from '../../tree/snapshot';
import { escapeRegExp } from '../../tree/text';
import { nodesOf } from '../../tree/turns';
import { FolderActivity } from '../../workspace/snapshot/activity';
import { needsSnapshot } from '../../workspace/snapshot/calls';
import { NOTICE_MS, TICK_MS } from '../../workspace/snapshot/compare';
import { type Base, baseAt, findingsOf, madeByTurn } from '../../workspace/snapshot/findings';
import { type Observation, Recorder } from '../../workspace/snapshot/recorder';

const CUT_OFF =
  'This run was cut off, so its last changes were worked out afterwards, from the times of the files.';

/** The caller holds the session's lock, and no run of this process works in `root`. */
export async function settleKilledRun(home: Home, session: Session, root: string): Promise<void> {
  const [{ tree, id: key }, activity] = [session, new FolderActivity(home)];
  const worker = await activity.worker(key);
  const last = [...historyOf(tree).snapshotsById.values()].findLast(
    (it) => !it.imported && !attemptOf(tree.turn(it.targetId)),
  );
  const from = tree.node(last?.targetId ?? null);
  const base = from && baseAt(tree, from.id);
  if (!worker) return;
  if (!from || !base || last?.moment === 'end') return activity.removeWorker(key);

  const nodes = nodesOf(from.turn);
  const entries = await session.read(nodes);
  const seenResults = new Set(entries.slice(0, nodes.indexOf(from) + 1).map(({ body }) => body.callId));
  const calls = entries
    .flatMap(({ body }) => body.toolCalls ?? [])
    .filter((it) => !seenResults.has(it.id) && needsSnapshot(it));
  const commands = calls.map((call) => call.arguments).join('\n');
  // With no mark from its watchdog, as after a power cut, it is known to have lived only until its last entry.
  const died =
    (await stat(activity.deathMarkOf(key)).catch(() => undefined))?.mtimeMs ?? from.turn.last.head.time;

  const recorder = new Recorder(home, root);
  const seen = await recorder.take({
    base: base.snapshot,
    since: base.time,
    turnBegan: from.turn.first.head.time,
    turnEnded: died,
    commands,
    writings: () =>
      activity.writingsSince(
        recorder.root,
        Math.max(base.time - NOTICE_MS, from.turn.first.head.time),
        worker.since === undefined ? undefined : key,
      ),
    ownKey: key,
  });
  // The commands are JSON, in which a line may end just before a name.
  const isNamed = ({ path }: FileChange): boolean =>
    new RegExp(`(?<=^|\\W|\\\\[nt])${escapeRegExp(posix.basename(path))}(?!\\w)`).test(commands);
  const changes = await madeByTurn(recorder.blobs, seen.changes, (change) => {
    const time = seen.changedAt(change.path);
    const isEarlier = time >= base.time && time < (worker.since ?? 0) - NOTICE_MS;
    return worker.since !== undefined && !isEarlier && (time < died || isNamed(change));
  });
  const user = [...seen.user, ...without(seen.changes, changes)];
  const left = asLeft({ ...seen, changes, user }, base, died, /\bgit\b/.test(commands));
  const findings = findingsOf(left, base, () => 'turn');
  // The command names the file, but it has been written since.
  for (const change of findings.changes)
    if (change.after !== null && seen.changedAt(change.path) > died + TICK_MS) change.isShared = true;

  const targetId = from.turn.last.id;
  const doubt = worker.since === undefined ? undefined : CUT_OFF;
  await session.append({
    type: 'snapshot',
    parentId: targetId,
    targetId,
    moment: 'end',
    ...findings,
    commits: undefined,
    doubt,
  });
  await activity.removeWorker(key);
}

/** Leaves what the user and git have done since the run died to the next snapshot. */
function asLeft(
  seen: Observation,
  { snapshot: base, time: since }: Base,
  died: number,
  hasRunGit: boolean,
): Observation {
  const known = new Set([...seen.changes, ...seen.others].map(({ path }) => path));
  const changed = new Set(seen.user.map(({ path }) => path));
  // A file that seems older than the last snapshot has come with a folder that was moved.
  const isLater = (path: string, time = seen.changedAt(path)): boolean =>
    !known.has(path) && (time > died || (changed.has(path) && time < since));
  const later = seen.user.filter(({ path }) => isLater(path));
  const files = new Map(seen.snapshot.files);
  for (const change of later.toReversed()) files.set(change.path, stateBefore(change));
  for (const path of hasRunGit || !seen.git ? [] : [...files.keys(), ...base.files.keys()]) {
    const state = base.files.get(path);
    if (!isLater(path)) continue;
    if (state && !isSkipped(seen.snapshot, path)) files.set(path, state);
    else files.delete(path);
  }
  return {
    ...seen,
    snapshot: { ...seen.snapshot, files, repositories: (hasRunGit ? seen.snapshot : base).repositories },
    git: hasRunGit ? seen.git : undefined,
    user: without(seen.user, later),
    renames: seen.renames.filter(([, to]) => !isLater(to)),
  };
}
