// A program as a bare model, for a summary or a side question. It gets a session apart, in an empty folder.
import { CoppiceError } from '../../tree/errors';
import type { AgentEvent, AgentTask } from '../agent';
import type { Model, ModelEvent, ModelRequest } from '../builtin/model';
import { dialectOf } from './dialects/dialects';
import { EmptyFolder } from './folder';
import type { LiveSession } from './live-session';
import type { AgentProcesses } from './processes';
import { blocksOf, pathAsText, promptIn, type Said } from './prompt';
import { PromptExchange } from './prompt-exchange';

const ASIDE = 'This is a side question. You have no tools for it, so answer from the conversation alone.';

export class Summariser implements Model {
  readonly name: string;
  /** What any agent's model leaves beside the agent's own instructions. */
  readonly window = 64_000;
  readonly takesImages = false;
  readonly takesTools = false;

  constructor(
    private readonly processes: AgentProcesses,
    private readonly task: AgentTask,
  ) {
    this.name = processes.program.name;
  }

  stream({ messages }: ModelRequest): AsyncGenerator<ModelEvent> {
    const said = messages.map(({ text }) => ({ text, images: [] }));
    return askWithoutTools(this.processes, this.task, said);
  }
}

export async function* answerAside(
  processes: AgentProcesses,
  task: AgentTask,
): AsyncGenerator<AgentEvent, void> {
  const { path, link } = task;
  const earlier = (await path.context()).slice(0, -1);
  const history = earlier.length > 0 ? [await pathAsText(earlier, path.blobs)] : [];
  const question = await promptIn(await link.opening(), path.blobs);
  yield* askWithoutTools(processes, task, [...history, { text: ASIDE, images: [] }, ...question]);
}

async function* askWithoutTools(
  processes: AgentProcesses,
  { path, signal, options }: AgentTask,
  said: Said[],
): AsyncGenerator<ModelEvent, void> {
  const dialect = dialectOf(processes.program);
  const folder = await EmptyFolder.make();
  let session: LiveSession | undefined;
  const abandon = (): void => void session?.connection.end();
  signal.addEventListener('abort', abandon);
  try {
    const terms = await dialect.withoutTools?.(processes.siteAt(folder.path));
    signal.throwIfAborted();
    session = processes.startUnseen(folder.path, terms ?? {});
    // Nothing takes an unknown program's tools away, so it is ended as it reaches for one.
    if (!terms) session.onCall = abandon;
    await session.greet();
    await session.create();
    if (options.model !== undefined) await session.choose('model', options.model);
    const refusing = {
      path,
      signal,
      approve: () => Promise.resolve({ isAllowed: false }),
      onSteer: () => undefined,
    };
    const exchange = new PromptExchange(session, refusing, processes.timeouts);
    for await (const event of exchange.play(blocksOf(said, session.takesImages))) {
      if (event.type === 'text' || event.type === 'reasoning' || event.type === 'progress') yield event;
      else if (event.type === 'reply' && !event.toolCalls) yield event;
    }
  } catch (error) {
    if (!session?.onCall || !session.hasCalled) throw error;
    throw new CoppiceError(
      `${processes.program.name} began to use a tool where none may run, and was ended.`,
    );
  } finally {
    signal.removeEventListener('abort', abandon);
    await session?.connection.end();
    await folder.remove();
  }
}
