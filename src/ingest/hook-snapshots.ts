// One record of the hook's as entries. Only now is it known which calls ran, and so whose each change is.
import { join, posix } from 'node:path';
import { editedBy } from '../formats/common/tool-calls';
import { mayWriteUnseen } from '../formats/edits/edits';
import type { Session } from '../sessions/session';
import type { Home } from '../store/home';
import { type ConversationEntry, type Entry, entryHead, type FileChange } from '../tree/entries';
import { SHARED_FOLDER } from '../tree/file-change';
import { historyOf } from '../tree/file-history';
import { emptySnapshot, listingOf, type Snapshot, snapshotFrom } from '../tree/snapshot';
import type { Node } from '../tree/turns';
import type { Step, TurnRecord } from '../workspace/hook/records';
import { readRecord } from '../workspace/hook/upgrade';
import { pathWithin, real } from '../workspace/paths';
import { needsSnapshot } from '../workspace/snapshot/calls';
import { SnapshotContents } from '../workspace/snapshot/contents';
import { type Base, baseAt, findingsOf } from '../workspace/snapshot/findings';
import { importedEntryId } from './import/ids';

/** More files than this that differ from the turn before were changed by git. */
const MOST_LISTED = 500;

export class HookSnapshots {
  /** The last snapshot of the record that was read last, which the next one mostly goes on from. */
  private last: { key: string; snapshot: Snapshot | undefined } | undefined;

  constructor(
    private readonly home: Home,
    private readonly session: Session,
  ) {}

  /** `nodesUntil` gives the entries of its run. A step that the transcript has not reached yet is left for later. */
  async entriesFor(key: string, nodesUntil: (time: number) => Node[]): Promise<Entry[]> {
    const { tree, header } = this.session;
    const record = await readRecord(this.home, key);
    const folder = record && (header.workspace ? real(header.workspace) : record.root);
    if (
      !record ||
      !folder ||
      (pathWithin(folder, record.root) ?? pathWithin(record.root, folder)) === undefined
    )
      return [];
    const nodes = nodesUntil(record.steps.at(-1)?.time ?? 0);
    const said = await this.session.read(nodes);
    const places = placesOf(record.steps, said);
    const before = await this.snapshotBefore(record);
    // A listing is of the folder that it was taken in.
    let snapshot = folder === record.root ? before : undefined;
    let base: Omit<Base, 'time'> | undefined = baseAt(tree, nodes[0]?.parent?.id ?? null);

    const entries: Entry[] = [];
    for (const [index, place] of places.entries()) {
      const [step, target] = [record.steps[index], nodes[place]];
      if (!step || !target) break;
      snapshot = step.listing && snapshot && snapshotFrom([step.listing], snapshot);
      const id = importedEntryId('snapshot', key, String(index));
      const isJoined =
        tree.has(id) || (!step.listing && historyOf(tree).seenBy.has((nodes[place || 1] ?? target).id));
      if (!isJoined) {
        const calls = said.slice((places[index - 1] ?? place) + 1, place + 1);
        const seen =
          index === 0 && snapshot ? await this.sinceBase(step, record, { base, before, snapshot }) : step;
        const findings = findingsOf(
          { ...inFolder(seen, record.root, folder), snapshot },
          base,
          ownerAmong(calls, said, step),
        );
        const writerIds = calls.filter((it) => isWriter(it, said)).map((it) => it.id);
        const entry = entryHead.safeParse({
          type: 'snapshot',
          ...{
            id,
            parentId: target.id,
            time: step.time || target.head.time,
            imported: true,
            targetId: target.id,
          },
          moment: step.moment,
          ...findings,
          commits: index === 0 ? undefined : findings.commits,
          writerIds: writerIds.some((it) => it !== target.id) ? writerIds : undefined,
          doubt: step.hadCompany && findings.changes.length > 0 ? SHARED_FOLDER : undefined,
        }).data;
        if (!entry) break;
        entries.push(entry);
      }
      base = { id, snapshot: snapshot ?? emptySnapshot() };
    }
    this.last = {
      key,
      snapshot:
        before &&
        snapshotFrom(
          record.steps.map(({ listing = {} }) => listing),
          before,
        ),
    };
    return entries;
  }

  /** What a record's first listing differs from. Undefined where an earlier record has expired. */
  private async snapshotBefore(record: TurnRecord): Promise<Snapshot | undefined> {
    const earlier: Step[][] = [];
    let { previous } = record;
    while (previous !== undefined && previous !== this.last?.key) {
      const found = await readRecord(this.home, previous);
      if (!found) return undefined;
      earlier.unshift(found.steps);
      ({ previous } = found);
    }
    const first = previous === undefined ? emptySnapshot() : this.last?.snapshot;
    return (
      first &&
      snapshotFrom(
        earlier.flat().map(({ listing = {} }) => listing),
        first,
      )
    );
  }

