import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Reply, sendReply } from './model-replies';

export interface WireMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | { type: string; text?: string; image_url?: { url: string } }[] | null;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ModelRequest {
  model: string;
  messages: WireMessage[];
  tools?: { type: 'function'; function: { name: string; description: string; parameters: object } }[];
  tool_choice?: string;
  headers: IncomingHttpHeaders;
  /** The text of each user message. */
  prompts: string[];
  /** Settles when the reply has ended or the client has hung up. */
  closed: Promise<unknown>;
}

export interface ModelServerOptions {
  contextLength?: number;
  /** The items of GET /v1/models, in place of the one model `scripted`. */
  models?: object[];
  /** More members of that answer. */
  listing?: object;
  /** Requests without this key get a 401. */
  key?: string;
  /** More answers, such as `GET /api/tags`, from the request's body. */
  routes?: Record<string, (body: never) => object>;
}

/** A reply that calls one of Coppice's own tools. */
export const call = (name: string, input: object | string): Reply => ({
  toolCalls: [{ name: `coppice_${name}`, input }],
});

/** The tool results in the model's last request. */
export const resultsSeen = ({ lastRequest }: ModelServer) =>
  lastRequest.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

export function textOf({ content }: WireMessage): string {
  return typeof content === 'string'
    ? content
    : (content ?? []).flatMap((part) => part.text ?? []).join('\n');
}

const stepOf = (messages: WireMessage[]): number =>
  messages
    .slice(messages.findLastIndex(({ role }) => role === 'user'))
    .filter(({ role }) => role === 'assistant').length;

/** A scripted OpenAI-compatible server on loopback. Unless told otherwise it says "Reply to PROMPT". */
export class ModelServer {
  readonly requests: ModelRequest[] = [];
  private readonly replies: Reply[] = [];
  private readonly http = createServer((request, response) => void this.answer(request, response));
  port = 0;
  /** Where nothing is queued: the replies of a turn, which several runs can go through at once. */
  steps: Reply[] = [];

  constructor(readonly options: ModelServerOptions = {}) {}

  get baseUrl(): string {
    return `http://127.0.0.1:${this.port}/v1`;
  }

  get lastRequest(): ModelRequest {
    const request = this.requests.at(-1);
    if (!request) throw new Error('The model has received no request.');
    return request;
  }

  /** After `stop`, this comes back at the same address. */
  async start(port = this.port): Promise<this> {
    await once(this.http.listen(port, '127.0.0.1'), 'listening');
    this.port = (this.http.address() as AddressInfo).port;
    return this;
  }

  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.http.close(resolve));
    this.http.closeAllConnections();
    await closed;
  }

  /** The next replies, in order. A string is a reply of that text. */
  queue(...replies: (Reply | string)[]): void {
    this.replies.push(...replies.map((reply) => (typeof reply === 'string' ? { text: reply } : reply)));
  }

  /** Queues a reply that says `text`, then hangs until `release` gives it the rest. */
  hang(text = 'Half a reply', end?: Reply['end']): { release(rest?: string): void } {
    let release!: (rest: string) => void;
    this.queue({ text, end, rest: new Promise((resolve) => (release = resolve)) });
    return { release: (rest = '') => release(rest) };
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const {
      key,
      contextLength = 128_000,
      models = [{ id: 'scripted', context_length: contextLength }],
    } = this.options;
    const route = `${request.method} ${request.url}`;
    if (key && request.headers.authorization !== `Bearer ${key}`) {
      return sendReply(response, { status: 401, message: 'Incorrect API key provided' });
    }
    const own = this.options.routes?.[route];
    if (own)
      return sendReply(response, {
        status: 200,
        body: own((await json(request).catch(() => undefined)) as never),
      });
    if (route === 'GET /v1/models')
      return sendReply(response, {
        status: 200,
        body: { object: 'list', data: models, ...this.options.listing },
      });
    if (route !== 'POST /v1/chat/completions')
      return sendReply(response, { status: 404, message: 'Not found' });

    const body = (await json(request).catch(() => undefined)) as ModelRequest | undefined;
    if (!body) return sendReply(response, { status: 400, message: 'The body is not JSON' });
    const prompts = body.messages.filter(({ role }) => role === 'user').map(textOf);
    this.requests.push({ ...body, headers: request.headers, prompts, closed: once(response, 'close') });
    await sendReply(
      response,
      this.replies.shift() ?? this.steps[stepOf(body.messages)] ?? { text: `Reply to ${prompts.at(-1)}` },
    );
  }
}
