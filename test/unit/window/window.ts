// A window without the editor: the real engine and agent, a scripted server, and chats that keep marks as the editor does.
import { onTestFinished } from 'vitest';
import { BuiltinAgent } from '../../../src/agents/builtin/agent';
import { EndpointModel } from '../../../src/agents/builtin/endpoint/model';
import { engineFor, Window } from '../../../src/editor/window/window';
import { WindowState } from '../../../src/editor/window/window-state';
import { ModelServer } from '../../support/model-server';
import { scratchFolder, scratchStore } from '../../support/sessions';

export const GREEK = ['alpha', 'beta', 'gamma'];

export async function startModel(options = {}) {
  const model = await new ModelServer(options).start();
  onTestFinished(() => model.stop());
  return model;
}

export class TestWindow extends Window {
  constructor(readonly options) {
    const { store, model, workspace, storage, listed, isTrusted = true, agent, files } = options;
    const server = { name: 'Local', baseUrl: model.baseUrl };
    const agents = {
      find: async (id = 'scripted') =>
        new BuiltinAgent(
          new EndpointModel(server, { id, contextWindow: 128_000, images: true, tools: true, ...listed }),
          { id, ...agent },
        ),
      idOf: async ({ id }) => id,
    };
    const surroundings = { workspace: workspace ?? scratchFolder(), home: scratchFolder(), env: {} };
    const state = new WindowState({
      get: (key) => storage.get(key),
      update: (key, value) => storage.set(key, value),
    });
    const host = { workspace, isTrusted: () => isTrusted, surroundings: () => surroundings, agents, files };
    super(engineFor(store, host, state), state);
    onTestFinished(() => this.close());
  }

  get model() {
    return this.options.model;
  }

  get store() {
    return this.engine.store;
  }

  get session() {
    return this.current.session;
  }

  /** Runs a command that starts a run, to its end. Approvals get `decision`. */
  async finish(command, { decision = 'once', ...origin } = {}) {
    const asked = [];
    const onUpdate = ({ approval }) => {
      if (!approval) return;
      asked.push(approval);
      void this.run({ type: 'approve', id: approval.id, decision });
    };
    const outcome = await this.run(command, { onUpdate, ...origin });
    return { ...(outcome.type === 'started' ? await outcome.finished : outcome), asked };
  }

  /** As from the prompt box. Returns the prompts that the model received. */
  async ask(text, more = {}) {
    const { type, message } = await this.finish({ type: 'prompt', text, ...more });
    if (type === 'failed') throw new Error(message);
    return this.model.lastRequest.prompts;
  }

  /** Starts a reply that hangs after its first words. */
  async stream(text = 'slow', send = (command, origin) => this.run(command, origin)) {
    const reply = this.model.hang('half');
    let heard;
    const firstWords = new Promise((resolve) => (heard = resolve));
    const outcome = await send({ type: 'prompt', text }, { onUpdate: heard });
    await firstWords;
    return { ...outcome, ...reply };
  }

  async reload() {
    await this.close();
    const reloaded = new TestWindow(this.options);
    await reloaded.reopen();
    return reloaded;
  }
}

export async function openWindow(options = {}) {
  const model = options.model ?? (await startModel());
  return new TestWindow({ store: scratchStore(), workspace: null, storage: new Map(), ...options, model });
}

export async function windowWith(prompts, options) {
  const window = await openWindow(options);
  for (const text of prompts) await window.ask(text);
  return window;
}

export class TestChat {
  /** The marks on its responses. */
  marks = [];
  unanswered = [];
  readonly chatId = crypto.randomUUID();

  constructor(public window) {}

  /** `end` waits for any run, and gives the response its mark. */
  async begin(command, origin = {}) {
    const { chats } = this.window;
    const history = { mark: this.marks.at(-1), unanswered: this.unanswered, chatId: this.chatId };
    const outcome = await this.window.run(command, {
      ...origin,
      at: chats.locate(history, command.type === 'prompt'),
    });
    const finish = chats.arrive(history, outcome);
    const end = async () => {
      await outcome.finished;
      this.marks.push(
        finish(outcome.run ? { sessionId: outcome.run.session.id, entryId: outcome.run.at } : outcome.place),
      );
      this.unanswered = [];
      return outcome;
    };
    return { ...outcome, end };
  }

  async run(command) {
    return (await this.begin(command)).end();
  }

  async ask(text) {
    const { type, message } = await this.run({ type: 'prompt', text });
    if (type === 'failed') throw new Error(message);
    return this.window.model.lastRequest.prompts;
  }

  /** The editor's own `/fork`. */
  copy() {
    return Object.assign(new TestChat(this.window), { marks: [...this.marks] });
  }

  /** The editor's Edit or Retry of the request that is this many from the end. */
  edit(text, back = 1) {
    this.marks.length -= back;
    return this.ask(text);
  }
}

export async function chatOf(prompts, window) {
  const chat = new TestChat(window ?? (await openWindow()));
  for (const text of prompts) await chat.ask(text);
  return chat;
}

/** The chat that a redraw puts in the panel. */
export function redrawn(window) {
  const mark = { ...window.current.place, id: crypto.randomUUID() };
  window.chats.redrawn(window.current.place, mark.id);
  return Object.assign(new TestChat(window), { marks: [mark] });
}