  /** The hook compares with the last that it saw. After a hand-back or a rewind, the path's last is another. */
  private async sinceBase(
    step: Step,
    { root }: TurnRecord,
    {
      base,
      before,
      snapshot,
    }: { base: Omit<Base, 'time'> | undefined; before: Snapshot | undefined; snapshot: Snapshot },
  ): Promise<Step> {
    const blank = { ...step, changes: [], user: [], others: [], git: undefined };
    if (!base) return { ...step, git: undefined };
    if (before && !Object.values(listingOf(before, base.snapshot)).some(Boolean)) return step;
    const contents = new SnapshotContents(root, this.session.blobs);
    const paths = await contents.pathsBetween(base.snapshot, snapshot).catch(() => new Set<string>());
    if (paths.size > MOST_LISTED)
      return { ...blank, git: { summary: 'Moved to another commit', files: paths.size } };
    return { ...blank, others: await contents.changesBetween(base.snapshot, snapshot, paths) };
  }
}

/** For each step, the index of the entry that it was taken after, as far as the transcript has been read. */
function placesOf(steps: Step[], said: ConversationEntry[]): number[] {
  const results = steps.map(({ callId }) =>
    callId ? said.findIndex(({ body }) => body.callId === callId) : -1,
  );
  const last = said.findLastIndex(({ type }) => type !== 'note');
  const closing = said[last];
  const isClosed = closing?.type === 'reply' && !closing.tools;
  const places: number[] = [];
  for (const [index, { moment, time, isCutShort }] of steps.entries()) {
    const isLast = index === steps.length - 1;
    const next = results.slice(index).find((it) => it >= 0);
    // A call that has no entry, as a subagent's has none, counts with the next that has.
    const hasEnded = steps.at(-1)?.moment === 'end' && (isClosed || steps.at(-1)?.isCutShort);
    const isRead = hasEnded && (next !== undefined || moment === 'end' || time <= (closing?.time ?? 0));
    let place = moment === 'start' ? 0 : (next ?? (isRead ? last : undefined));
    if (moment === 'end' && !isLast && next !== undefined)
      place = said.slice(0, next).findLastIndex((it) => it.time <= time);
    if (place === undefined || (isCutShort && last === 0 && !isLast)) break;
    places.push(Math.max(place, places.at(-1) ?? 0));
  }
  return places;
}

function isWriter({ body: { callId } }: ConversationEntry, said: ConversationEntry[]): boolean {
  const calls = callId === undefined ? [] : said.flatMap(({ body }) => body.toolCalls ?? []);
  return calls.some((call) => call.id === callId && mayWriteUnseen(call));
}

/** `since` are the entries since the last snapshot. Unless a command is among them, only what an edit tool names is the turn's. */
function ownerAmong(
  since: ConversationEntry[],
  said: ConversationEntry[],
  { moment, callId }: Step,
): (change: FileChange) => 'turn' | 'user' {
  const ids = new Set([callId, ...since.map(({ body }) => body.callId)]);
  const answered = new Set(said.map(({ body }) => body.callId));
  const cutOff = since
    .flatMap(({ body }) => body.toolCalls ?? [])
    .filter(({ id }) => moment === 'end' && !answered.has(id));
  const all = said.flatMap(({ body }) => body.toolCalls ?? []);
  const calls = [...all.filter(({ id }) => ids.has(id)), ...cutOff].filter(needsSnapshot);
  const isUnlisted = callId !== undefined && !all.some(({ id }) => id === callId);
  if (isUnlisted || calls.some((call) => mayWriteUnseen(call) || !editedBy([call]))) return () => 'turn';
  const names = new Set(editedBy(calls)?.map((path) => path.replace(/.*[\\/]/, '')));
  return ({ path }) => (names.has(posix.basename(path)) ? 'turn' : 'user');
}

/** With paths from the session's folder, where the hook recorded one above or below it. */
function inFolder(step: Step, root: string, folder: string): Step {
  if (root === folder) return step;
  const moved = (changes: FileChange[]): FileChange[] =>
    changes.flatMap((change) => {
      const path = pathWithin(folder, join(root, change.path));
      return path ? [{ ...change, path, folders: undefined }] : [];
    });
  return {
    ...step,
    changes: moved(step.changes),
    user: moved(step.user),
    others: moved(step.others),
    git: undefined,
    renames: [],
  };
}
