// The programs that a window or a command line can start. What talks to them is loaded when one is needed.
import { causeOf, CoppiceError } from '../../tree/errors';
import { previewOf } from '../../tree/text';
import type { Agent, Folder } from '../agent';
import { NotSetUpError, SignInError } from '../errors';
import type { Controls, OptionKind, ProgramState } from '../shown';
import { requireFolder } from './folder';
import type { Installing } from './install';
import { launchOf, type Machine } from './launch';
import { Pool } from './pool';
import type { AgentOptions, AgentProcesses, Timeouts } from './processes';
import { KNOWN_PROGRAMS, type Program } from './programs';
import type { SignInSurface } from './sign-in';

const TIMEOUTS: Timeouts = { requestMs: 60_000, stopMs: 5000, silenceMs: 60_000, idleMs: 10 * 60_000 };

export interface ProgramsHost {
  machine(): Machine;
  /** The user's own, as `readPrograms` gives them. */
  added(): (Program | CoppiceError)[];
  chosen: { get(id: string): AgentOptions; set(id: string, chosen: AgentOptions): void };
  onChange?(): void;
  timeouts?: Partial<Timeouts>;
}

export class ProgramDirectory {
  private readonly pool: Pool;
  private readonly stations = new Map<string, AgentProcesses>();
  private readonly preparing = new Set<string>();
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
    for (const processes of this.stations.values()) processes.failure = undefined;
    this.host.onChange?.();
  }

  async find(id: string): Promise<Agent> {
    const program = this.require(id);
    this.obstacles.delete(id);
    launchOf(program, this.host.machine());
    const { ProgramAgent } = await import('./agent');
    return new ProgramAgent(await this.processes(program));
  }

  /** The first look at a program that can start there starts it, to learn what it offers. */
  stateOf(id: string, folder: Folder | undefined): ProgramState {
    const program = this.require(id);
    const { controls, failure } = this.stations.get(id) ?? {};
    const state = { options: controls?.options ?? [], asksNoPermission: program.asksNoPermission ?? false };
    try {
      const root = requireFolder(program.name, folder);
      const error =
        this.obstacleTo(program) ?? (controls && !(failure instanceof SignInError) ? undefined : failure);
      if (error) return { ...state, obstacle: obstacleFor(error) };
      if (controls) return state;
      void this.prepare(program, root);
      return { ...state, obstacle: { type: 'starting', text: `Starting ${program.name}` } };
    } catch (error) {
      return { ...state, obstacle: obstacleFor(error) };
    }
  }

  commandsOf(id: string): Controls['commands'] {
    return this.stations.get(id)?.controls?.commands ?? [];
  }

  async choose(id: string, kind: OptionKind, value: string): Promise<void> {
    await (await this.processes(this.require(id))).choose(kind, value);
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

  private async prepare(program: Program, folder: string): Promise<void> {
    if (this.preparing.has(program.id)) return;
    this.preparing.add(program.id);
    await (await this.processes(program)).prepare(folder);
    this.preparing.delete(program.id);
  }

  /** A program whose setting has changed gets a new one, and none of the old processes. */
  private async processes(program: Program): Promise<AgentProcesses> {
    const { AgentProcesses } = await import('./processes');
    const { host, pool } = this;
    const known = this.stations.get(program.id);
    if (known && JSON.stringify(known.program) === JSON.stringify(program)) return known;
    const chosen = (): AgentOptions => host.chosen.get(program.id);
    const processes = new AgentProcesses(program, {
      pool,
      chosen,
      machine: () => host.machine(),
      timeouts: { ...TIMEOUTS, ...host.timeouts },
      wish: (change) => host.chosen.set(program.id, { ...chosen(), ...change }),
      onChange: () => host.onChange?.(),
    });
    this.stations.set(program.id, processes);
    return processes;
  }
}

function obstacleFor(error: unknown): ProgramState['obstacle'] {
  if (error instanceof NotSetUpError) return { type: 'set-up', text: error.size };
  return { type: error instanceof SignInError ? 'sign-in' : 'fault', text: causeOf(error) };
}
