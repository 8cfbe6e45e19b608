// The tool loop. Each step is in the journal before the next begins, and each request is rebuilt from it.
import { contextAt, estimateTokens, tokensIn } from '../sessions/context';
import { CONTINUE } from '../sessions/commands';
import { planCompaction } from '../sessions/summaries';
import type { ToolCall } from '../tree/entries';
import { causeOf, CoppiceError } from '../tree/errors';
import { count } from '../tree/text';
import { settings } from '../views/settings';
import { askModel, type Question } from './ask-model';
import { instructionsFor } from './instructions';
import { type Job, notify } from './job';
import { Toolbox } from './tools/toolbox';

/** In tokens. With less, not even a summary can be made. */
const LEAST_ROOM = 256;

/** All that a request holds besides the conversation, and the tokens that leaves for it. */
export async function setUp(
  job: Job,
): Promise<{ toolbox: Toolbox; fixed: Omit<Question, 'messages'>; room: number }> {
  const toolbox = new Toolbox(job);
  const fixed = { instructions: await instructionsFor(job.workspace), tools: toolbox.definitions };
  const { name, maxInputTokens } = job.request.model;
  const taken = tokensIn(JSON.stringify(fixed));
  if (maxInputTokens - taken < LEAST_ROOM) {
    throw new CoppiceError(
      `The instructions and tools alone take about ${count(taken, 'token')}, and ${name} has room for ${count(maxInputTokens, 'token')}, so nothing was sent. Shorten the workspace's instructions (AGENTS.md), or pick a model with a larger window.`,
    );
  }
  return { toolbox, fixed, room: maxInputTokens - taken };
}

export async function converse(job: Job): Promise<void> {
  const { run } = job;
  const { toolbox, fixed, room } = await setUp(job);
  const limit = settings.maxSteps();

  for (let step = 0; step < limit; step++) {
    const messages = await contextAt(run.session, run.at);
    const size = estimateTokens(messages);
    if (size > room) return offerCompaction(job, size, room);

    const calls = await reply(job, { ...fixed, messages });
    if (!calls) return;
    // Only under a finished answer: VS Code 1.139 folds away any button that text follows.
    if (calls.length === 0) return toolbox.explainLimits();
    for (const call of calls) {
      const { changes, ...body } = await toolbox.call(call, room);
      await run.result({ ...body, callId: call.id }, changes);
      if (run.signal.aborted) return notify(job, 'Stopped.', CONTINUE);
    }
  }
  notify(job, `Paused after ${count(limit, 'step')}.`, CONTINUE);
}

/** However the request ends, what was streamed is kept. Gives nothing if it was stopped or failed. */
async function reply(job: Job, question: Question): Promise<ToolCall[] | undefined> {
  const { run, stream, request } = job;
  const model = request.model.name;
  let toolCalls: ToolCall[];
  try {
    toolCalls = await askModel(job, question, (text) => {
      run.stream(text, model);
      stream.markdown(text);
    });
  } catch (error) {
    const cause = run.signal.aborted ? undefined : causeOf(error);
    await run.reply(model, { status: cause === undefined ? 'interrupted' : 'failed', error: cause });
    notify(job, cause ?? 'Stopped.', CONTINUE);
    return undefined;
  }
  if (run.live === undefined && toolCalls.length === 0) notify(job, 'The model answered with nothing.');
  await run.reply(model, { toolCalls });
  if (toolCalls.length > 0) stream.markdown('\n\n');
  return toolCalls;
}

async function offerCompaction(job: Job, size: number, room: number): Promise<void> {
  const { pieces } = await planCompaction(job.run.session, job.run.at, room);
  notify(
    job,
    `This branch is about ${count(size, 'token')}, and ${job.request.model.name} has room for ${count(room, 'token')}. Nothing was cut or sent. Compacting takes ${count(pieces.length, 'request')}; your prompt is kept, and is answered afterwards.`,
    { type: 'send', title: 'Compact and continue', command: 'compact' },
  );
}
