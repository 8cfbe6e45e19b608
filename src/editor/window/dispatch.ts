import type { ZodRawShape } from 'zod';
import { type AnswerTo, type CommandOf, COMMANDS, type EngineCommandName } from '../../api/commands';
import type { Result } from '../../api/wording/result';
import { WORDING } from '../../api/wording/wording';
import {
  type Caller,
  type CommandUse,
  parseInput,
  type SessionCommand,
  type SessionContext,
  type StoreCommand,
} from '../../engine/command';
import { type Engine, StaleError } from '../../engine/engine';
import { UnknownSessionError } from '../../ingest/open';
import type { Session } from '../../sessions/session';
import { CoppiceError } from '../../tree/errors';
import { inheritChoices, usualAgentId } from './agent-choice';
import type { CurrentSession } from './current-session';
import { type ChatTarget, NOWHERE, type Place } from './place';
import type { WindowState } from './window-state';

/** Who gives a command. The palette says nothing, and acts at Current. */
export interface Sender extends Caller {
  at?: ChatTarget;
  /** What a view was showing as Current. The command is refused if that has changed since. */
  shown?: { sessionId: string | null; turnId: string | null };
}

export class GoneError extends CoppiceError {
  constructor() {
    super(`That session is no longer stored, so nothing was done. A prompt now starts a new one.`);
  }
}

type AnyCommand = SessionCommand<ZodRawShape, Answer> | StoreCommand<ZodRawShape, Answer>;
type Answer = { session?: Session };

/** One command's way from a window to the engine. The window follows it only if it moves, or begins some work. */
export class Dispatch {
  /** Where it acted, once that is known. */
  from: { place: Place; isAtLeaf: boolean } | undefined;

  constructor(
    readonly engine: Engine,
    readonly current: CurrentSession,
    readonly state: WindowState,
    readonly sender: Sender,
  ) {}

  async perform<Name extends EngineCommandName>(
    command: CommandOf<Name>,
  ): Promise<Result & { answer: AnswerTo<Name> }> {
    const { engine, current, sender } = this;
    const declared = COMMANDS[command.type] as AnyCommand;
    const input = parseInput(declared.input, command);
    const worded = (answer: Answer): Result & { answer: AnswerTo<Name> } => ({
      ...WORDING[command.type](answer as AnswerTo<Name>, command),
      answer: answer as AnswerTo<Name>,
    });
    if (!('use' in declared)) return worded(await declared.run({ engine, caller: sender }, input));
    return this.within(declared.use, async (context) => {
      const answer = await declared.run(context, input);
      const [result, { session }] = [worded(answer), answer];
      if (session && session !== context.session) inheritChoices(this.state, session.id, context.session.id);
      const leadsThere = result.type === 'moved' || result.type === 'started' || result.background;
      if (leadsThere && session && session !== current.session)
        await current.enter(await engine.store.open(session.id));
      return result;
    });
  }

  async within<T>(use: CommandUse, work: (context: SessionContext) => Promise<T> | T): Promise<T> {
    const { engine, current, state, sender } = this;
    const { at = { sessionId: current.place.sessionId }, shown } = sender;
    if (shown && shown.sessionId !== current.place.sessionId) throw new StaleError();
    const { agents } = engine.host;
    const agent =
      sender.agent ?? (async (session) => agents.find(await usualAgentId(agents, state, session)));
    const located = async (context: SessionContext): Promise<T> => {
      const { session } = context;
      if (at.sessionId === null) inheritChoices(state, session.id);
      const entryId = (at.thenAsked ?? []).reduce(
        (id, prompt) => session.tree.childPrompt(id, prompt)?.turn.last.head.id ?? id,
        context.at,
      );
      try {
        return await work({ ...context, at: entryId });
      } finally {
        const place =
          at.sessionId === null && !session.isSaved ? NOWHERE : { sessionId: session.id, entryId };
        this.from = { place, isAtLeaf: entryId === session.tree.leafId };
      }
    };
    return engine
      .within({ ...at, expectedTurnId: shown?.turnId }, use, { ...sender, agent }, located)
      .catch((error: unknown) => {
        throw error instanceof UnknownSessionError && !this.from ? new GoneError() : error;
      });
  }

  /** For a command that acts in no session, but has to leave its sender where they were. */
  async locate(): Promise<void> {
    if (this.sender.at?.sessionId) await this.within('controls', () => undefined);
  }
}
