import { HeldError } from '../store/lock';
import { causeOf, CoppiceError } from '../tree/errors';
import type { Offer, Result } from './commands';
import { StreamingError } from './move';

/** An error as the user meets it: its cause, and the ways on from there. */
export function failure(error: unknown): Result {
  const message = error instanceof CoppiceError ? error.message : `That failed (${causeOf(error)}).`;
  return { type: 'failed', message, offers: waysOnFrom(error) };
}

function waysOnFrom(error: unknown): Offer[] {
  if (error instanceof StreamingError) return [{ type: 'stop' }];
  return error instanceof HeldError ? [{ type: 'fork' }, { type: 'take-over' }] : [];
}
