// The layout in which a record is a whole turn, and the history is now and then replaced.
import * as z from 'zod';
import type { Usage } from '../../tree/entries';
import { items } from '../common/documents';
import { History } from '../common/history';
import { kindOf, listOf, maybe, maybeText, maybeTime } from '../common/schemas';
import { fingerprint, skipped, type Step, unread } from '../common/thread';
import { toolCall } from '../common/tool-calls';
import { tokens, usageOf } from '../common/usage';
import type { ImportEvent, SourceFile } from '../reader';
import { parseLong } from '../source/json-lines';
import { promptSteps, statusOf, text, userInput } from './fields';

export const turnRecord = z.object({
  log_generation: z.string(),
  seq: z.number(),
  timestamp_ms: maybeTime,
  kind: z.string(),
  payload: z.object({
    id: maybeText,
    workspace_root: maybeText,
    preferences: maybe(z.object({ model: maybeText })),
    model: maybeText,
    turn: z.unknown().optional(),
    base64: maybeText,
    total_input_tokens: tokens,
    total_output_tokens: tokens,
  }),
});

const call = z.object({ id: text, name: text, arguments_json: text });
const toolStep = z.object({
  assistant: text,
  tool_calls: listOf(call),
  tool_results: listOf(z.object({ tool_call_id: text, status: maybeText, output: text, preview: text })),
});
const turn = z.object({
  kind: z.string(),
  user: userInput,
  assistant: text,
  execution: maybe(z.object({ tool_steps: listOf(toolStep) })),
  tool_call: maybe(call),
  terminal_reason: maybeText,
});
type LoggedTurn = z.infer<typeof turn>;

const compacted = z.object({ kind: z.literal('compacted_summary'), summary: text });
const state = z.object({ history: items, context_history_start: z.number().catch(0) });

const BOOKKEEPING =
  /^(session_started|preferences_changed|workspace_rebound|usage_checkpointed|recovery_checkpoint_\w+)$/;

export async function* readTurnLog(file: SourceFile, lastCommitted = Infinity): AsyncGenerator<ImportEvent> {
  const history = new History();
  let model: string | undefined;
  let chunks: Buffer[] = [];
  let contextStart = 0;
  let totals = { input: 0, output: 0 };

  function* add(
    value: unknown,
    place: { time?: number; line: number; usage?: Usage },
  ): Generator<ImportEvent> {
    const summary = compacted.safeParse(value).data?.summary;
    const next = turn.safeParse(value).data;
    if (summary !== undefined) yield* history.restate(summary, [], place.time);
    else if (next) yield* history.openTurn(likenessOf(next), '', turnSteps(next, model), place);
    else yield unread(`${kindOf(value)} turn`);
  }

  function* replace(value: unknown, place: { time?: number; line: number }): Generator<ImportEvent> {
    const next = state.safeParse(value).data;
    if (!next) {
      yield {
        type: 'warning',
        message: `The history saved at line ${place.line} is damaged, and was passed over.`,
      };
      return;
    }
    const summaryAt = next.history.findLastIndex((item) => compacted.safeParse(item).success);
    const turns = listOf(turn).parse(next.history.slice(summaryAt + 1));
    const summary = compacted.safeParse(next.history[summaryAt]).data?.summary;
    const known = yield* history.restate(summary, turns.map(likenessOf), place.time);
    for (const item of turns.slice(known.length)) yield* add(item, place);
    // Manual compaction stores no summary, so it is marked and hides nothing.
    if (next.context_history_start > contextStart) {
      yield* history.thread.add('', [{ type: 'compaction', text: '', firstKeptId: null }], place);
    }
    contextStart = next.context_history_start;
  }

  for await (const { value, line } of file.records()) {
    const record = turnRecord.safeParse(value).data;
    if (record && record.seq > lastCommitted) break;
    const place = { time: record?.timestamp_ms, line };
    model = record?.payload.preferences?.model ?? record?.payload.model ?? model;

    if (record?.kind === 'history_turn_committed') {
      // Only the session's totals so far are recorded, after each turn.
      const { total_input_tokens: input, total_output_tokens: output } = record.payload;
      const usage = usageOf(Math.max(0, input - totals.input), Math.max(0, output - totals.output));
      totals = { input, output };
      yield* add(record.payload.turn, { ...place, usage });
    } else if (record?.kind === 'state_replacement_started') chunks = [];
    else if (record?.kind === 'state_replacement_chunk')
      chunks.push(Buffer.from(record.payload.base64 ?? '', 'base64'));
    else if (record?.kind === 'state_replacement_committed') {
      yield* replace(await parseLong(chunks.splice(0)), place);
    } else if (!BOOKKEEPING.test(record?.kind ?? '')) yield skipped(`${kindOf(value)} record`);
  }
  yield { type: 'leaf', id: history.thread.leafId };
}

const likenessOf = ({ user, assistant }: LoggedTurn): string => fingerprint(user.text, assistant);

function turnSteps(
  { kind, user, assistant, execution, tool_call, terminal_reason }: LoggedTurn,
  model?: string,
): Step[] {
  const reply = (text: string, calls: z.infer<typeof call>[]): Step & { type: 'reply' } => ({
    type: 'reply',
    text,
    model,
    toolCalls: calls.map(({ id, name, arguments_json }) => toolCall(id, name, arguments_json)),
  });
  const steps = promptSteps(user);
  for (const step of execution?.tool_steps ?? []) {
    steps.push(reply(step.assistant, step.tool_calls));
    for (const { tool_call_id: callId, output, preview, status } of step.tool_results) {
      steps.push({ type: 'tool_result', callId, text: output || preview, isError: status === 'failure' });
    }
  }
  const status = kind === 'interrupted' ? statusOf(terminal_reason) : undefined;
  return [...steps, { ...reply(assistant, tool_call ? [tool_call] : []), status }];
}
