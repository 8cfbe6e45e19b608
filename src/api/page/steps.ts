// A turn as the steps that the conversation draws, a part at a time.
import { isUsageLimit, readableError } from '../../agents/errors';
import type { Session } from '../../sessions/session';
import { attemptOf } from '../../tree/attempts';
import { gistOf, summariseCalls } from '../../tree/calls';
import type { ConversationEntry } from '../../tree/entries';
import { folderOfTurn } from '../../tree/session-facts';
import { count } from '../../tree/text';
import type { Node, Turn } from '../../tree/turns';
import { excerpt, LONGEST_PROSE, saidIn } from './excerpt';
import type { CallLine, Remark, TurnItem } from './views';

/** Each part is one row of a virtual list, so a turn of 1,000 calls scrolls like any other. */
const ENTRIES_PER_PART = 40;

export const partsIn = (turn: Turn): number => Math.ceil(turn.size / ENTRIES_PER_PART);
export const partOf = (index: number): number => Math.floor(index / ENTRIES_PER_PART);

/** `nodes` are the whole turn's. A result makes no step of its own: it joins its call, in whichever part that is. */
export async function stepsIn(
  session: Session,
  nodes: Node[],
  part: number,
  around?: string,
): Promise<TurnItem[]> {
  const start = part * ENTRIES_PER_PART;
  const end = start + ENTRIES_PER_PART;
  const folder = attemptOf(nodes[0]?.turn)?.folder ?? folderOfTurn(session.header, nodes[0]?.turn);
  const steps: TurnItem[] = [];
  const unanswered = new Map<string | undefined, CallLine>();
  const answer = ({ id, body }: ConversationEntry): boolean => {
    const call = unanswered.get(body.callId);
    if (call)
      Object.assign(call, { resultId: id, isError: body.isError ?? false, isRefused: body.isRefused });
    return unanswered.delete(body.callId);
  };

  // In batches, so that megabytes of tool output are never in memory at once.
  for await (const entries of session.source.entries(nodes.slice(start, end))) {
    for (const entry of entries) {
      if (entry.type !== 'tool_result') steps.push(...stepsOf(entry, folder, unanswered, around));
      else if (!answer(entry) && part === 0) steps.push({ type: 'note', ...saidIn(entry, around) });
    }
  }
  const later = unanswered.size > 0 ? nodes.slice(end).filter(({ head }) => head.type === 'tool_result') : [];
  for await (const entries of session.source.entries(later.slice(0, unanswered.size + ENTRIES_PER_PART)))
    entries.forEach(answer);
  // A program that retries records its error each time.
  return grouped(steps.filter(({ type }, index) => type !== 'error' || steps[index + 1]?.type !== 'error'));
}

function stepsOf(
  entry: ConversationEntry,
  folder: string | null,
  unanswered: Map<string | undefined, CallLine>,
  around: string | undefined,
): TurnItem[] {
  const said = saidIn(entry, around, LONGEST_PROSE);
  if (entry.type === 'note' && entry.isSteer) return [{ type: 'steer', ...said }];
  if (entry.type === 'prompt' || entry.type === 'note') return [{ type: entry.type, ...said }];
  if (entry.type === 'branch_summary' && entry.transfer) return [{ type: 'transfer', ...said }];
  if (entry.type !== 'reply') return [{ type: 'summary', ...said }];

  const { text, attachments, reasoning, toolCalls = [], error } = entry.body;
  const only = (text: string): typeof said => ({
    ...said,
    ...excerpt(text, around, LONGEST_PROSE),
    attachments: [],
  });
  const steps: TurnItem[] = [];
  if (reasoning) steps.push({ type: 'reasoning', ...only(reasoning) });
  if (text.trim() || attachments) steps.push({ type: 'reply', ...said });
  for (const [index, call] of toolCalls.entries()) {
    const line: CallLine = {
      type: 'call',
      ...gistOf(call, folder),
      entryId: entry.id,
      index,
      isError: false,
    };
    unanswered.set(call.id, line);
    steps.push(line);
  }
  if (error) steps.push({ type: 'error', isUsageLimit: isUsageLimit(error), ...only(readableError(error)) });
  return steps;
}

function grouped(steps: TurnItem[]): TurnItem[] {
  const groups: TurnItem[] = [];
  let run: (CallLine | Remark)[] = [];
  const endRun = (): void => {
    const calls = run.filter((step) => step.type === 'call');
    const done = calls.filter(({ resultId, isError }) => resultId && !isError);
    const summary = summariseCalls(done) || count(calls.length, 'tool call');
    groups.push(...(calls.length > 1 ? [{ type: 'activity', summary, steps: run } as const] : run));
    run = [];
  };
  for (const step of steps) {
    if (step.type === 'call' || step.type === 'reasoning' || step.type === 'note') run.push(step);
    else {
      endRun();
      groups.push(step);
    }
  }
  endRun();
  return groups;
}
