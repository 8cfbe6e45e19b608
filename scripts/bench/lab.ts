import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, open, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchEnvironment } from '../../test/support/scratch-home';
import { bundleForNode } from '../build/node-bundle.mjs';
import { CACHE, ROOT, run } from '../editor/programs';
import type { Outline } from './conversation';
import { writeJournal } from './journal';
import { ensurePeer, type Peer } from './peer';
import type { coppice } from './probes/coppice';
import type { floor } from './probes/floor';
import type { keeping } from './probes/keeping';
import type { pi } from './probes/pi';

export const SESSION_ID = 'bench';
/** CommonJS, since the loader of ES modules would make a bare Node seem slower than it is. */
const REPORT_MEMORY = `process.on('exit', () => process.stderr.write(' ' + process.resourceUsage().maxRSS));`;

/** One conversation, as each contender stores it. */
export interface Stored {
  home: string;
  journal: string;
  piFile: string;
}

/** A scratch folder with generated sessions, and the contenders. Each call of one starts a new process. */
export class Lab {
  readonly coppice = this.contender<typeof coppice>('coppice');
  readonly pi = this.contender<typeof pi>('pi');
  readonly keeping = this.contender<typeof keeping>('keeping');
  readonly floor = this.contender<typeof floor>('floor');
  private readonly sessions = new Map<string, Stored>();

  private constructor(
    readonly folder: string,
    private readonly peer: Peer,
    readonly rounds: number,
    /** A real session of pi's. */
    readonly sample: string | undefined,
  ) {}

  /** For work that takes seconds. */
  get fewRounds(): number {
    return Math.ceil(this.rounds / 2);
  }

  static async open(rounds: number, sample?: string): Promise<Lab> {
    const peer = await ensurePeer();
    // The system's temporary folder may be in memory, where a sync costs nothing.
    const folder = await mkdtemp(join(CACHE, 'bench-run-'));
    await bundleForNode(folder, {
      probe: join(ROOT, 'scripts/bench/probes/main.ts'),
    });
    await writeFile(join(folder, 'report-memory.cjs'), REPORT_MEMORY);
    await run(process.execPath, ['esbuild.mjs'], { cwd: ROOT });
    return new Lab(folder, peer, rounds, sample);
  }

  async stored(outline: Outline): Promise<Stored> {
    const name = Object.values(outline).join('-');
    const known = this.sessions.get(name);
    if (known) return known;
    const home = join(this.folder, name);
    const journal = await writeJournal(home, SESSION_ID, outline);
    const piFile = await this.pi.write(join(home, 'pi'), outline);
    await flush(piFile);
    await this.coppice.visit(home, SESSION_ID);
    this.sessions.set(name, { home, journal, piFile });
    return { home, journal, piFile };
  }

  /** Gives work an empty folder, and removes what it leaves there. */
  async inEmptyFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = await mkdtemp(join(this.folder, 'empty-'));
    return work(folder).finally(() => rm(folder, { recursive: true }));
  }

  async node(...args: string[]): Promise<string> {
    const home = join(this.folder, 'home');
    await mkdir(home, { recursive: true });
    const env = { ...scratchEnvironment(home), PI_MODULE: this.peer.sessionManager };
    return (await promisify(execFile)(this.peer.node, args, { env })).stdout;
  }

  /** A whole process of the built command line, or with no `args` a bare Node. */
  async command(
    place: { home: string; cwd?: string; storePath?: string },
    ...args: string[]
  ): Promise<{ ms: number; peakBytes: number; output: string }> {
    // Extra certificates slow Node's start.
    const env = {
      ...scratchEnvironment(place.home),
      NODE_EXTRA_CA_CERTS: undefined,
      ...(place.storePath && { COPPICE_HOME: place.storePath }),
    };
    const words = [
      '--require',
      join(this.folder, 'report-memory.cjs'),
      ...(args.length > 0 ? [join(ROOT, 'dist/cli.js'), ...args] : ['-e', '']),
    ];
    const start = performance.now();
    const { stdout, stderr } = await promisify(execFile)(this.peer.node, words, {
      env,
      cwd: place.cwd,
      maxBuffer: Infinity,
    });
    return {
      ms: performance.now() - start,
      peakBytes: Number(/\d+$/.exec(stderr)?.[0]) * 1024,
      output: stdout,
    };
  }

  private contender<Works extends object>(name: string): Works {
    const call = async (work: string, args: unknown[]): Promise<unknown> =>
      JSON.parse(
        await this.node('--expose-gc', join(this.folder, 'probe.mjs'), name, work, JSON.stringify(args)),
      );
    return new Proxy({} as Works, {
      get:
        (_, work: string) =>
        (...args: unknown[]) =>
          call(work, args),
    });
  }
}

/** Writes that are still on their way to the disk would slow whoever is measured next. */
export async function flush(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

export async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder, { recursive: true })) {
    const item = await stat(join(folder, name));
    if (item.isFile()) bytes += item.size;
  }
  return bytes;
}
