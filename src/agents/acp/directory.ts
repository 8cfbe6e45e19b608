// The programs that a window or a command line can start. What talks to them is loaded when one is needed.
import { causeOf, CoppiceError } from '../../tree/errors';
import { previewOf } from '../../tree/text';
import type { Agent, Folder } from '../agent';
import { NotSetUpError, SignInError } from '../errors';
import type { Recall } from '../recall';
import type { AgentOptions, Controls, Option, ProgramState } from '../shown';
import { requireFolder } from './folder';
import type { Installing } from './install';
import { launchOf, type Machine } from './launch';
import { Pool } from './pool';
import type { AgentProcesses, Timeouts } from './processes';
import { KNOWN_PROGRAMS, type Program } from './programs';
import type { SignInSurface } from './sign-in';

const TIMEOUTS: Timeouts = { requestMs: 60_000, stopMs: 5000, silenceMs: 60_000, idleMs: 10 * 60_000 };

export interface ProgramsHost {
  machine(): Machine;
  /** The user's own, as `readPrograms` gives them. */
  added(): (Program | CoppiceError)[];
  onChange?(): void;
  recall?: Recall;
  timeouts?: Partial<Timeouts>;
}

export class ProgramDirectory {
  private readonly pool: Pool;
  private readonly started = new Map<string, AgentProcesses>();
  private readonly preparing = new Map<string, Promise<void>>();
  /** By id, why it cannot be started. Looking takes many calls to the disk. */
  private readonly obstacles = new Map<string, unknown>();

  constructor(private readonly host: ProgramsHost) {
    this.pool = new Pool(host.timeouts?.idleMs ?? TIMEOUTS.idleMs);
  }

  get all(): Program[] {
    return [...new Map([...KNOWN_PROGRAMS, ...this.added].map((it) => [it.id, it])).values()];
  }

  /** Those that are there, that Coppice can install, or that the user has added. */
  get offered(): Program[] {
    const added = new Set(this.added.map(({ id }) => id));
    return this.all.filter(({ id, adapter }) => adapter ?? (added.has(id) || this.isReady(id)));
  }

  get problems(): string[] {
    return this.host.added().flatMap((it) => (it instanceof CoppiceError ? it.message : []));
  }

  get(id: string | undefined): Program | undefined {
    return this.all.find((program) => program.id === id);
  }

  isReady(id: string): boolean {
    const program = this.get(id);
    return program !== undefined && this.obstacleTo(program) === undefined;
  }

  sizeToInstall(id: string): string | undefined {
    const obstacle = this.obstacleTo(this.require(id));
    return obstacle instanceof NotSetUpError ? obstacle.size : undefined;
  }

  /** Looks for the programs anew. */
  refresh(): void {
    this.obstacles.clear();
    for (const processes of this.started.values()) processes.failure = undefined;
    this.host.onChange?.();
  }

  /** The program that an id such as `codex` or `claude-code:opus` names. */
  named(id: string | undefined): Program | undefined {
    return this.get(id?.split(':')[0]);
  }

  async find(id: string, options: AgentOptions = {}): Promise<Agent> {
    const [name = '', ...rest] = id.split(':');
    const program = this.require(name);
    this.obstacles.delete(name);
    launchOf(program, this.host.machine());
    const given = Object.entries({ ...options, model: rest.join(':') || options.model });
    const { ProgramAgent } = await import('./agent');
    return new ProgramAgent(
      await this.processes(program),
      Object.fromEntries(given.filter(([, value]) => value)),
    );
  }

