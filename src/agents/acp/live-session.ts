// One of an agent's sessions, in a process of its own.
import { realpathSync } from 'node:fs';
import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { CoppiceError } from '../../tree/errors';
import { RECALL_SERVER } from '../recall';
import type { AgentOption, Controls, OptionKind } from '../shown';
import { Connection, type Greeting, RefusalError } from './connection';
import { type Terms, textIn } from './dialects/dialect';
import { dialectOf } from './dialects/dialects';
import type { Machine } from './launch';
import { isWork, type News } from './news';
import { type Setting, settingsIn, withOptions } from './options';
import type { Program } from './programs';

const newSession = withOptions.extend({
  sessionId: z.string().min(1),
  _meta: z
    .object({ piAcp: z.object({ startupInfo: z.string() }) })
    .optional()
    .catch(undefined),
});

export class LiveSession {
  readonly connection: Connection;
  /** The folder as an agent in a terminal would see it, and as its files name it: with links followed. */
  readonly cwd: string;
  id = '';
  /** Its file, where Coppice knows of one. */
  file: string | undefined;
  /** In US dollars, for the whole session: as it last reported, and as far as replies have that. */
  cost = { reported: 0, taken: 0 };
  isUnused = true;
  hasCalled = false;
  /** Its options as it was created with them. */
  initial: AgentOption[] | undefined;
  commands: Controls['commands'] = [];
  onCommands: (() => void) | undefined;
  onCall: (() => void) | undefined;
  /** For work that begins between turns. Without it that is dropped, as a loaded session's replay is. */
  onWake: (() => void) | undefined;
  private listener: ((news: News) => void) | undefined;
  /** What it has sent since it woke, for the next listener. */
  private backlog: News[] | undefined;
  private settings: Setting[] = [];
  private greeting: Greeting | undefined;
  /** pi's adapter sends this as if the model had said it. */
  private banner: string | undefined;

  constructor(
    readonly program: Program,
    machine: Machine,
    readonly folder: string,
    readonly terms: Terms,
    private readonly patienceMs: number,
  ) {
    this.cwd = realpathSync(folder);
    this.connection = new Connection(program, machine, folder, {
      env: terms.env,
      hear: (news) => this.hear(news),
    });
  }

  get options(): AgentOption[] {
    return this.settings.map(({ change, ...option }) => option);
  }

  get takesImages(): boolean {
    return this.greeting?.agentCapabilities?.promptCapabilities?.image ?? false;
  }

  get takesSteers(): boolean {
    return this.greeting?._meta?.steering.supported ?? false;
  }

  get isAwake(): boolean {
    return this.backlog !== undefined;
  }

  isFor(folder: string, terms: Terms): boolean {
    return this.folder === folder && JSON.stringify(this.terms) === JSON.stringify(terms);
  }

  listen(listener: ((news: News) => void) | undefined): void {
    this.listener = listener;
    if (!listener) return;
    this.backlog?.forEach((news) => listener(news));
    this.backlog = undefined;
  }

  /** What it has cost since this was last called. */
  takeCost(): number {
    const { reported, taken } = this.cost;
    this.cost.taken = reported;
    return reported - taken;
  }

  async greet(): Promise<void> {
    this.greeting = await this.connection.greet(this.patienceMs);
  }

  async create(): Promise<void> {
    const { mode, meta: _meta } = this.terms;
    const answer = await this.request(
      'session/new',
      { cwd: this.cwd, mcpServers: this.servers, _meta },
      newSession,
    );
    this.id = answer.sessionId;
    this.settings = settingsIn(answer);
    this.banner = answer._meta?.piAcp.startupInfo;
    if (mode !== undefined && this.offers('mode', mode)) await this.choose('mode', mode);
    this.initial = this.options;
  }

  async resume(sessionId: string): Promise<void> {
    const { loadSession, sessionCapabilities } = this.greeting?.agentCapabilities ?? {};
    const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
    if (!method) throw new RefusalError(`${this.program.name} cannot take up an earlier session.`);
    const params = { sessionId, cwd: this.cwd, mcpServers: this.servers, _meta: this.terms.meta };
    this.settings = settingsIn(await this.request(method, params, withOptions));
    this.id = sessionId;
    this.isUnused = false;
  }

  offers(kind: OptionKind, value: string): boolean {
    const setting = this.settings.find((it) => it.kind === kind);
    return setting?.value === value || (setting?.values.some((it) => it.value === value) ?? false);
  }

  async choose(kind: OptionKind, value: string): Promise<void> {
    const setting = this.settings.find((it) => it.kind === kind);
    if (!setting || !this.offers(kind, value)) {
      const others = setting?.values.map((it) => it.value).join(', ');
      throw new CoppiceError(
        `${this.program.name} has no ${kind} “${value}”. ${others ? `It has: ${others}.` : 'It offers no choice of one.'}`,
      );
    }
    if (setting.value === value) return;
    const [method, params] = setting.change(value);
    const answer = await this.request(method, { sessionId: this.id, ...params }, withOptions);
    setting.value = value;
    if (answer.configOptions?.length) this.settings = settingsIn(answer);
  }

  private get servers(): acp.McpServer[] {
    const { recall } = this.terms;
    if (!recall) return [];
    return [
      {
        ...recall,
        name: RECALL_SERVER,
        env: Object.entries(recall.env).map(([name, value]) => ({ name, value })),
      },
    ];
  }

  private request<T>(method: string, params: object, schema: z.ZodType<T>): Promise<T> {
    return this.connection.request(method, params, schema, this.patienceMs);
  }

  private hear(news: News): void {
    if (news.type !== 'update') return this.pass(news);
    const { sessionId, update } = news;
    if (this.id && sessionId !== this.id) return undefined;
    const before = this.options;
    this.note(update);
    const changed = this.settings.filter(({ kind, value }) =>
      before.some((it) => it.kind === kind && it.value !== value),
    );
    if (changed.length > 0)
      return this.pass({
        type: 'options',
        options: Object.fromEntries(changed.map((it) => [it.kind, it.value])),
      });
    if (this.banner !== undefined && textIn(update)?.text === this.banner) return undefined;
    return this.pass(dialectOf(this.program).statusIn?.(update) ?? news);
  }

  private note(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'available_commands_update':
        this.commands = update.availableCommands.map(({ name, description, input }) => ({
          name,
          description,
          argument: input?.hint,
        }));
        return this.onCommands?.();
      case 'config_option_update':
        this.settings = settingsIn(withOptions.parse(update));
        break;
      case 'current_mode_update':
        for (const setting of this.settings)
          if (setting.kind === 'mode') setting.value = update.currentModeId;
        break;
      case 'usage_update':
        if (update.cost?.currency === 'USD') this.cost.reported = update.cost.amount;
        break;
      case 'tool_call':
        this.hasCalled = true;
        return this.onCall?.();
      default:
    }
    return undefined;
  }

  private pass(news: News): void {
    if (this.listener) this.listener(news);
    else if (this.backlog) this.backlog.push(news);
    else if (this.onWake && isWork(news)) {
      this.backlog = [news];
      this.onWake();
    } else if (news.type === 'question') news.answer();
  }
}
