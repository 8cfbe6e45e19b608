// Gets an agent into a session that holds the path: the one at its tip, or else a new one.
import { describeConversions } from '../../formats/hand-back/conversions';
import type { Writer } from '../../formats/writer';
import { WRITERS } from '../../formats/writers';
import { writeWhole } from '../../store/durable';
import { ownSlot } from '../../store/pace';
import { CoppiceError } from '../../tree/errors';
import { someOf } from '../../tree/text';
import type { AgentEvent, AgentTask } from '../agent';
import { RefusalError } from './connection';
import type { Terms } from './dialects/dialect';
import type { LiveSession } from './live-session';
import type { AgentProcesses } from './processes';
import { pathAsText, type Said } from './prompt';

export class Opener {
  /** Set as soon as there is a process, so that whoever fails can end it. */
  session: LiveSession | undefined;
  /** What has to go before the prompt. */
  readonly history: Said[] = [];
  private readonly writer: Writer | undefined;
  private terms: Terms = {};

  constructor(
    private readonly processes: AgentProcesses,
    private readonly task: AgentTask,
    private readonly folder: string,
  ) {
    this.writer = WRITERS.find(({ agent }) => agent === processes.program.id);
  }

  async *open(): AsyncGenerator<AgentEvent, LiveSession> {
    const { processes, task, folder, writer } = this;
    const terms = (this.terms = await processes.termsAt(folder, task.folder?.origin));
    if (terms.pendingServers?.length) yield this.toldOfServers(terms.pendingServers);
    const last = await task.link.tip();
    // After a Stop, a program that knows its own turns still has more than text could give it.
    const tip = last && (last.isWhole || !writer) ? last.id : undefined;
    const waiting = (this.session = processes.take(({ id }) => id === tip));
    if (waiting?.isFor(folder, terms)) {
      // Whatever a terminal has added is taken in first, so that all that is new afterwards is this turn's.
      if (waiting.file !== undefined && !waiting.isAwake) await task.link.catchUp(waiting.file);
      return waiting;
    }
    await waiting?.connection.end();
    this.session = undefined;

    await this.requireTrust();
    yield { type: 'progress', text: `Starting ${processes.program.name}` };
    const resumed = tip !== undefined && (await this.resume(tip));
    if (resumed) return resumed;
    const entries = (await task.path.context()).slice(0, -1);
    if (writer && entries.length > 0) return yield* this.write(writer);

    const session =
      (this.session ??= processes.take((it) => it.isUnused && it.isFor(folder, terms))) ??
      (await this.start());
    if (!session.id) await session.create();
    if (entries.length === 0) return session;
    this.history.push(await pathAsText(entries, task.path.blobs));
    const { name } = processes.program;
    const cause = `Coppice cannot write a session of ${name}, so it got the earlier turns as text in the prompt.`;
    yield this.told([cause, ...describeConversions(entries, name)]);
    return session;
  }

  /** Its own terminal would ask this first. */
  private async requireTrust(): Promise<void> {
    const { untrusted: detail } = this.terms;
    const { name } = this.processes.program;
    const title = `Let ${name} use this project’s own settings`;
    if (detail === undefined || (await this.task.approve({ kind: 'trust', title, detail })).isAllowed) return;
    throw new CoppiceError(
      `${name} did not start, as this project’s settings would run commands. Allow that, or trust the folder in ${name}’s own terminal.`,
    );
  }

  private toldOfServers(servers: string[]): AgentEvent {
    const { name, id } = this.processes.program;
    const text = `This project’s MCP servers wait for your approval, and were not started: ${someOf(servers)}. Start ${name} in a terminal in this folder to approve them.`;
    return { type: 'notice', text, topic: `servers for ${id}` };
  }

  private async start(): Promise<LiveSession> {
    if (this.session) return this.session;
    // Starting a process blocks for some milliseconds.
    await ownSlot();
    this.task.signal.throwIfAborted();
    const session = (this.session = this.processes.start(this.folder, this.terms));
    await session.greet();
    return session;
  }

  /** Undefined if the session is gone, or has gone on elsewhere. */
  private async resume(id: string): Promise<LiveSession | undefined> {
    const file = await this.processes.findFile(id, this.folder);
    if (this.writer && !(file && (await this.task.link.catchUp(file)))) return undefined;
    const cost = file ? this.writer?.costOnResuming?.(file).catch(() => 0) : 0;
    const session = await this.start();
    try {
      const before = (await cost) ?? 0;
      session.cost = { reported: before, taken: before };
      await session.resume(id);
      session.file = file;
      return session;
    } catch (error) {
      session.cost = { reported: 0, taken: 0 };
      if (error instanceof RefusalError) return undefined;
      throw error;
    }
  }

  private async *write(writer: Writer): AsyncGenerator<AgentEvent, LiveSession> {
    const branch = await this.task.link.branch();
    const { id, path, records, conversions } = await writer.write(branch, this.processes.siteAt(this.folder));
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