  /** The first look at a program that can start there starts it, to learn what it offers. */
  stateOf(id: string, folder: Folder | undefined, chosen: AgentOptions): ProgramState {
    const program = this.require(id);
    const { offers, failure } = this.started.get(id) ?? {};
    const offered = offers?.get(chosen.model) ?? offers?.get(undefined);
    const options = (offered ?? []).map((it) => ({ ...it, value: chosen[it.kind] ?? it.value }));
    const state = { options, asksNoPermission: program.asksNoPermission ?? false };
    try {
      const root = requireFolder(program.name, folder);
      const error =
        this.obstacleTo(program) ?? (offered && !(failure instanceof SignInError) ? undefined : failure);
      if (error) return { ...state, obstacle: obstacleFor(error) };
      if (!offers?.has(chosen.model) && !failure)
        this.prepare(program, { standing: 'own', ...folder, root }, chosen.model);
      return offered ? state : { ...state, obstacle: { type: 'starting', text: `Starting ${program.name}` } };
    } catch (error) {
      return { ...state, obstacle: obstacleFor(error) };
    }
  }

  commandsOf(id: string): Controls['commands'] {
    return this.started.get(id)?.commands ?? [];
  }

  /** None where it cannot start. */
  async modelsOf(id: string, folder: Folder | undefined): Promise<Option[]> {
    this.stateOf(id, folder, {});
    await this.preparing.get(id);
    return this.stateOf(id, folder, {}).options.find(({ kind }) => kind === 'model')?.values ?? [];
  }

  /** What has to be installed, if anything. Any other obstacle is thrown. */
  lacking(id: string): NotSetUpError | undefined {
    try {
      launchOf(this.require(id), this.host.machine());
      return undefined;
    } catch (error) {
      if (error instanceof NotSetUpError) return error;
      throw error;
    }
  }

  async install(id: string, installing: Installing): Promise<void> {
    const { adapter, ...program } = this.require(id);
    const machine = this.host.machine();
    const { install } = await import('./install');
    if (adapter)
      await install(
        { ...program, adapter },
        { ...machine, env: { ...machine.env, ...program.env } },
        installing,
      );
    this.refresh();
  }

  async signIn(id: string, surface: SignInSurface): Promise<boolean> {
    const { signIn } = await import('./sign-in');
    const isDone = await signIn(await this.processes(this.require(id)), surface);
    await this.pool.end((session, isIdle) => isIdle && session.program.id === id);
    this.refresh();
    return isDone;
  }

  release(folder?: string): Promise<void> {
    return this.pool.end((session) => folder === undefined || session.folder === folder);
  }

  require(id: string): Program {
    const program = this.get(id);
    if (program) return program;
    const known = this.all.map((it) => it.id).join(', ');
    throw new CoppiceError(
      [`There is no agent “${previewOf(id)}”. There are: ${known}.`, ...this.problems].join(' '),
    );
  }

  private get added(): Program[] {
    return this.host.added().filter((it): it is Program => !(it instanceof CoppiceError));
  }

  private obstacleTo(program: Program): unknown {
    if (!this.obstacles.has(program.id)) {
      try {
        launchOf(program, this.host.machine());
        this.obstacles.set(program.id, undefined);
      } catch (error) {
        this.obstacles.set(program.id, error);
      }
    }
    return this.obstacles.get(program.id);
  }

  private prepare(program: Program, folder: Folder, model: string | undefined): void {
    if (this.preparing.has(program.id)) return;
    const prepared = this.processes(program)
      .then((processes) => processes.prepare(folder, model))
      .finally(() => {
        this.preparing.delete(program.id);
        this.host.onChange?.();
      });
    this.preparing.set(program.id, prepared);
  }

  /** A program whose setting has changed gets a new one, and none of the old processes. */
  private async processes(program: Program): Promise<AgentProcesses> {
    const { AgentProcesses } = await import('./processes');
    const { host, pool } = this;
    const known = this.started.get(program.id);
    if (known && JSON.stringify(known.program) === JSON.stringify(program)) return known;
    const processes = new AgentProcesses(program, {
      pool,
      recall: host.recall,
      machine: () => host.machine(),
      timeouts: { ...TIMEOUTS, ...host.timeouts },
      onChange: () => host.onChange?.(),
    });
    this.started.set(program.id, processes);
    return processes;
  }
}

function obstacleFor(error: unknown): ProgramState['obstacle'] {
  if (error instanceof NotSetUpError) return { type: 'set-up', text: error.size };
  return { type: error instanceof SignInError ? 'sign-in' : 'fault', text: causeOf(error) };
}
