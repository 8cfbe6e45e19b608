// An agent as the model that writes a summary. It works in an empty folder, so no workspace lists its session.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Model, ModelEvent, ModelRequest } from '../builtin/model';
import type { AgentProcesses } from './processes';
import { PromptExchange } from './prompt-exchange';

export class Summariser implements Model {
  readonly name: string;
  /** What any agent's model leaves beside the agent's own instructions. */
  readonly window = 64_000;
  readonly takesImages = false;
  readonly takesTools = false;

  constructor(private readonly processes: AgentProcesses) {
    this.name = processes.program.name;
  }

  async *stream({ messages }: ModelRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    signal.throwIfAborted();
    const folder = await mkdtemp(join(tmpdir(), 'coppice-summary-'));
    const session = this.processes.startUnseen(folder);
    const abandon = (): void => void session.connection.end();
    signal.addEventListener('abort', abandon);
    try {
      await session.greet();
      await session.create();
      await this.processes.grant(session, ['model']);
      const turn = new PromptExchange(
        session,
        { signal, approve: () => Promise.resolve(false) },
        this.processes.timeouts,
      );
      for await (const event of turn.play(messages.map(({ text }) => ({ type: 'text', text }))))
        if (event.type === 'text') yield event;
      yield { type: 'reply' };
    } finally {
      signal.removeEventListener('abort', abandon);
      await session.connection.end();
      await rm(folder, { recursive: true, force: true });
    }
  }
}
