import {
  NoAgentError,
  NotSetUpError,
  OtherFolderError,
  SignInError,
  TooLongError,
} from '../../agents/errors';
import { StreamingError } from '../../engine/move';
import { HeldError } from '../../store/lock';
import { causeAt, CoppiceError } from '../../tree/errors';
import { FORK_HERE, type Offer, type Result, WHEN_HELD } from './result';

/** An error as the user meets it: its cause, and the ways on from there. */
export function failure(error: unknown): Result & { type: 'failed' } {
  const message = error instanceof CoppiceError ? error.message : `That failed (${causeAt(error)}).`;
  return { type: 'failed', message, offers: waysOnFrom(error), error };
}

function waysOnFrom(error: unknown): Offer[] {
  if (error instanceof StreamingError)
    return [{ title: 'Stop the reply', command: { type: 'stop' }, isLasting: true }];
  if (error instanceof TooLongError) return [{ title: 'Compact and continue', command: { type: 'compact' } }];
  if (error instanceof NoAgentError)
    return [{ title: 'Add Model Endpoint', command: { type: 'addEndpoint' }, isLasting: true }];
  if (error instanceof NotSetUpError)
    return [{ title: 'Install', command: { type: 'setUpAgent', agent: error.program.id }, isLasting: true }];
  if (error instanceof SignInError)
    return [{ title: 'Sign in', command: { type: 'signIn', agent: error.program.id }, isLasting: true }];
  if (error instanceof OtherFolderError) return [FORK_HERE];
  return error instanceof HeldError ? WHEN_HELD : [];
}
