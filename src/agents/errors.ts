import * as z from 'zod';
import { CoppiceError } from '../tree/errors';
import { parseJson } from '../tree/json';

/** The path does not fit the model's window. Compacting it would help. */
export class TooLongError extends CoppiceError {}

/** There is nothing to answer with yet. */
export class NoAgentError extends CoppiceError {}

/** A program's adapter is missing, and Coppice can install it. */
export class NotSetUpError extends CoppiceError {
  constructor(
    readonly program: { id: string; name: string },
    readonly size: string,
  ) {
    super(`${program.name} needs an adapter to answer here. Coppice can install it, which takes ${size}.`);
  }
}

export class SignInError extends CoppiceError {
  constructor(readonly program: { id: string; name: string }) {
    super(`${program.name} is not signed in. Sign in, then go on.`);
  }
}

/** A program cannot be held to reading, so it works only in a session's own folder. */
export class OtherFolderError extends CoppiceError {}

/** The user has denied a call. The message is for the model. */
export class DeniedError extends CoppiceError {}

const USAGE_LIMIT =
  /(usage|rate|session|weekly|spend(ing)?)[ _]limit|hit your (\w+ )?limit|out of (extra )?usage|quota|credit balance|wants payment|\b429\b/i;

/** Whether an agent's error says that it may not ask its model for now, so that another agent would help. */
export const isUsageLimit = (error: string): boolean => USAGE_LIMIT.test(error) && !/disk quota/i.test(error);

const said = z.object({ message: z.string() });
const providerError = z.union([z.object({ error: said }).transform(({ error }) => error), said]);

/** Programs pass on a provider's answer as it came. This puts its message in the place of its JSON. */
export function readableError(error: string): string {
  const [start, end] = [error.indexOf('{'), error.lastIndexOf('}') + 1];
  const { data } = providerError.safeParse(parseJson(error.slice(Math.max(0, start), end)));
  return (data ? error.slice(0, start) + data.message + error.slice(end) : error).trim();
}
