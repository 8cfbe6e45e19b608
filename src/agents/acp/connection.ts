// One running program. Whatever goes wrong with it becomes an error that says what to do.
import { setImmediate as afterMicrotasks } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { CoppiceError } from '../../tree/errors';
import { count, previewOf } from '../../tree/text';
import { readableError, SignInError } from '../errors';
import type { ApprovalAnswer } from '../shown';
import { Child } from './child';
import { dialectOf } from './dialects/dialects';
import { type Launch, launchOf, type Machine } from './launch';
import type { Asking, News } from './news';
import { nodeAdvice } from './node-version';
import type { Program } from './programs';
import { filledIn, form, optionFor } from './questions';
import { LONGEST_MESSAGE, wireTo } from './wire';

const SIGN_IN_REQUIRED = -32000;

const greeting = z.object({
  protocolVersion: z.number(),
  _meta: z
    .object({ steering: z.object({ supported: z.boolean() }) })
    .optional()
    .catch(undefined),
  agentCapabilities: z
    .object({
      loadSession: z.boolean().nullish(),
      promptCapabilities: z.object({ image: z.boolean().nullish() }).nullish(),
      sessionCapabilities: z.object({ resume: z.object({}).nullish() }).nullish(),
    })
    .nullish(),
  authMethods: z
    .array(
      z.object({
        id: z.string(),
        name: z.string(),
        description: z.string().nullish(),
        type: z.string().nullish(),
        args: z.array(z.string()).nullish(),
        env: z.record(z.string(), z.string()).nullish(),
      }),
    )
    .catch([]),
});
export type Greeting = z.infer<typeof greeting>;

/** What a connection is for, unless that is a sign-in. */
export interface Work {
  env?: Record<string, string>;
  hear(news: News): void;
}

/** The program is running, and has turned a request down. */
export class RefusalError extends CoppiceError {}

export class Connection {
  readonly launch: Launch;
  /** Resolves with why, when nothing of the process is left. */
  readonly ended: Promise<Error>;
  /** The last line of its output that was no message. */
  garbage: string | undefined;
  private readonly child: Child;
  private readonly peer: acp.ClientConnection;
  private fault: Error | undefined;
  private hasGreeted = false;

  constructor(
    readonly program: Program,
    private readonly machine: Machine,
    folder: string,
    work?: Work,
  ) {
    this.launch = launchOf(program, machine);
    // The run records the files, so a hook of Coppice's in the agent need not.
    const env = { ...this.launch.env, ...work?.env, COPPICE_RECORDING: '1' };
    this.child = new Child({ ...this.launch, env }, folder, !work);
    const wire = wireTo(this.child, {
      onGarbage: (line) => (this.garbage = previewOf(line)),
      onOverflow: () => this.giveUp(`sent a message of more than ${LONGEST_MESSAGE >> 20} MB`),
    });
    const app = acp.client({ name: 'coppice' });
    if (work) listen(app, program, work);
    this.peer = app.connect(wire);
    this.ended = this.child.ended.then(async (how) => {
      const fault = (this.fault ??= await this.crash(how));
      await afterMicrotasks();
      this.peer.close(fault);
      return fault;
    });
  }

  get isAlive(): boolean {
    const { exitCode, signalCode } = this.child.process;
    return !this.fault && exitCode === null && signalCode === null;
  }

  async greet(patienceMs: number): Promise<Greeting> {
    const request: acp.InitializeRequest = {
      protocolVersion: acp.PROTOCOL_VERSION,
      // Without `notices`, adapters put their own warnings in the model's mouth.
      clientCapabilities: { auth: { terminal: true }, session: { notices: {} }, elicitation: { form: {} } },
    };
    const answer = await this.request('initialize', request, greeting, patienceMs);
    this.hasGreeted = true;
    if (answer.protocolVersion === acp.PROTOCOL_VERSION) return answer;
    throw new CoppiceError(
      `${this.program.name} speaks version ${answer.protocolVersion} of the Agent Client Protocol, and Coppice version ${acp.PROTOCOL_VERSION}. Update the older of the two.`,
    );
  }

