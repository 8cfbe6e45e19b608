// One program in one window: its processes, and what it offers.
import { fileOfSession } from '../../formats/finders';
import { WRITERS } from '../../formats/writers';
import type { AgentEvent, Folder } from '../agent';
import type { Recall } from '../recall';
import { type AgentOption, type AgentOptions, type Controls, OPTION_KINDS } from '../shown';
import type { Site, Terms } from './dialects/dialect';
import { dialectOf } from './dialects/dialects';
import { EmptyFolder } from './folder';
import { launchOf, type Machine } from './launch';
import { LiveSession } from './live-session';
import type { Pool } from './pool';
import type { Program } from './programs';
import type { TurnTimeouts } from './prompt-exchange';

export interface Timeouts extends TurnTimeouts {
  /** For the answer to anything but a prompt. */
  requestMs: number;
  idleMs: number;
}

export interface ProcessHost {
  machine(): Machine;
  recall?: Recall;
  pool: Pool;
  timeouts: Timeouts;
  onChange(): void;
}

export class AgentProcesses {
  commands: Controls['commands'] = [];
  /** Why it last failed, until it works again. */
  failure: unknown;
  /** By model, as a new session has them: efforts and modes come and go with it. Its usual model is `undefined`. */
  readonly offers = new Map<string | undefined, AgentOption[]>();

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

  siteAt(workspace: string, origin = workspace): Site {
    const { program, machine } = this;
    return { workspace, origin, home: machine.home, env: launchOf(program, machine).env };
  }

  async termsAt(folder: string, origin?: string): Promise<Terms> {
    const terms = await dialectOf(this.program).termsAt?.(this.siteAt(folder, origin));
    return { ...terms, recall: this.host.recall?.(folder, origin) };
  }

  start(folder: string, terms: Terms): LiveSession {
    const session = new LiveSession(this.program, this.machine, folder, terms, this.timeouts.requestMs);
    this.host.pool.add(session);
    return session;
  }

  /** For a session that the user did not ask for, and should not meet in the agent's own list. */
  startUnseen(folder: string, terms: Terms): LiveSession {
    const { envToStoreNothing: env } = this.program;
    return this.start(folder, env ? { ...terms, env: { ...terms.env, ...env } } : terms);
  }

  take(isWanted: (session: LiveSession) => boolean): LiveSession | undefined {
    return this.host.pool.take((it) => it.program === this.program && isWanted(it));
  }

  park(session: LiveSession): void {
    this.host.pool.park(session);
  }

  /** Undefined for a program whose files Coppice does not write, and so does not join either. */
  async findFile(id: string, folder: string): Promise<string | undefined> {
    const { id: agent } = this.program;
    return WRITERS.some((it) => it.agent === agent)
      ? fileOfSession(agent, id, this.siteAt(folder))
      : undefined;
  }

  async fileOf(session: LiveSession): Promise<string | undefined> {
    return (session.file ??= await this.findFile(session.id, session.folder));
  }

  noteFailure(error: unknown): void {
    this.failure = error;
    this.host.onChange();
  }

  /** Learns what it offers with a model. A process that can store a session is kept for a first prompt. */
  async prepare({ root: folder, origin }: Folder, model: string | undefined): Promise<void> {
    let [session, empty]: [LiveSession?, EmptyFolder?] = [];
    try {
      const terms = await this.termsAt(folder, origin);
      // Looking at the prompt box agrees to nothing that the project would run.
      if (terms.untrusted) empty = await EmptyFolder.make();
      session = this.take((it) => it.isUnused && it.isFor(folder, terms));
      if (!session) {
        session = this.startUnseen(empty?.path ?? folder, empty ? { mode: terms.mode } : terms);
        await session.greet();
        await session.create();
      }
      if (model !== undefined && session.offers('model', model)) await session.choose('model', model);
      this.learnFrom(session, model);
      if (session.isFor(folder, terms)) this.park(session);
      else await session.connection.end();
    } catch (error) {
      await session?.connection.end();
      this.noteFailure(error);
    } finally {
      await empty?.remove();
    }
  }

  /** The options that are shown are the ones that are used. A choice that cannot be met is told once, and dropped. */
  async *tune(session: LiveSession, chosen: AgentOptions): AsyncGenerator<AgentEvent, void> {
    const usual = (options: AgentOption[] | undefined, kind: string): string | undefined =>
      options?.find((it) => it.kind === kind)?.value;
    // A session that is taken up again may come in the mode that it last had.
    const mode = session.terms.mode ?? usual(session.initial ?? this.offers.get(undefined), 'mode');
    const unchosen: AgentOptions = {
      mode,
      model: session.isUnused ? usual(session.initial, 'model') : undefined,
    };
    for (const kind of ['model', ...OPTION_KINDS.filter((it) => it !== 'model')] as const) {
      const value = chosen[kind] ?? unchosen[kind];
      if (value === undefined) continue;
      if (!session.offers(kind, value)) {
        if (chosen[kind] === undefined) continue;
        yield { type: 'options', options: { [kind]: undefined } };
        if (kind === 'effort') continue;
      }
      await session.choose(kind, value);
    }
    this.learnFrom(session);
  }

  private learnFrom(session: LiveSession, model?: string): void {
    if (session.initial && session.isUnused) this.offers.set(undefined, session.initial);
    if (model !== undefined) this.offers.set(model, session.options);
    // Commands come a moment after the session.
    session.onCommands = () => {
      if (session.commands.length > 0) this.commands = session.commands;
      this.host.onChange();
    };
    this.failure = undefined;
    session.onCommands();
  }
}
