// Coppice's own agent: a model and a few tools. Each request is rebuilt from the journal.
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import type { Agent, AgentEvent, AgentTask, Situation, Steer } from '../agent';
import { TooLongError } from '../errors';
import type { Recall } from '../recall';
import type { RequestPreview } from '../shown';
import { ToolsRefusedError } from './endpoint/server';
import { instructionsFor } from './instructions';
import { messagesFor, textOf } from './messages';
import type { Model, ModelRequest } from './model';
import { carry, compact } from './summaries';
import { planCompaction } from './summary-plan';
import { estimateTokens, sizeOf, tokensIn } from './tokens';
import { type Documents, UTF8_FILES } from './tools/documents';
import { recallTools } from './tools/recalling';
import type { Tool } from './tools/tool';
import { callTool, toolsFor } from './tools/toolbox';

const DEFAULT_MAX_STEPS = 25;
/** In tokens. With less, not even a summary can be made. */
const LEAST_ROOM = 256;

export interface BuiltinOptions {
  id?: string;
  /** Requests for one prompt before a pause. */
  maxSteps?: number;
  documents?: Documents;
  /** Tools that the surface lends, such as those attached to a prompt in the editor's chat. */
  extraTools?: Tool[];
  recall?: Recall;
}

export class BuiltinAgent implements Agent {
  constructor(
    private readonly model: Model,
    private readonly options: BuiltinOptions = {},
  ) {}

  get id(): string | undefined {
    return this.options.id;
  }

  get name(): string {
    return this.model.name;
  }

  async *work(task: AgentTask): AsyncGenerator<AgentEvent, void> {
    const { goal } = task;
    await this.model.load?.(task.signal);
    if (goal.type === 'answer') return yield* this.answer(task);
    if (goal.type === 'aside') return yield* this.answerAside(task);
    const { room } = await this.prepare(task);
    if (goal.type === 'carry') return yield* carry(this.model, task, goal, room);
    const isAnswerWaiting = yield* compact(this.model, task, goal.focus, room);
    if (isAnswerWaiting) yield* this.answer(task);
  }

  async preview(situation: Situation): Promise<RequestPreview> {
    const { instructions = '', tools = [], messages } = await this.requestFor(situation);
    const described = tools.map((tool) => JSON.stringify(tool)).join('\n');
    const parts: RequestPreview['parts'] = [
      { role: 'instructions', text: instructions, tokens: tokensIn(instructions) },
      { role: 'tools', text: described, tokens: sizeOf({ tools, messages: [] }) },
      ...messages.map((it) => ({ role: it.role, text: textOf(it), tokens: estimateTokens([it]) })),
    ];
    return { parts: parts.filter(({ tokens }) => tokens > 0), window: this.model.window };
  }

  /** It may read, as in a folder that is not its session's. */
  private answerAside(task: AgentTask): AsyncGenerator<AgentEvent, void> {
    const { folder } = task;
    const reader = new BuiltinAgent(this.model, { ...this.options, extraTools: [] });
    return reader.answer({
      ...task,
      folder: folder?.standing === 'own' ? { ...folder, standing: 'other' } : folder,
    });
  }

  private async *answer(task: AgentTask): AsyncGenerator<AgentEvent, void> {
    const { maxSteps = DEFAULT_MAX_STEPS } = this.options;
    const steers: Steer[] = [];
    task.onSteer((steer) => steers.push(steer));
    for (let step = 0; step < maxSteps; step++) {
      for (const steer of steers.splice(0)) yield { type: 'steer', ...steer };
      const { request, room } = await this.prepare(task);
      await this.requireFit(task, request, room);
      const calls = [];
      try {
        for await (const event of this.model.stream(request, task.signal)) {
          if (event.type === 'reply') calls.push(...(event.toolCalls ?? []));
          yield event;
        }
      } catch (error) {
        if (!(error instanceof ToolsRefusedError)) throw error;
        yield { type: 'notice', text: `${this.name} takes no tools, so it cannot read or change files.` };
        continue;
      }
      if (calls.length === 0 && steers.length === 0) return;
      for (const call of calls) {
        task.signal.throwIfAborted();
        yield* callTool(this.toolsIn(task), call, task, room);
      }
      task.signal.throwIfAborted();
    }
    yield { type: 'notice', text: `Paused after ${count(maxSteps, 'step')}.` };
  }

  private toolsIn({ folder }: Situation): Tool[] {
    const { documents = UTF8_FILES, extraTools = [], recall } = this.options;
    const server = folder?.standing === 'own' ? recall?.(folder.root, folder.origin) : undefined;
    return this.model.takesTools
      ? toolsFor(folder, documents, [...(server ? recallTools(server) : []), ...extraTools])
      : [];
  }

  private async requestFor(situation: Situation): Promise<ModelRequest> {
    const { path, folder } = situation;
    return {
      instructions: await instructionsFor(folder, this.options.documents ?? UTF8_FILES),
      tools: this.toolsIn(situation).map((tool) => tool.definition),
      messages: await messagesFor(this.model, await path.context(), path.blobs),
    };
  }

  /** `room` is what the instructions and tools leave for the conversation. */
  private async prepare(task: AgentTask): Promise<{ request: ModelRequest; room: number }> {
    const request = await this.requestFor(task);
    const taken = sizeOf({ ...request, messages: [] });
    const { name, window } = this.model;
    if (window - taken >= LEAST_ROOM) return { request, room: window - taken };
    throw new CoppiceError(
      `The instructions and tools alone take about ${count(taken, 'token')}, and ${name} has room for ${count(window, 'token')}, so nothing was sent. Shorten the workspace's instructions (AGENTS.md), or pick a model with a larger window.`,
    );
  }

  private async requireFit({ path }: AgentTask, { messages }: ModelRequest, room: number): Promise<void> {
    const size = estimateTokens(messages);
    if (size <= room) return;
    const { pieces } = await planCompaction(await path.context(), path.blobs, this.model.window, room);
    throw new TooLongError(
      `This branch is about ${count(size, 'token')}, and ${this.name} has room for ${count(room, 'token')}. Nothing was cut or sent. Compacting takes ${count(pieces.length, 'request')}; your prompt is kept, and is answered afterwards.`,
    );
  }
}
