import pLimit from 'p-limit';
import { CoppiceError } from '../../tree/errors';
import { type ArmedRewind, RewindGate } from '../../tree/rewind';
import { failure } from '../../api/wording/failure';
import type { Outcome, Result } from '../../api/wording/notice';
import { folderFor, type Host, type Origin, type Scope } from '../../engine/commands/scope';
import { type Command, COMMANDS } from '../../api/commands';
import { Changes } from '../../sessions/changes';
import type { SessionStore } from '../../sessions/session-store';
import { Approvals } from '../../engine/runs/approvals';
import { Runs } from '../../engine/runs/runs';
import { Copies } from '../../engine/copies/copies';
import { Chats } from './chats';
import { CurrentSession } from './current-session';
import { NOWHERE, type Place } from './place';
import { GoneError, Position } from './position';
import type { WindowState } from './window-state';

const STALE_CONFIRMATION = 'That rewind is no longer waiting to be confirmed, so nothing was done.';
const STALE_VIEW =
  'The current turn has changed since this was shown, so nothing was done. Look again, and retry.';

/** One window's, or one command line's, way to its sessions. Commands from every surface run here, one at a time. */
export class SessionService {
  readonly changes = new Changes();
  readonly current: CurrentSession;
  readonly runs: Runs;
  readonly copies: Copies;
  readonly chats: Chats;
  readonly gate = new RewindGate();
  private readonly inTurn = pLimit(1);

  constructor(
    readonly store: SessionStore,
    readonly host: Host,
    readonly state: WindowState,
  ) {
    this.current = new CurrentSession(
      store,
      state,
      (session) => folderFor(host, session)?.standing === 'own',
    );
    this.runs = new Runs(store, new Approvals(state));
    this.copies = new Copies(store.home, host.agents);
    this.chats = new Chats(state, () => this.current.place);
    for (const { changes } of [this.current, this.runs]) changes.subscribe(() => this.changes.fire());
  }

  /** Never rejects: a refusal or a failure is an outcome. */
  async run(command: Command, origin: Origin = {}): Promise<Outcome> {
    if (command.type === 'confirm') {
      const { armed } = this.gate;
      // An old button leaves a newer preview armed.
      if (armed?.token !== command.token)
        return this.atCurrent({ type: 'failed', message: STALE_CONFIRMATION });
      origin = { at: { sessionId: armed.sessionId, entryId: armed.from } };
    }
    const work = async (scope: Scope): Promise<Outcome> => {
      if (command.type === 'confirm' && !isAsPreviewed(scope)) throw new CoppiceError(STALE_CONFIRMATION);
      const { handle } = await import('../../engine/commands/handlers');
      return this.outcomeOf(await handle(scope, command).catch(failure), scope.here);
    };
    const isImmediate = 'isImmediate' in COMMANDS[command.type];
    return (isImmediate ? this.within(origin, work) : this.inspect(origin, work)).catch((error: unknown) =>
      this.refusal(error, origin),
    );
  }

  /** The outcome of a command that did not get as far as its handler. Whoever asked stays where they were. */
  refusal(error: unknown, { at }: Origin): Outcome {
    const result = failure(error);
    if (error instanceof GoneError) return { ...result, from: NOWHERE, place: NOWHERE, isAtLeaf: false };
    if (!at) return this.atCurrent(result);
    const place = { sessionId: at.sessionId, entryId: at.entryId ?? null };
    return { ...result, from: place, place, isAtLeaf: false };
  }

  /** Looks at where a command would act, as a dialog does before it asks. It counts as a command. */
  inspect<T>(origin: Origin, work: (scope: Scope) => Promise<T> | T): Promise<T> {
    return this.inTurn(async () => {
      await this.current.catchUp();
      return this.within(origin, work);
    });
  }

  /** Opens the session that the window was in before it reloaded. */
  restore(): Promise<void> {
    return this.inTurn(() => this.current.catchUp());
  }

  /** For what a surface does by itself, or is refused before it becomes a command. */
  atCurrent(result: Result): Outcome {
    const { place } = this.current;
    return { ...result, from: place, place, isAtLeaf: true };
  }

  async close(): Promise<void> {
    this.state.freeze();
    // The editor gives a closing window little time, so no program is waited for to heed Stop.
    await Promise.all([this.runs.stop(this.runs.all), this.host.agents.release?.()]);
    await this.current.close();
    await this.copies.close();
  }

  /** Every command and prompt passes through here, the one place that disarms a rewind. */
  private async within<T>(origin: Origin, work: (scope: Scope) => Promise<T> | T): Promise<T> {
    const { host, store, state, current, runs, copies, gate } = this;
    const armed: ArmedRewind | undefined = gate.disarm();
    let here: Position | undefined;
    try {
      const { shown } = origin;
      const turnId = current.session?.tree.leaf?.turn.id ?? null;
      if (shown && (shown.sessionId !== current.place.sessionId || shown.turnId !== turnId))
        throw new CoppiceError(STALE_VIEW);
      here = await Position.at(current, origin.at);
      return await work({ host, store, state, current, runs, copies, gate, origin, here, armed });
    } finally {
      await here?.close();
      this.changes.fire();
    }
  }

  private outcomeOf(result: Result, here: Position): Outcome {
    const from: Place = here.place;
    if (result.type === 'moved' || result.type === 'started') return { ...this.atCurrent(result), from };
    return { ...result, from, place: from, isAtLeaf: here.entryId === (here.session?.tree.leafId ?? null) };
  }
}

/** Another process may have moved the leaf since, or the session may have grown. */
const isAsPreviewed = ({ armed, here }: Scope): boolean =>
  armed !== undefined && armed.leafId === here.session?.tree.leafId;
