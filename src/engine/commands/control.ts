// The commands that reach a run, or another process's hold on a session, without waiting in the queue.
import * as z from 'zod';
import { requestTakeOver } from '../../store/lock';
import { CoppiceError } from '../../tree/errors';
import { sessionCommand, storeCommand } from '../command';
import { DECISION } from '../runs/approvals';
import type { Run } from '../runs/run';

export const stop = sessionCommand({
  use: 'controls',
  /** The run that is named, or that answers the turn with this id; or else the one in the user's folder; or else all. */
  input: { turn: z.string().optional(), run: z.string().optional() },
  async run({ engine: { runs }, session }, { turn, run: id }) {
    const isMeant = (run: Run): boolean => {
      if (id !== undefined) return run.id === id;
      return turn === undefined ? !session.run || run === session.run : run.turnId === turn;
    };
    const stopped = runs.in(session).filter(isMeant);
    await runs.stop(stopped);
    return { stopped: stopped.length };
  },
});

export const approve = storeCommand({
  input: { id: z.string(), ...DECISION },
  run({ engine }, { id, ...decision }) {
    if (engine.runs.approvals.answer(id, decision)) return Promise.resolve({});
    throw new CoppiceError('That request is no longer waiting for an answer.');
  },
});

/** Waits for the holder to let go, which a streaming one does when it has finished. */
export const takeOver = sessionCommand({
  use: 'controls',
  input: {},
  async run({ engine, session, caller }) {
    const signal = caller.progress?.signal ?? new AbortController().signal;
    await requestTakeOver(engine.store.home, session.id, () => session.claim(), signal);
    return { session };
  },
});
