import pLimit from 'p-limit';
import {
  type AnswerTo,
  type Command,
  type CommandOf,
  COMMANDS,
  type EngineCommandName,
} from '../../api/commands';
import { failure } from '../../api/wording/failure';
import { done, type Result } from '../../api/wording/result';
import type { CommandUse, SessionContext } from '../../engine/command';
import { Engine } from '../../engine/engine';
import type { Host } from '../../engine/host';
import { ChangeEmitter, type Subscription } from '../../sessions/change-emitter';
import type { SessionStore } from '../../sessions/session-store';
import { changeOptions, optionsOf } from './agent-choice';
import { Chats } from './chats';
import { CurrentSession } from './current-session';
import { Dispatch, GoneError, type Sender } from './dispatch';
import { HANDLERS } from './handlers';
import { NOWHERE, type Outcome } from './place';
import { RewindGate, STALE_CONFIRMATION } from './rewind-gate';
import type { WindowState } from './window-state';

/** Those that need no dialog. */
export type WindowCommand = Extract<
  Command,
  { type: EngineCommandName | keyof typeof HANDLERS | 'confirm' | 'cancel' }
>;

/** They wait for something, or end a wait. */
const PAST_THE_QUEUE: Command['type'][] = ['stop', 'approve', 'takeOver', 'sync', 'worktree', 'shrinkStore'];

/**
 * What an editor's window adds to the engine: Current, the confirmation of a rewind, and where each chat is.
 * Its commands run in the order given, since each may change where the next acts.
 */
export class Window {
  readonly changes = new ChangeEmitter();
  readonly current: CurrentSession;
  readonly chats: Chats;
  readonly gate = new RewindGate();
  private readonly inOrder = pLimit(1);

  private readonly subscriptions: Subscription[];

  /** With a `tab`, it is one more view of the same engine, which the editor itself brings back to that session. */
  constructor(
    readonly engine: Engine,
    readonly state: WindowState,
    tab?: { sessionId: string },
  ) {
    this.current = new CurrentSession(engine, state, tab);
    this.chats = new Chats(state, () => this.current.place);
    this.subscriptions = [this.current, engine.runs].map(({ changes }) =>
      changes.subscribe(() => this.changes.fire()),
    );
  }

  /** Never rejects: a refusal or a failure is an outcome. */
  async run<Given extends WindowCommand>(
    command: Given,
    sender: Sender = {},
  ): Promise<Outcome & { answer?: AnswerTo<Given['type']> }> {
    if (command.type === 'confirm') {
      const { armed } = this.gate;
      // An old button leaves a newer preview armed.
      if (armed?.token !== command.token)
        return this.atCurrent({ type: 'failed', message: STALE_CONFIRMATION });
      sender = { at: { sessionId: armed.sessionId, entryId: armed.from } };
    }
    const work = async (dispatch: Dispatch): Promise<Outcome> => {
      const result = await this.handle(dispatch, command).catch((error: unknown) => {
        if (!dispatch.from) throw error;
        return failure(error);
      });
      const { place: from, isAtLeaf } = dispatch.from ?? this.refusal(undefined, sender);
      const hasMoved = result.type === 'moved' || result.type === 'started';
      return hasMoved ? { ...this.atCurrent(result), from } : { ...result, from, place: from, isAtLeaf };
    };
    const outcome = PAST_THE_QUEUE.includes(command.type)
      ? this.dispatch(sender, work)
      : this.queue(sender, work);
    return outcome.catch((error: unknown) => this.refusal(error, sender));
  }

  /** Looks at where a command would act, as a dialog does before it asks. It counts as a command. */
  inspect<T>(
    sender: Sender,
    work: (context: SessionContext) => Promise<T> | T,
    use: CommandUse = 'reads',
  ): Promise<T> {
    return this.queue(sender, (dispatch) => dispatch.within(use, work));
  }

  /** The outcome of what a dialog has done by itself. That counts as a command too. */
  async say(message: string, sender: Sender = {}): Promise<Outcome> {
    return { ...(await this.run({ type: 'cancel' }, sender)), message };
  }

  /** The outcome of a command that did not get as far as its session. Its sender stays where they were. */
  refusal(error: unknown, { at }: Sender): Outcome {
    const result = failure(error);
    if (error instanceof GoneError) return { ...result, from: NOWHERE, place: NOWHERE, isAtLeaf: false };
    if (!at) return this.atCurrent(result);
    const place = { sessionId: at.sessionId, entryId: at.entryId ?? null };
    return { ...result, from: place, place, isAtLeaf: false };
  }

  atCurrent(result: Result): Outcome {
    const { place } = this.current;
    return { ...result, from: place, place, isAtLeaf: true };
  }

  /** Opens the session that the window was in before it reloaded. */
  reopen(): Promise<void> {
    return this.inOrder(() => this.current.catchUp());
  }

  async close(): Promise<void> {
    this.state.freeze();
    await this.engine.close();
    await this.leave();
  }

  /** Lets go of its session. What runs there goes on. */
  async leave(): Promise<void> {
    for (const subscription of this.subscriptions) subscription.dispose();
    await this.current.close();
  }

  private async handle(dispatch: Dispatch, command: WindowCommand): Promise<Result> {
    if (!('use' in COMMANDS[command.type])) await dispatch.locate();
    if (command.type === 'cancel') return done();
    if (command.type === 'rewind') return this.gate.rewind(dispatch, command);
    if (command.type === 'confirm') return this.gate.confirm(dispatch);
    const handlers = HANDLERS as Record<
      string,
      (dispatch: Dispatch, command: Command) => Promise<Result> | Result
    >;
    return (
      handlers[command.type]?.(dispatch, command) ?? dispatch.perform(command as CommandOf<EngineCommandName>)
    );
  }

  private queue<T>(sender: Sender, work: (dispatch: Dispatch) => Promise<T>): Promise<T> {
    return this.inOrder(async () => {
      await this.current.catchUp();
      return this.dispatch(sender, work);
    });
  }

  /** Every command and prompt passes through here, the one place that disarms a rewind. */
  private async dispatch<T>(sender: Sender, work: (dispatch: Dispatch) => Promise<T>): Promise<T> {
    this.gate.disarm();
    try {
      return await work(new Dispatch(this.engine, this.current, this.state, sender));
    } finally {
      this.changes.fire();
    }
  }
}

/** The engine that a window and its tabs share. What the user allows and chooses is kept in the window's state. */
export const engineFor = (store: SessionStore, host: Host, state: WindowState): Engine =>
  new Engine(store, {
    ...host,
    allowed: {
      get: (id) => state.values.allowed[id],
      set: (id, kinds) => state.update({ allowed: { ...state.values.allowed, [id]: kinds } }),
    },
    options: {
      get: (id, program) => optionsOf(state, id, program),
      change: (id, program, change) => changeOptions(state, id, program, change),
    },
  });
