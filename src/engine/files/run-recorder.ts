// Snapshots for a run: before the agent starts, around each call that may write, and at the end.
import pLimit from 'p-limit';
import type { AgentEvent } from '../../agents/agent';
import type { ApprovalAnswer } from '../../agents/shown';
import type { Session } from '../../sessions/session';
import type { Home } from '../../store/home';
import { ownSlot } from '../../store/pace';
import type { FileChange, ToolCall } from '../../tree/entries';
import { causeOf } from '../../tree/errors';
import { SHARED_FOLDER, UNKNOWN } from '../../tree/file-change';
import type { SnapshotEntry } from '../../tree/file-history';
import { type Node, nodesOf } from '../../tree/turns';
import { withDeletedTips } from '../../workspace/git/moves';
import { FolderActivity } from '../../workspace/snapshot/activity';
import { isOwn, needsSnapshot } from '../../workspace/snapshot/calls';
import { NOTICE_MS, TICK_MS } from '../../workspace/snapshot/compare';
import { type Base, baseAt, type Findings, findingsOf, madeByTurn } from '../../workspace/snapshot/findings';
import { changedOutside } from '../../workspace/snapshot/outside';
import { type Observation, Recorder } from '../../workspace/snapshot/recorder';
import { ifKilled } from '../../workspace/watchdog';

export interface RecordedRun {
  readonly session: Session;
  readonly at: string | null;
  readonly isInCopy: boolean;
}

/** Nothing here rejects: once a snapshot has failed, the rest of the run is not recorded, and `end` says so. */
export class RunRecorder {
  private readonly activity: FolderActivity;
  private readonly inTurn = pLimit(1);
  private readonly began = Date.now();
  private recorder!: Recorder;
  private base: Base | undefined;
  private lastTargetId: string | undefined;
  /** Calls that may write and have no result yet; those whose results no snapshot has followed; and when the first began. */
  private readonly open = new Map<string, ToolCall>();
  private answered: { call: ToolCall; resultId: string }[] = [];
  private busySince: number | undefined;
  private firstBusy: number | undefined;
  private readonly heardIds = new Set<string>();
  private failure: string | undefined;
  private refusal: string | undefined;
  private callOffWatchdog = (): void => undefined;

  constructor(
    private readonly home: Home,
    private readonly run: RecordedRun,
  ) {
    this.activity = new FolderActivity(home);
  }

  /** `stale` are files that other turns and restores have changed since the path last saw them. */
  start(folder: string, stale: string[] | 'all' = []): Promise<void> {
    return this.guarded(async () => {
      this.recorder = new Recorder(this.home, folder);
      this.base = baseAt(this.run.session.tree, this.run.at);
      const [seen] = await Promise.all([this.look({ isInTurn: false }), this.run.isInCopy || this.enrol()]);
      // What git can no longer give says nothing of what the user did.
      const changes = seen.changes.filter(({ before }) => before !== UNKNOWN);
      const ownerOf = ({ path }: FileChange): 'user' | 'others' =>
        stale === 'all' || stale.includes(path) ? 'others' : 'user';
      await this.journal('start', seen, {
        ...findingsOf({ ...seen, changes }, this.base, ownerOf),
        commits: undefined,
      });
    });
  }

  /** Lets other processes know of the run, and of its death. */
  private async enrol(): Promise<void> {
    await this.activity.removeWorker(this.key);
    await this.noteBusy(undefined);
    await ownSlot();
    this.callOffWatchdog = ifKilled(': > "$1"', this.activity.deathMarkOf(this.key));
  }

  /** Call it once the event is in the journal, and before the agent goes on. */
  hear(event: AgentEvent): Promise<void> {
    const { at } = this.run;
    const calls = (event.type === 'reply' && event.toolCalls?.filter(needsSnapshot)) || [];
    for (const { id } of calls) this.heardIds.add(id);
    if (calls.length === 0 && event.type !== 'result' && event.type !== 'editing') return Promise.resolve();
    return this.guarded(async () => {
      if (event.type === 'editing') return this.announce(event.changes);
      for (const call of calls) this.open.set(call.id, call);
      // Coppice's own commands begin when they are allowed.
      if (!calls.every(isOwn)) await this.noteBusy(this.busySince ?? Date.now());
      const call = event.type === 'result' ? this.open.get(event.callId) : undefined;
      if (event.type !== 'result' || !call || at === null) return;
      this.open.delete(call.id);
      if (this.busySince === undefined) return;
      this.answered.push({
        call: { ...call, arguments: withDeletedTips(call.arguments, event.text) },
        resultId: at,
      });
      await this.step(at, event.otherCallBegan);
    });
  }

  /** While a call waits to be allowed, the folder is the user's. */
  async around(asking: () => Promise<ApprovalAnswer>): Promise<ApprovalAnswer> {
    const isAlone = (): boolean =>
      this.open.size > 0 &&
      this.answered.length === 0 &&
      (this.open.size === 1 || [...this.open.values()].every(isOwn));
    await this.guarded(async () => void (isAlone() && (await this.noteBusy(undefined))));
    const verdict = await asking();
    await this.guarded(async () => {
      if (!verdict.isAllowed || this.open.size === 0) return;
      if (isAlone() && this.busySince === undefined) {
        const seen = await this.look({ isInTurn: false, keepsSkipped: true });
        const findings = findingsOf(seen, this.base, () => 'user');
        if (Object.values(findings.listing ?? {}).some(Boolean))
          await this.journal('start', seen, { ...findings, commits: undefined });
        else this.base &&= { ...this.base, time: seen.time };
      }
      await this.noteBusy(this.busySince ?? Date.now());
    });
    return verdict;
  }

