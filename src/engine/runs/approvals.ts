import * as z from 'zod';
import type { ApprovalAnswer, ApprovalRequest, Field } from '../../agents/shown';
import { attemptOf } from '../../tree/attempts';
import { CoppiceError } from '../../tree/errors';
import type { Run } from './run';

/** How the user answers an approval. `reason` goes with a refusal; `choice` and `values` with what asks for them. */
export const DECISION = {
  decision: z.enum(['once', 'session', 'deny']),
  reason: z.string().optional(),
  choice: z.string().optional(),
  values: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
};
export type Decision = z.infer<z.ZodObject<typeof DECISION>>;

export interface Approval extends ApprovalRequest {
  id: string;
  run: Run;
  /** Aborts when the question no longer waits for an answer. */
  signal: AbortSignal;
}

/** By session or attempt: the kinds of request that need no approval. Never in a journal, which anyone may write. */
export interface Allowed {
  get(scope: string): string[] | undefined;
  set(scope: string, kinds: string[]): unknown;
}

/** The questions that runs are waiting on. Any surface may answer one. */
export class Approvals {
  private readonly open = new Map<string, { approval: Approval; settle(verdict: ApprovalAnswer): void }>();

  constructor(private readonly allowed: Allowed = new Map()) {}

  get waiting(): Approval[] {
    return [...this.open.values()].map(({ approval }) => approval);
  }

  /** Rejects when the run is stopped meanwhile, or the agent withdraws it. */
  async ask(
    run: Run,
    request: ApprovalRequest,
    show: (approval: Approval) => void,
    withdrawal?: AbortSignal,
  ): Promise<ApprovalAnswer> {
    const { session } = run;
    const signal = withdrawal ? AbortSignal.any([run.signal, withdrawal]) : run.signal;
    signal.throwIfAborted();
    const kinds = [session.id, scopeOf(run)].flatMap((scope) => this.allowed.get(scope) ?? []);
    if (isPlain(request) && kinds.includes(request.kind)) return { isAllowed: true };

    const answered = new AbortController();
    const approval = { ...request, id: crypto.randomUUID(), run, signal: answered.signal };
    const withdraw = (): unknown => this.answer(approval.id, { decision: 'deny' });
    signal.addEventListener('abort', withdraw);
    // An agent may crash with its question open.
    void run.ended.then(withdraw);
    const verdict = await new Promise<ApprovalAnswer>((settle) => {
      this.open.set(approval.id, { approval, settle });
      session.changes.fire();
      show(approval);
    });
    answered.abort();
    signal.removeEventListener('abort', withdraw);
    signal.throwIfAborted();
    return verdict;
  }

  /** Returns whether it was still waiting. An answer that does not fit is thrown back, and it waits on. */
  answer(id: string, decision: Decision): boolean {
    const waiting = this.open.get(id);
    if (!waiting) return false;
    const { approval } = waiting;
    const verdict = verdictOn(approval, decision);
    const scope = scopeOf(approval.run);
    if (decision.decision === 'session' && isPlain(approval))
      this.allowed.set(scope, [...(this.allowed.get(scope) ?? []), approval.kind]);
    this.open.delete(id);
    waiting.settle(verdict);
    approval.run.session.changes.fire();
    return true;
  }
}

const isPlain = ({ choices, fields }: ApprovalRequest): boolean => !choices && !fields;

/** What is allowed in an attempt holds for it and its follow-ups alone. */
function scopeOf({ session, at, isInCopy }: Run): string {
  const attempt = isInCopy ? attemptOf(session.tree.turn(at)) : undefined;
  return attempt ? `${session.id} ${attempt.raceId} ${attempt.way}` : session.id;
}

function verdictOn(
  { kind, choices, fields }: ApprovalRequest,
  { decision, reason, choice, values = {} }: Decision,
): ApprovalAnswer {
  if (decision === 'deny') return { isAllowed: false, reason: reason?.trim() || undefined };
  const chosen = choice ?? (kind === 'question' ? undefined : choices?.[0]?.value);
  if (choices && !choices.some(({ value }) => value === chosen))
    throw new CoppiceError('Pick one of the choices.');
  const given = (fields ?? []).flatMap((field) => {
    const value = Object.hasOwn(values, field.id) ? values[field.id] : undefined;
    const fault = faultIn(field, value);
    if (fault) throw new CoppiceError(fault);
    return value?.length ? [[field.id, value] as const] : [];
  });
  return { isAllowed: true, choice: choices && chosen, values: fields && Object.fromEntries(given) };
}

export function faultIn(
  { title, type, options, isRequired }: Field,
  value: string | string[] = '',
): string | undefined {
  if (value.length === 0) return isRequired ? `“${title}” needs an answer.` : undefined;
  if (Array.isArray(value) !== (type === 'several'))
    return `“${title}” takes ${type === 'several' ? 'a list' : 'one answer'}.`;
  if (type === 'number') return Number.isFinite(Number(value)) ? undefined : `“${title}” takes a number.`;
  const isOffered = (it: string): boolean =>
    options.length === 0 || options.some((option) => option.value === it);
  return [value].flat().every(isOffered) ? undefined : `“${title}” takes only its options.`;
}
