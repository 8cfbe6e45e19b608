import type { ApprovalRequest } from '../../agents/shown';
import type { Run } from './run';

export type Decision = 'once' | 'session' | 'deny';

export interface Approval extends ApprovalRequest {
  id: string;
  run: Run;
  /** Aborts when the question no longer waits for an answer. */
  signal: AbortSignal;
}

/** By session: the kinds of request that need no approval. Never in a journal, which anyone may write. */
export interface Allowed {
  get(sessionId: string): string[] | undefined;
  set(sessionId: string, kinds: string[]): unknown;
}

/** The questions that runs are waiting on. Any surface may answer one. */
export class Approvals {
  private readonly open = new Map<string, { approval: Approval; settle(isAllowed: boolean): void }>();

  constructor(private readonly allowed: Allowed = new Map()) {}

  get waiting(): Approval[] {
    return [...this.open.values()].map(({ approval }) => approval);
  }

  /** Rejects when the run is stopped meanwhile. */
  async ask(run: Run, request: ApprovalRequest, show: (approval: Approval) => void): Promise<boolean> {
    const { session, signal } = run;
    signal.throwIfAborted();
    if (this.allowed.get(session.id)?.includes(request.kind)) return true;

    const answered = new AbortController();
    const approval = { ...request, id: crypto.randomUUID(), run, signal: answered.signal };
    const withdraw = (): unknown => this.answer(approval.id, 'deny');
    signal.addEventListener('abort', withdraw);
    // An agent may crash with its question open.
    void run.ended.then(withdraw);
    const isAllowed = await new Promise<boolean>((settle) => {
      this.open.set(approval.id, { approval, settle });
      session.changes.fire();
      show(approval);
    });
    answered.abort();
    signal.removeEventListener('abort', withdraw);
    signal.throwIfAborted();
    return isAllowed;
  }

  /** Returns whether it was still waiting. */
  answer(id: string, decision: Decision): boolean {
    const waiting = this.open.get(id);
    if (!waiting) return false;
    const { kind, run } = waiting.approval;
    const { id: sessionId } = run.session;
    if (decision === 'session') this.allowed.set(sessionId, [...(this.allowed.get(sessionId) ?? []), kind]);
    this.open.delete(id);
    waiting.settle(decision !== 'deny');
    run.session.changes.fire();
    return true;
  }
}