  /** Resolves with what the user should know. */
  async end(): Promise<{ text: string; topic?: string } | undefined> {
    await this.guarded(async () => {
      await this.openUnheardCalls();
      await this.close('end', await this.look({ isInTurn: true }), this.run.at);
    });
    const { failure, refusal, lastTargetId: targetId, base } = this;
    // So that it does not pass for a run that was killed.
    if (failure && targetId) {
      const entry = {
        type: 'snapshot',
        parentId: targetId,
        targetId,
        moment: 'end',
        baseId: base?.id,
      } as const;
      await this.run.session.append({ ...entry, listing: {}, changes: [] }).catch(() => undefined);
    }
    this.callOffWatchdog();
    if (!this.run.isInCopy) await this.activity.removeWorker(this.key).catch(() => undefined);
    if (failure)
      return this.heardIds.size > 0
        ? { text: `What this turn changed in the folder was not recorded: ${failure}.` }
        : undefined;
    if (refusal === undefined) return undefined;
    return {
      topic: 'git',
      text: `Git could not be asked about this folder (${refusal}), so Coppice copied every file that is not ignored.`,
    };
  }

  private get key(): string {
    return this.run.session.id;
  }

  private guarded(work: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      if (this.failure === undefined) await work().catch((error: unknown) => (this.failure = causeOf(error)));
    });
  }

  /** A program that is stopped may not have told of its last call, which its own records then have. */
  private async openUnheardCalls(): Promise<void> {
    const { session, at } = this.run;
    const turn = session.tree.turn(at);
    const isRecent = ({ head }: Node): boolean =>
      head.type === 'reply' && head.time >= (this.base?.time ?? 0);
    for (const { time, body } of await session.read(turn ? nodesOf(turn).filter(isRecent) : [])) {
      for (const call of body.toolCalls?.filter((it) => needsSnapshot(it) && !this.heardIds.has(it.id)) ??
        []) {
        this.open.set(call.id, call);
        this.busySince = Math.min(this.busySince ?? time, time);
      }
    }
  }

  /** An agent that does not wait may be into its next call. The snapshot is then of no step, and the next has both. */
  private async step(targetId: string, otherCallBegan: (() => number) | undefined): Promise<void> {
    const seen = await this.look({ isInTurn: true });
    const began = otherCallBegan?.() ?? Infinity;
    if (seen.changes.some(({ path }) => seen.changedAt(path) >= began - TICK_MS)) return;
    await this.close('step', seen, targetId);
    await this.noteBusy([...this.open.values()].every(isOwn) ? undefined : seen.time);
  }

  private async close(moment: 'step' | 'end', seen: Observation, targetId: string | null): Promise<void> {
    const { busySince, firstBusy, base, answered, activity } = this;
    const isEarlier = (time: number): boolean =>
      time >= (base?.time ?? 0) && time < (busySince ?? 0) - NOTICE_MS;
    const seemsOwn = ({ path }: FileChange): boolean =>
      busySince !== undefined && !isEarlier(seen.changedAt(path));
    const own = new Set(await madeByTurn(this.recorder.blobs, seen.changes, seemsOwn));
    const findings = findingsOf(seen, base, (change) => (own.has(change) ? 'turn' : 'user'));
    const hadCompany =
      findings.changes.length > 0 &&
      (await activity.hadCompany(this.key, this.recorder.root, base?.time ?? 0));
    const writerIds = [
      ...answered.map(({ resultId }) => resultId),
      ...(moment === 'end' && this.open.size > 0 && targetId ? [targetId] : []),
    ];
    await this.announce(findings.changes);
    await this.journal(
      moment,
      seen,
      {
        ...findings,
        writerIds: writerIds.some((id) => id !== targetId) ? writerIds : undefined,
        commits: busySince === undefined ? undefined : findings.commits,
        doubt: hadCompany ? SHARED_FOLDER : undefined,
        outside:
          moment === 'end' && firstBusy
            ? await changedOutside(this.recorder.root, firstBusy - TICK_MS)
            : undefined,
      },
      targetId,
    );
    this.answered = [];
  }

  private async look({
    isInTurn,
    keepsSkipped = isInTurn,
  }: {
    isInTurn: boolean;
    keepsSkipped?: boolean;
  }): Promise<Observation> {
    const { base, recorder, activity } = this;
    const calls = [...this.answered.map(({ call }) => call), ...this.open.values()];
    const seen = await recorder.take(
      base && {
        base: base.snapshot,
        since: base.time,
        turnBegan: keepsSkipped ? this.began : undefined,
        commands: isInTurn ? calls.map((call) => call.arguments).join('\n') : undefined,
        // What a command did may build on the run's own edits, so those stay part of it.
        writings: () =>
          activity.writingsSince(
            recorder.root,
            base.time,
            this.busySince === undefined ? undefined : this.key,
          ),
        ownKey: keepsSkipped ? this.key : undefined,
      },
    );
    this.refusal ??= seen.refusal;
    return seen;
  }

  private async journal(
    moment: SnapshotEntry['moment'],
    seen: Observation,
    findings: Findings,
    targetId = this.run.at,
  ): Promise<void> {
    if (targetId === null) return;
    const id = await this.run.session.append({
      type: 'snapshot',
      parentId: targetId,
      targetId,
      moment,
      ...findings,
    });
    this.base = { id, snapshot: seen.snapshot, time: seen.time };
    this.lastTargetId = targetId;
  }

  private announce(changes: FileChange[]): Promise<void> {
    return this.activity.noteWriting(this.key, this.recorder.root, changes);
  }

  private async noteBusy(since: number | undefined): Promise<void> {
    this.busySince = since;
    this.firstBusy ??= since;
    if (!this.run.isInCopy)
      await this.activity.noteWorker(this.key, { path: this.recorder.root, pid: process.pid, since });
  }
}
