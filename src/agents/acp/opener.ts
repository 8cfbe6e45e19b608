// Gets an agent into a session that holds the path: the one at its tip, or else a new one.
import { fileOfSession } from '../../formats/finders';
import { describeConversions } from '../../formats/hand-back/conversions';
import type { Surroundings } from '../../formats/reader';
import type { Writer } from '../../formats/writer';
import { WRITERS } from '../../formats/writers';
import { writeWhole } from '../../store/durable';
import type { AgentEvent, Task } from '../agent';
import { RefusalError } from './connection';
import type { LiveSession } from './live-session';
import type { AgentProcesses } from './processes';
import { pathAsText, type Said } from './prompt';

export class Opener {
  /** Set as soon as there is a process, so that whoever fails can end it. */
  session: LiveSession | undefined;
  /** What has to go before the prompt. */
  readonly history: Said[] = [];
  private readonly writer: Writer | undefined;

  constructor(
    private readonly processes: AgentProcesses,
    private readonly task: Task,
    private readonly folder: string,
  ) {
    this.writer = WRITERS.find(({ agent }) => agent === processes.program.id);
  }

  get hasFile(): boolean {
    return this.writer !== undefined;
  }

  findFile(id: string): Promise<string | undefined> {
    return fileOfSession(this.processes.program.id, id, this.surroundings);
  }

  async *open(): AsyncGenerator<AgentEvent, LiveSession> {
    const { processes, task, folder, writer } = this;
    const tip = await task.link.tip();
    // After a Stop, a process that knows its own turns still has more than text could give it.
    const waiting = tip && (tip.isWhole || !writer) && processes.take(folder, ({ id }) => id === tip.id);
    if (waiting) return (this.session = waiting);

    yield { type: 'progress', text: `Starting ${processes.program.name}` };
    const resumed = tip?.isWhole && (await this.resume(tip.id));
    if (resumed) return resumed;
    const entries = (await task.path.context()).slice(0, -1);
    if (writer && entries.length > 0) return yield* this.write(writer);

    const session =
      (this.session ??= processes.take(folder, ({ isUnused }) => isUnused)) ?? (await this.start());
    if (!session.id) await session.create();
    if (entries.length === 0) return session;
    this.history.push(await pathAsText(entries, { blob: (hash) => task.path.blobs.find(hash) }));
    const { name } = processes.program;
    const cause = `Coppice cannot write a session of ${name}, so it got the earlier turns as text in the prompt.`;
    yield this.told([cause, ...describeConversions(entries, name)]);
    return session;
  }

  private get surroundings(): Surroundings {
    const { machine, program } = this.processes;
    return { workspace: this.folder, home: machine.home, env: { ...machine.env, ...program.env } };
  }

  private async start(): Promise<LiveSession> {
    if (this.session) return this.session;
    this.task.signal.throwIfAborted();
    const session = (this.session = this.processes.start(this.folder));
    await session.greet();
    return session;
  }

  /** Undefined if the session is gone, or has gone on elsewhere. */
  private async resume(id: string): Promise<LiveSession | undefined> {
    const file = this.hasFile ? await this.findFile(id) : undefined;
    if (this.hasFile && !(file && (await this.task.link.catchUp(file)))) return undefined;
    const cost = file ? this.writer?.costOnResuming?.(file).catch(() => 0) : 0;
    const session = await this.start();
    try {
      session.cost = (await cost) ?? 0;
      await session.resume(id);
      session.file = file;
      return session;
    } catch (error) {
      session.cost = 0;
      if (error instanceof RefusalError) return undefined;
      throw error;
    }
  }

  private async *write(writer: Writer): AsyncGenerator<AgentEvent, LiveSession> {
    const branch = await this.task.link.branch();
    const { id, path, records, conversions } = await writer.write(branch, this.surroundings);
    const session = await this.start();
    await writeWhole(
      path,
      records.map((record) => `${JSON.stringify(record)}\n`),
    );
    await session.resume(id);
    session.file = path;
    if (conversions.length > 0)
      yield this.told([`The earlier turns were converted for ${writer.name}.`, ...conversions]);
    return session;
  }

  private told(sentences: string[]): AgentEvent {
    return {
      type: 'notice',
      text: sentences.join(' '),
      topic: `conversion for ${this.processes.program.id}`,
    };
  }
}
