// A program that speaks the Agent Client Protocol, as an agent.
import type { Agent, AgentEvent, Folder, Task } from '../agent';
import { carry, compact } from '../builtin/summaries';
import { sizeOf, whenFlushed } from './flushed';
import { requireFolder } from './folder';
import type { LiveSession } from './live-session';
import { Opener } from './opener';
import { nameOfValue } from './options';
import type { AgentProcesses } from './processes';
import { blocksOf, promptIn } from './prompt';
import { PromptExchange } from './prompt-exchange';
import { Summariser } from './summariser';

export class ProgramAgent implements Agent {
  readonly name: string;
  readonly program: string;

  constructor(private readonly processes: AgentProcesses) {
    ({ name: this.name, id: this.program } = processes.program);
  }

  admit(folder: Folder | undefined): void {
    requireFolder(this.name, folder);
  }

  async *work(task: Task): AsyncGenerator<AgentEvent, void> {
    const { goal } = task;
    const folder = requireFolder(this.name, task.folder);
    if (goal.type === 'answer') return yield* this.answer(task, folder);
    const model = new Summariser(this.processes);
    if (goal.type === 'carry') yield* carry(model, task, goal, model.window);
    else yield* compact(model, task, goal.focus, model.window);
  }

  private async *answer(task: Task, folder: string): AsyncGenerator<AgentEvent, void> {
    const { processes } = this;
    const { link, path, signal } = task;
    const opener = new Opener(processes, task, folder);
    const abandon = (): void => void opener.session?.connection.end();
    let isSound = false;
    signal.addEventListener('abort', abandon);
    try {
      const session = yield* opener.open();
      await processes.tune(session);
      const prompt = await promptIn(await link.opening(), { blob: (hash) => path.blobs.find(hash) });
      const said = [...opener.history, ...prompt];
      if (!session.takesImages && said.some(({ images }) => images.length > 0))
        yield {
          type: 'notice',
          text: `${this.name} takes no images, so it was told that they were left out.`,
        };
      yield { type: 'introduction', text: introduce(session) };

      const turn = new PromptExchange(session, task, processes.timeouts);
      const from = await sizeOf(session.file);
      const findFile = async (): Promise<string | undefined> =>
        (session.file ??= await opener.findFile(session.id));
      await link.begin(session.id, async () =>
        opener.hasFile
          ? whenFlushed(findFile, from, signal.aborted ? '' : turn.transcriber.ending)
          : undefined,
      );
      // From here on, Stop asks the agent first.
      signal.removeEventListener('abort', abandon);
      signal.throwIfAborted();
      try {
        yield* turn.play(blocksOf(said, session.takesImages));
        isSound = true;
      } finally {
        isSound ||= signal.aborted;
      }
    } catch (error) {
      if (!signal.aborted) processes.noteFailure(error);
      throw error;
    } finally {
      signal.removeEventListener('abort', abandon);
      if (isSound && opener.session) processes.park(opener.session);
      else await opener.session?.connection.end();
    }
  }
}

function introduce({ program, controls }: LiveSession): string {
  if (program.asksNoPermission) return `${program.name}, which asks for no permission`;
  const mode = controls.options.find(({ kind }) => kind === 'mode');
  return mode ? `${program.name}, in the mode “${nameOfValue(mode)}”` : program.name;
}
