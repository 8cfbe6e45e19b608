// `/compact` and `/carry`. Nothing is yielded for the journal until the whole summary is there.
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import type { AgentEvent, AgentTask, Goal } from '../agent';
import { loadMessages } from './messages';
import type { Model } from './model';
import { isEmptyReply, piecesOf, planCompaction, SUMMARY_SHARE } from './summary-plan';
import { estimateTokens, tokensIn } from './tokens';

const MOST_WORDS = 800;
/** Generous, as models overshoot a limit in words. */
const TOKENS_PER_WORD = 2.5;

const COMPACT =
  'Summarise this conversation between a programmer and an assistant, so that the assistant can carry on without it. Keep the goal, decisions and their reasons, files and names, what is done and what is open.';
const CARRY =
  'This is a branch of a conversation that the programmer has left. Summarise what was tried, what came of it and why, so that the next attempt can learn from it.';

/** Returns whether an answer was waiting for the room. */
export async function* compact(
  model: Model,
  { path, signal }: AgentTask,
  focus: string,
  room: number,
): AsyncGenerator<AgentEvent, boolean> {
  const size = async (): Promise<number> =>
    estimateTokens(await loadMessages(await path.context(), path.blobs));
  const entries = await path.context();
  const before = await size();
  const { pieces, firstKeptId, turnsKept, replaced } = await planCompaction(
    entries,
    path.blobs,
    model.window,
    room,
  );

  const request = [COMPACT, focus && `Focus on: ${focus}`].filter(Boolean).join('\n\n');
  const text = yield* summarise(model, { request, pieces, room, signal });
  const summary = {
    type: 'compaction',
    id: 'new',
    parentId: null,
    time: 0,
    firstKeptId,
    body: { text },
  } as const;
  const taken = estimateTokens(await loadMessages([summary], path.blobs));
  if (taken >= replaced) {
    throw new CoppiceError(
      `The summary would take about ${count(taken, 'token')} in place of ${replaced}, so compacting gains nothing.`,
    );
  }
  const last = entries.at(-1);
  const wasRefused = last?.type === 'reply' && last.status === 'failed' && isEmptyReply(last);
  const isAnswerWaiting =
    wasRefused || (before > room && ['prompt', 'tool_result', 'note'].includes(last?.type ?? ''));
  yield { type: 'compaction', text, firstKeptId, isAnswerWaiting };
  yield {
    type: 'notice',
    text: `Compacted from about ${count(before, 'token')} to ${count(await size(), 'token')}, keeping ${count(turnsKept, 'turn')} whole. Every turn stays in the tree.`,
  };
  return isAnswerWaiting;
}

export async function* carry(
  model: Model,
  { path, signal }: AgentTask,
  { entries, fromId }: Extract<Goal, { type: 'carry' }>,
  room: number,
): AsyncGenerator<AgentEvent, void> {
  const pieces = await piecesOf(entries, path.blobs, model.window);
  if (pieces.length === 0) throw new CoppiceError('That branch has no turns of its own to summarise.');
  const text = yield* summarise(model, { request: CARRY, pieces, room, signal });
  yield { type: 'branch_summary', text, fromId };
  yield {
    type: 'notice',
    text: 'This summary of the other branch now goes to the model with your next prompt.',
  };
}

/** Each request extends the summary so far by one piece. */
async function* summarise(
  model: Model,
  { request, pieces, room, signal }: { request: string; pieces: string[]; room: number; signal: AbortSignal },
): AsyncGenerator<AgentEvent, string> {
  const most = room * SUMMARY_SHARE;
  const words = Math.min(MOST_WORDS, Math.floor(most / TOKENS_PER_WORD));
  let summary = '';
  for (const [index, piece] of pieces.entries()) {
    yield { type: 'progress', text: `Summarising: request ${index + 1} of ${pieces.length}` };
    const text = [
      summary && `<summary_so_far>\n${summary}\n</summary_so_far>`,
      `<conversation part="${index + 1} of ${pieces.length}">\n${piece}\n</conversation>`,
      request,
      summary && 'Cover both the summary so far and this part.',
      `Answer with the summary alone, in at most ${words} words.`,
    ]
      .filter(Boolean)
      .join('\n\n');

    summary = '';
    for await (const event of model.stream({ messages: [{ role: 'user', text, attachments: [] }] }, signal))
      if (event.type === 'text') summary += event.text;
    signal.throwIfAborted();
    summary = summary.trim();
    if (!summary) throw new CoppiceError('The model returned an empty summary.');
    if (tokensIn(summary) > most)
      throw new CoppiceError('The model’s summary is too long for its own window.');
  }
  return summary;
}
