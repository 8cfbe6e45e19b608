// A program that speaks the Agent Client Protocol, as an agent.
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { Agent, AgentEvent, AgentTask, Folder } from '../agent';
import { carry, compact } from '../builtin/summaries';
import type { AgentOptions } from '../shown';
import { requireFolder } from './folder';
import type { LiveSession } from './live-session';
import { Opener } from './opener';
import { nameOfValue } from './options';
import type { AgentProcesses } from './processes';
import { blocksOf, promptIn } from './prompt';
import { PromptExchange } from './prompt-exchange';
import { answerAside, Summariser } from './without-tools';

export class ProgramAgent implements Agent {
  readonly id: string;
  readonly name: string;
  readonly program: string;

  constructor(
    private readonly processes: AgentProcesses,
    /** These outrank the session's. */
    private readonly given: AgentOptions,
  ) {
    ({ name: this.name, id: this.id } = processes.program);
    this.program = this.id;
  }

  admit(folder: Folder | undefined): void {
    requireFolder(this.name, folder);
  }

  async *work(asked: AgentTask): AsyncGenerator<AgentEvent, void> {
    const task = { ...asked, options: { ...asked.options, ...this.given } };
    const { goal } = task;
    const folder = requireFolder(this.name, task.folder);
    if (goal.type === 'answer') return yield* this.answer(task, folder);
    if (goal.type === 'aside') return yield* answerAside(this.processes, task);
    const model = new Summariser(this.processes, task);
    if (goal.type === 'carry') yield* carry(model, task, goal, model.window);
    else yield* compact(model, task, goal.focus, model.window);
  }

  private async *answer(task: AgentTask, folder: string): AsyncGenerator<AgentEvent, void> {
    const { processes } = this;
    const { link, path, signal } = task;
    const opener = new Opener(processes, task, folder);
    const abandon = (): void => void opener.session?.connection.end();
    let session: LiveSession;
    let prompt: ContentBlock[];
    signal.addEventListener('abort', abandon);
    try {
      session = yield* opener.open();
      yield* processes.tune(session, task.options);
      const said = [...opener.history, ...(await promptIn(await link.opening(), path.blobs))];
      if (!session.takesImages && said.some(({ images }) => images.length > 0))
        yield {
          type: 'notice',
          text: `${this.name} takes no images, so it was told that they were left out.`,
        };
      yield { type: 'introduction', text: introduce(session) };
      prompt = blocksOf(said, session.takesImages);
      // From here on, Stop asks the agent first.
      opener.session = undefined;
    } catch (error) {
      if (!signal.aborted) processes.noteFailure(error);
      throw error;
    } finally {
      signal.removeEventListener('abort', abandon);
      await opener.session?.connection.end();
    }
    yield* this.exchange(session, task, prompt);
  }

  private async *exchange(
    session: LiveSession,
    task: AgentTask,
    prompt?: ContentBlock[],
  ): AsyncGenerator<AgentEvent, void> {
    const { processes } = this;
    let isSound = false;
    try {
      await task.link.begin(session.id, () => processes.fileOf(session));
      session.onWake = () => void this.wake(session, task);
      yield* new PromptExchange(session, task, processes.timeouts).play(prompt);
      isSound = true;
    } catch (error) {
      if (task.signal.aborted) isSound = true;
      else processes.noteFailure(error);
      throw error;
    } finally {
      // Programs leave commands running when they are stopped, so one that may have any is ended with them.
      if (isSound && !(task.signal.aborted && session.hasCalled)) processes.park(session);
      else await session.connection.end();
    }
  }

  /** It has gone back to work with no prompt. Where no run can follow it, it is ended. */
  private async wake(session: LiveSession, { wake }: AgentTask): Promise<void> {
    const take = (): LiveSession | undefined => this.processes.take((it) => it === session && it.isAwake);
    const exchange = this.exchange.bind(this);
    const isFollowed = await wake({
      name: this.name,
      program: this.program,
      async *work(task) {
        if (take()) yield* exchange(session, task);
      },
    });
    if (!isFollowed) await take()?.connection.end();
  }
}

function introduce({ program, options }: LiveSession): string {
  if (program.asksNoPermission) return `${program.name}, which asks for no permission`;
  const mode = options.find(({ kind }) => kind === 'mode');
  return mode ? `${program.name}, in the mode “${nameOfValue(mode)}”` : program.name;
}
