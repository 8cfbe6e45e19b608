// One program in one window: its processes, and the mode and model that they all keep to.
import type { Controls, OptionKind } from '../shown';
import type { Machine } from './launch';
import { LiveSession } from './live-session';
import type { Pool } from './pool';
import type { Program } from './programs';
import type { TurnTimeouts } from './prompt-exchange';

export interface Timeouts extends TurnTimeouts {
  /** For the answer to anything but a prompt. */
  requestMs: number;
  idleMs: number;
}

/** What the user has chosen for a program. */
export type AgentOptions = Partial<Record<OptionKind, string>>;

export interface ProcessHost {
  machine(): Machine;
  pool: Pool;
  timeouts: Timeouts;
  chosen(): AgentOptions;
  wish(change: AgentOptions): void;
  onChange(): void;
}

export class AgentProcesses {
  /** As its latest session had them. */
  controls: Controls | undefined;
  /** Why it last failed, until it works again. */
  failure: unknown;

  constructor(
    readonly program: Program,
    private readonly host: ProcessHost,
  ) {}

  get machine(): Machine {
    return this.host.machine();
  }

  get timeouts(): Timeouts {
    return this.host.timeouts;
  }

  start(folder: string, program = this.program): LiveSession {
    const session = new LiveSession(program, this.machine, folder, this.timeouts.requestMs);
    this.host.pool.add(session);
    return session;
  }

  /** For a session that the user did not ask for, and should not meet in the agent's own list. */
  startUnseen(folder: string): LiveSession {
    const { env, envToStoreNothing } = this.program;
    return this.start(
      folder,
      envToStoreNothing && { ...this.program, env: { ...env, ...envToStoreNothing } },
    );
  }

  take(folder: string, isWanted: (session: LiveSession) => boolean): LiveSession | undefined {
    return this.host.pool.take((it) => it.program === this.program && it.folder === folder && isWanted(it));
  }

  park(session: LiveSession): void {
    this.host.pool.park(session);
  }

  noteFailure(error: unknown): void {
    this.failure = error;
    this.host.onChange();
  }

  /** Learns its modes, models and commands. A process that can store a session is kept for a first prompt. */
  async prepare(folder: string): Promise<void> {
    let session: LiveSession | undefined;
    try {
      session = this.startUnseen(folder);
      await session.greet();
      await session.create();
      await this.tune(session);
      if (session.program === this.program) this.park(session);
      else await session.connection.end();
    } catch (error) {
      await session?.connection.end();
      this.noteFailure(error);
    }
  }

  /** The mode that is shown is the one that is used, whichever a session was last in. */
  async tune(session: LiveSession): Promise<void> {
    const shown = modeIn(this.controls);
    session.onControls = undefined;
    await this.grant(session, ['model', 'effort', 'mode']);
    if (shown && !this.host.chosen().mode && session.offers('mode', shown))
      await session.choose('mode', shown);
    session.onControls = () => this.show(session);
    this.failure = undefined;
    this.show(session);
  }

  /** A wish that cannot be met is told once, and dropped. Efforts come and go with the model. */
  async grant(session: LiveSession, kinds: OptionKind[]): Promise<void> {
    for (const kind of kinds) {
      const value = this.host.chosen()[kind];
      if (value === undefined) continue;
      if (!session.offers(kind, value)) {
        this.host.wish({ [kind]: undefined });
        if (kind === 'effort') continue;
      }
      await session.choose(kind, value);
    }
  }

  /** It holds for a reply that is streaming too. */
  async choose(kind: OptionKind, value: string): Promise<void> {
    const sessions = [...this.host.pool.all].filter(
      (it) => it.program === this.program && it.onControls && it.connection.isAlive && it.offers(kind, value),
    );
    await Promise.all(sessions.map((session) => session.choose(kind, value)));
    this.host.wish({ [kind]: value });
    for (const option of this.controls?.options ?? []) if (option.kind === kind) option.value = value;
    this.host.onChange();
  }

  private show({ controls, listener }: LiveSession): void {
    // An agent leaves a mode by itself, as when its plan is accepted.
    const mode = modeIn(controls);
    if (listener && this.host.chosen().mode && mode !== modeIn(this.controls)) this.host.wish({ mode });
    // Commands come a moment after the session.
    const commands = controls.commands.length > 0 ? controls.commands : (this.controls?.commands ?? []);
    this.controls = { ...controls, commands };
    this.host.onChange();
  }
}

const modeIn = (controls: Controls | undefined): string | undefined =>
  controls?.options.find(({ kind }) => kind === 'mode')?.value;
