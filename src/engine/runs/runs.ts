import type { Agent, AgentEvent, Folder, Goal } from '../../agents/agent';
import { readableError, TooLongError } from '../../agents/errors';
import type { AgentOptions, ApprovalAnswer } from '../../agents/shown';
import { ChangeEmitter } from '../../sessions/change-emitter';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { CUT_OFF } from '../../store/states';
import { causeOf, CoppiceError } from '../../tree/errors';
import { canContinue } from '../../tree/moves';
import { learnProject } from '../../workspace/projects';
import type { RunRecorder } from '../files/run-recorder';
import { pathOf } from '../model-context/path';
import type { Approval, Approvals } from './approvals';
import type { PromptQueues } from './queues';
import { type Mishap, Run } from './run';
import type { RunSessionLink } from './session-link';
import { StateNotes } from './state-notes';

/** What a surface hears of a run while it goes on. */
export type RunUpdate = AgentEvent | { type: 'approval'; approval: Approval };

export interface Assignment {
  agent: Agent;
  goal: Goal;
  folder: Folder | undefined;
  isInCopy?: boolean;
  /** Writes the entries that come before the agent's. If that fails, the agent is never called. */
  open?(run: Run): Promise<void>;
  /** Files that other turns and restores have changed since the path last saw them. */
  stale?: string[];
  /** Makes a copy ready, and gives the recorder its first look at it. Its failure is the run's. */
  prepare?(run: Run, recorder: RunRecorder): Promise<void>;
  /** Writes the entries that come after the agent's, however its work ended. */
  close?(run: Run, end: RunEnd): Promise<void>;
  onUpdate?: (update: RunUpdate) => void;
}

export interface RunEnd {
  status: 'done' | 'stopped' | 'failed';
  error?: unknown;
  notices: string[];
}

/** By session and program: what the user has chosen. Never in a journal, which anyone may write. */
export interface SessionOptions {
  get(sessionId: string, program: string): AgentOptions;
  change(sessionId: string, program: string, change: AgentOptions): void;
}

/** The runs of this process, in all sessions. */
export class Runs {
  readonly all = new Set<Run>();
  /** Fires when a run begins or ends. */
  readonly changes = new ChangeEmitter();
  readonly states: StateNotes;
  /** By session: how its runs have ended so far, while others of them go on. */
  private readonly outcomes = new Map<string, Pick<RunEnd, 'status' | 'error'> & { isMain: boolean }>();
  private isClosing = false;

  constructor(
    private readonly store: SessionStore,
    readonly approvals: Approvals,
    readonly queues: PromptQueues,
    /** Starts a run that goes on from one which has ended, if it can. */
    private readonly wake: (after: Run, agent: Agent) => Promise<boolean>,
    private readonly host: { options?: SessionOptions; printsReplies?: boolean },
  ) {
    this.states = new StateNotes(store.home);
  }

  in(session: Session | undefined): Run[] {
    return [...this.all].filter((run) => run.session === session);
  }

  /** The session stays open and locked until the run has ended, whoever else closes it. */
  async begin(session: Session, at: string | null, isInCopy = false): Promise<Run> {
    await this.store.open(session.id);
    const onEnd = async (): Promise<void> => {
      this.all.delete(run);
      await this.noteState(session);
      this.changes.fire();
      return this.store.close(session);
    };
    const run = new Run(session, at, onEnd, isInCopy);
    this.all.add(run);
    void this.noteState(session);
    this.changes.fire();
    return run;
  }

  /** Puts an agent to work in a run of its own. `ending` never rejects. */
  async start(
    session: Session,
    at: string | null,
    assignment: Assignment,
  ): Promise<{ run: Run; ending: Promise<RunEnd> }> {
    const run = await this.begin(session, at, assignment.isInCopy);
    run.agentId = assignment.agent.id;
    run.agentName = assignment.agent.name;
    run.program = assignment.agent.program;
    try {
      await assignment.open?.(run);
    } catch (error) {
      await run.end();
      throw error;
    }
    this.changes.fire();
    const finish = async (): Promise<RunEnd> => {
      const end = await close(run, assignment, await asRecorded(run, await this.carryOut(run, assignment)));
      if (!run.isInCopy && (end.status !== 'done' || canContinue(session.tree, run.at)))
        this.queues.pause(session);
      this.noteOutcome(run, end);
      return end;
    };
    const ending = finish().finally(() => run.end());
    return { run, ending: ending.finally(() => this.queues.goOn(session)) };
  }

  async stop(runs: Iterable<Run>): Promise<void> {
    const stopped = [...runs];
    for (const run of stopped) run.stop();
    await Promise.all(stopped.map((run) => run.ended));
  }

  /** Nobody asked these to stop, so each counts as a failure. */
  close(): Promise<void> {
    this.isClosing = true;
    return this.stop(this.all);
  }

