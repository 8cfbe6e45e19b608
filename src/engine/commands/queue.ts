// Prompts that are written while a reply streams.
import * as z from 'zod';
import { CoppiceError } from '../../tree/errors';
import { sessionCommand, type SessionContext } from '../command';
import { PROMPT, resolvePrompt } from '../runs/prompt-place';
import { type Queued, queueOf } from '../runs/queues';
import { sendPrompt, type Started } from './prompts';

const ID = { id: z.string() };

export const enqueue = sessionCommand({
  use: 'writes',
  input: { text: PROMPT.text, attachments: PROMPT.attachments },
  async run({ engine: { runs }, session, at, caller }, input) {
    const { place, ...draft } = await resolvePrompt(session, at, input);
    // One more prompt does not set going those that were paused.
    const isPaused = runs.queues.isPaused(session) && queueOf(session.tree).length > 0;
    const id = session.newId();
    await session.append({ type: 'queue', parentId: at, promptId: id, draft });
    if (!isPaused) runs.queues.resume(session, caller.agent);
    return { id };
  },
});

export const unqueue = sessionCommand({
  use: 'writes',
  input: ID,
  async run({ engine, session, at }, { id }) {
    requireQueued({ engine, session }, id);
    await session.append({ type: 'queue', parentId: at, promptId: id, draft: null });
    return {};
  },
});

/** It stays in the queue until the model has it, and is the next prompt if the turn ends first. */
export const steer = sessionCommand({
  use: 'writes',
  input: ID,
  run({ engine, session }, { id }) {
    const queued = requireQueued({ engine, session }, id);
    const run = engine.runs.in(session).find((it) => it === session.run);
    if (!run?.onSteer)
      throw new CoppiceError(
        run
          ? `${run.agentName} takes no message while it works. The prompt stays queued.`
          : 'No reply is running.',
      );
    run.steerIds.add(id);
    run.onSteer(queued);
    session.changes.fire();
    return Promise.resolve({});
  },
});

export const resumeQueue = sessionCommand({
  use: 'writes',
  input: {},
  run({ engine, session, caller }) {
    if (queueOf(session.tree).length === 0) throw new CoppiceError('No prompt is queued.');
    engine.runs.queues.resume(session, caller.agent);
    return Promise.resolve({});
  },
});

/** Undefined if there is nothing to send, or something else came first. */
export async function sendQueued(context: SessionContext): Promise<Started | undefined> {
  const { engine, session } = context;
  const [next] = queueOf(session.tree);
  if (!next || session.run || engine.runs.queues.isPaused(session)) return undefined;
  return sendPrompt(context, next, next.id).catch((error: unknown) => {
    engine.runs.queues.pause(session);
    throw error;
  });
}

function requireQueued({ engine, session }: Pick<SessionContext, 'engine' | 'session'>, id: string): Queued {
  const queued = queueOf(session.tree).find((it) => it.id === id);
  if (queued && !engine.runs.in(session).some(({ steerIds }) => steerIds.has(id))) return queued;
  throw new CoppiceError('That prompt has been sent or removed already.');
}
