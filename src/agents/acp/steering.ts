// Messages on their way into a running turn: the user's steers, and their reasons for refusing a call.
import * as z from 'zod';
import type { AgentEvent, Path, Steer } from '../agent';
import type { LiveSession } from './live-session';
import { blocksOf, saidIn } from './prompt';

const answer = z.object({ outcome: z.string() });
/** Without it, a steer that comes as the turn ends starts a turn that nobody waits for. */
const _meta = { steering: { idleBehavior: 'promptRequired' } };

export class Steering {
  /** By the call that was refused. */
  private readonly reasons = new Map<string, Steer>();
  /** The program has these, and its model has not shown that it has. */
  private taken: Steer[] = [];
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: LiveSession,
    private readonly path: Pick<Path, 'blobs'>,
  ) {}

  /** One that the program does not take is simply never heard. */
  send(steer: Steer): void {
    const { connection, id: sessionId, takesImages } = this.session;
    const inject = async (): Promise<void> => {
      const prompt = blocksOf(await saidIn(steer, this.path.blobs), takesImages);
      const { outcome } = await connection.request('_session/steering', { sessionId, prompt, _meta }, answer);
      if (outcome === 'injected' || outcome === 'startedNewTurn') this.taken.push(steer);
    };
    this.sending = this.sending.then(inject).catch(() => undefined);
  }

  /** The protocol's refusal has no room for a reason, so that follows the call's result. */
  noteReason(callId: string, text: string): void {
    this.reasons.set(callId, { text, attachments: [] });
  }

  afterResult(callId: string): void {
    const reason = this.reasons.get(callId);
    if (reason && this.session.takesSteers) this.send(reason);
  }

  /** Call it when the model goes on with no call open. */
  *heard(): Generator<AgentEvent, void> {
    for (const steer of this.taken.splice(0)) {
      for (const [callId, reason] of this.reasons) if (reason === steer) this.reasons.delete(callId);
      yield { type: 'steer', ...steer };
    }
  }

  /** A turn that was cut short has dropped what it had taken. */
  async *atEnd(isWhole: boolean): AsyncGenerator<AgentEvent, void> {
    await this.sending;
    if (isWhole) yield* this.heard();
    this.taken = [];
  }

  /** What has to go as a prompt, since the turn ended without it. */
  takeReasons(): string {
    const texts = [...this.reasons.values()].map(({ text }) => text);
    this.reasons.clear();
    return texts.join('\n\n');
  }
}