  /** The session's own turn counts before a side question, and of a race's attempts, one that is done. */
  private noteOutcome({ session, isInCopy }: Run, { status, error }: RunEnd): void {
    const known = this.outcomes.get(session.id);
    if (isInCopy && (known?.isMain || known?.status === 'done')) return;
    const isCutOff = this.isClosing && status !== 'done';
    const outcome = isCutOff
      ? ({ status: 'failed', error: new CoppiceError(CUT_OFF) } as const)
      : { status, error };
    this.outcomes.set(session.id, { ...outcome, isMain: !isInCopy });
  }

  private noteState(session: Session): Promise<void> {
    const { id } = session;
    const approval = this.approvals.waiting.find(({ run }) => run.session === session);
    if (approval) return this.states.note(id, 'waiting', approval.title);
    if (this.in(session).length > 0) return this.states.note(id, 'running');
    const { status, error } = this.outcomes.get(id) ?? {};
    this.outcomes.delete(id);
    if (status === 'failed') return this.states.note(id, 'failed', causeOf(error));
    return this.states.note(id, status === 'done' && !this.host.printsReplies ? 'unread' : 'idle');
  }

  private async carryOut(run: Run, assignment: Assignment): Promise<RunEnd> {
    const { agent, goal, folder, onUpdate } = assignment;
    const { session, program = '' } = run;
    const notices: string[] = [];
    // Until it has been made, a summary leaves nothing behind, not even its failure.
    let isAnswering = goal.type === 'answer' || goal.type === 'aside';
    let link: RunSessionLink | undefined;
    let recorder: RunRecorder | undefined;
    const record = async (): Promise<void> => {
      if (recorder || folder?.standing !== 'own' || goal.type === 'aside') return;
      const { RunRecorder } = await import('../files/run-recorder');
      recorder = new RunRecorder(this.store.home, run);
      await (assignment.prepare?.(run, recorder) ?? recorder.start(folder.root, assignment.stale));
    };
    try {
      const [{ RunSessionLink }] = await Promise.all([import('./session-link'), isAnswering && record()]);
      link = new RunSessionLink(this.store, run, folder?.root ?? '');
      const events = agent.work({
        goal,
        link,
        folder,
        path: pathOf(run.session, () => run.at),
        signal: run.signal,
        options: this.host.options?.get(session.id, program) ?? {},
        approve: (request, withdrawal) => {
          const show = (approval: Approval): void => {
            const noteState = (): unknown => this.all.has(run) && this.noteState(session);
            noteState();
            approval.signal.addEventListener('abort', noteState);
            onUpdate?.({ type: 'approval', approval });
          };
          const ask = (): Promise<ApprovalAnswer> => this.approvals.ask(run, request, show, withdrawal);
          return recorder?.around(ask) ?? ask();
        },
        onSteer(listener) {
          run.onSteer = listener;
          session.changes.fire();
        },
        wake: (woken) => this.wake(run, woken),
      });
      for await (const event of events) {
        await run.record(event, agent.name);
        if (event.type === 'notice' && run.session.isNews(event.topic)) notices.push(event.text);
        if (event.type === 'options' && !run.isInCopy)
          this.host.options?.change(session.id, program, event.options);
        isAnswering ||= event.type === 'text' || event.type === 'reply';
        onUpdate?.(event);
        await recorder?.hear(event);
        // An answer that was waiting for the room follows.
        if (event.type === 'compaction' && event.isAnswerWaiting) await record();
      }
      return { status: 'done', notices };
    } catch (error) {
      const isStopped = run.signal.aborted;
      const mishap: Mishap = isStopped
        ? { status: 'interrupted' }
        : { status: 'failed', error: causeOf(error), isTooLong: error instanceof TooLongError || undefined };
      // If the journal is what failed, this fails too, and the first cause is the one to tell.
      if (isAnswering) await run.reply(agent.name, mishap).catch(() => undefined);
      return isStopped ? { status: 'stopped', notices } : { status: 'failed', error, notices };
    } finally {
      run.onSteer = undefined;
      const [settled, recorded] = [await link?.settle(), await recorder?.end()];
      // The turn may have made the first commit.
      await learnProject(this.store.home, folder?.standing === 'own' && !run.isInCopy ? folder.root : null);
      const isNew = recorded && run.session.isNews(recorded.topic);
      const warnings = [settled, isNew ? recorded.text : undefined, await link?.deriveSteps()];
      notices.push(...warnings.filter((warning) => warning !== undefined));
    }
  }
}

/** A program may end its turn as if all were well, and say only in its own records that its model failed. */
async function asRecorded({ session, at, agentName, program }: Run, end: RunEnd): Promise<RunEnd> {
  const last = session.tree.node(at);
  const hasFailed = last?.head.type === 'reply' && last.head.status === 'failed';
  if (!program || !hasFailed || end.status !== 'done') return end;
  const [reply] = await session.read([last]).catch(() => []);
  const cause = readableError(reply?.body.error ?? reply?.body.text ?? '');
  return { ...end, status: 'failed', error: new CoppiceError(`${agentName} says: ${cause}`) };
}

async function close(run: Run, assignment: Assignment, end: RunEnd): Promise<RunEnd> {
  try {
    await assignment.close?.(run, end);
    return end;
  } catch (error) {
    return end.status === 'failed' ? end : { ...end, status: 'failed', error };
  }
}
