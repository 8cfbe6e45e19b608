import pLimit, { type LimitFunction } from 'p-limit';
import type * as z from 'zod';
import type { Agent } from '../agents/agent';
import { openSession } from '../ingest/open';
import type { Session } from '../sessions/session';
import type { SessionStore } from '../sessions/session-store';
import { CoppiceError } from '../tree/errors';
import { followMovedFolder } from '../workspace/copies/task-folder';
import { learnProject } from '../workspace/projects';
import type { Caller, CommandUse, InputOf, Services, SessionCommand, SessionContext } from './command';
import { runAfterWake, type Started } from './commands/prompts';
import { sendQueued } from './commands/queue';
import { Copies } from './copies/copies';
import { folderFrom, type Host } from './host';
import { Approvals } from './runs/approvals';
import { PromptQueues } from './runs/queues';
import type { Run } from './runs/run';
import { Runs } from './runs/runs';

/** Where a command acts. */
export interface Target {
  /** An id or a unique prefix. Null stands for a session that does not exist yet. */
  sessionId: string | null;
  /** The leaf when left out. */
  entryId?: string | null;
  /** The turn that the sender believes the leaf to be in. The command is refused if it is elsewhere. */
  expectedTurnId?: string | null;
}

export class StaleError extends CoppiceError {
  constructor() {
    super('The current turn has changed since this was shown, so nothing was done. Look again, and retry.');
  }
}

/** Runs commands on sessions, by id. Those of one session run one at a time, and no session waits for another. */
export class Engine implements Services {
  readonly runs: Runs;
  readonly copies: Copies;
  /** Hears of each run that no command began: a queued prompt's, or that of a program which woke. */
  onUnasked: ((sessionId: string, starting: Promise<Started | undefined>) => void) | undefined;
  private isClosed = false;
  private readonly queues = new WeakMap<Session, LimitFunction>();

  constructor(
    readonly store: SessionStore,
    readonly host: Host,
  ) {
    const queues = new PromptQueues(
      (sessionId, agent) => void this.startUnasked(sessionId, { agent }, sendQueued),
    );
    const wake = async (after: Run, agent: Agent): Promise<boolean> => {
      await after.ended;
      return this.startUnasked(after.session.id, {}, (context) => runAfterWake(context, after, agent));
    };
    this.runs = new Runs(store, new Approvals(host.allowed), queues, wake, host);
    this.copies = new Copies(store.home, host.agents);
  }

  run<Shape extends z.ZodRawShape, Answer>(
    command: SessionCommand<Shape, Answer>,
    input: InputOf<Shape>,
    target: Target,
    caller: Caller = {},
  ): Promise<Answer> {
    return this.within(target, command.use, caller, (context) => command.run(context, input));
  }

  /** Takes the session's turn in its queue, for work that needs more than one command's answer. */
  async within<T>(
    target: Target,
    use: CommandUse,
    caller: Caller,
    work: (context: SessionContext) => Promise<T> | T,
  ): Promise<T> {
    const { store, host } = this;
    const { sessionId } = target;
    if (sessionId === null && use !== 'starts') throw new NoSessionError();
    const session = await (sessionId === null
      ? store.blank(host.workspace)
      : openSession(store, host.surroundings(), sessionId, caller.progress));
    const opened = [session];
    const act = async (): Promise<T> => {
      await learnProject(store.home, host.isTrusted() ? host.workspace : null);
      if (host.isTrusted())
        await followMovedFolder(store.home, session.id, () => folderFrom(host.workspace, session));
      const at = await prepare(session, target, use);
      return work({ engine: this, caller, session, at, closeLater: (other) => void opened.push(other) });
    };
    const queue = this.queues.get(session) ?? pLimit(1);
    this.queues.set(session, queue);
    try {
      return await (use === 'controls' ? act() : queue(act));
    } finally {
      for (const it of opened) await store.close(it);
    }
  }

  /** It comes before any prompt that is queued. */
  async afterRun<T>(session: Session, work: (context: SessionContext) => Promise<T>): Promise<T> {
    await session.run?.ended;
    return this.within({ sessionId: session.id }, 'writes', {}, work);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // The editor gives a closing window little time, so no program is waited for to heed Stop.
    await Promise.all([this.runs.close(), this.host.agents.release?.()]);
    await this.copies.close();
  }

  private async startUnasked(
    sessionId: string,
    caller: Caller,
    start: (context: SessionContext) => Promise<Started | undefined>,
  ): Promise<boolean> {
    if (this.isClosed) return false;
    const starting = this.within({ sessionId }, 'writes', caller, start);
    this.onUnasked?.(sessionId, starting);
    const started = await starting.catch(() => undefined);
    if (this.isClosed) started?.run.stop();
    return started !== undefined;
  }
}

export class NoSessionError extends CoppiceError {
  constructor() {
    super('There is no session here yet, so this branch has 0 turns. Send a prompt, or use `/resume`.');
  }
}

/** The leaf is read only once the lock is held, since another process may be moving it. */
async function prepare(
  session: Session,
  { entryId, expectedTurnId }: Target,
  use: CommandUse,
): Promise<string | null> {
  // A session with no journal gets one at its first write, and not for a command that is refused.
  if (session.isSaved && (use === 'writes' || use === 'starts')) await session.claim();
  // Whatever stops that stops the command too, which then says so.
  else await session.poll().catch(() => undefined);
  const { tree } = session;
  if (expectedTurnId !== undefined && expectedTurnId !== (tree.leaf?.turn.id ?? null)) throw new StaleError();
  return entryId === undefined || (entryId !== null && !tree.node(entryId)) ? tree.leafId : entryId;
}