  /** Every update that came before the answer has been heard by the time that this settles. */
  async request<T>(method: string, params: object, schema: z.ZodType<T>, patienceMs?: number): Promise<T> {
    const onHang = (ms: number): void =>
      this.giveUp(`did not answer within ${count(Math.ceil(ms / 1000), 'second')}`);
    const timer = patienceMs === undefined ? undefined : setTimeout(onHang, patienceMs, patienceMs);
    let answer: unknown;
    try {
      answer = await this.peer.agent.request(method, params);
    } catch (error) {
      throw this.fault ?? this.refusal(error);
    } finally {
      clearTimeout(timer);
      await afterMicrotasks();
    }
    const { success, data } = schema.safeParse(answer ?? {});
    if (success) return data;
    throw new CoppiceError(
      `${this.program.name} gave an answer to ${method} that the protocol does not allow. ${this.advice}`,
    );
  }

  cancel(sessionId: string): void {
    this.peer.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
  }

  async end(): Promise<void> {
    this.fault ??= new CoppiceError(`${this.program.name} was ended.`);
    await this.child.end();
    await this.ended;
  }

  private get advice(): string {
    const words = [this.launch.command, ...this.launch.args].join(' ');
    return `Try again. If it keeps happening, run \`${words}\` in a terminal to see why, or update it.`;
  }

  private get noise(): string {
    if (this.garbage === undefined) return '';
    return ` It wrote “${this.garbage}”, which is not the Agent Client Protocol: check its command and arguments.`;
  }

  private giveUp(what: string): void {
    this.fault ??= new CoppiceError(
      `${this.program.name} ${what}, and was ended.${this.noise} ${this.advice}`,
    );
    void this.end();
  }

  private async crash(how: string): Promise<CoppiceError> {
    const { program, child, hasGreeted } = this;
    const tooOld = await nodeAdvice(program, { ...this.machine, env: this.launch.env });
    // One that was killed had no time to say anything of it.
    const error = child.process.signalCode === 'SIGKILL' ? '' : child.lastError(!hasGreeted);
    const said = error && `: ${error}`;
    const what = hasGreeted ? 'ended unexpectedly' : 'could not start';
    return new CoppiceError(`${program.name} ${what} (${how}${said}).${this.noise} ${tooOld ?? this.advice}`);
  }

  private refusal(error: unknown): unknown {
    if (!(error instanceof acp.RequestError)) return error;
    if (error.code === SIGN_IN_REQUIRED && /auth|sign|log ?in|key/i.test(error.message))
      return new SignInError(this.program);
    const { details, message } = errorData.parse(error.data);
    // The protocol's name for any failure says nothing.
    const parts = [error.message.replace(/^Internal error:? ?/, ''), details ?? message ?? ''].map(
      readableError,
    );
    const said = [...new Set(parts.filter(Boolean))].join(': ') || error.message;
    return new RefusalError(`${this.program.name} says: ${previewOf(said, 600)}`);
  }
}

function listen(app: acp.ClientApp, program: Program, work: Work): void {
  app.onNotification('session/update', ({ params }) => work.hear({ type: 'update', ...params }));
  const ask = (asking: Omit<Asking, 'type' | 'answer'>): Promise<ApprovalAnswer | undefined> =>
    new Promise((answer) => work.hear({ type: 'question', ...asking, answer }));
  app.onRequest('session/request_permission', async ({ params: { toolCall, options }, signal }) =>
    optionFor(await ask({ signal, about: { toolCall, options } }), options),
  );
  app.onRequest('elicitation/create', form, async ({ params, signal }) =>
    filledIn(await ask({ signal, about: params }), params),
  );
  const { notification } = dialectOf(program);
  if (!notification) return;
  app.onNotification(notification.method, z.unknown(), ({ params }) => {
    const status = notification.statusIn(params);
    if (status) work.hear(status);
  });
}

const errorData = z.object({ details: z.string().optional(), message: z.string().optional() }).catch({});
