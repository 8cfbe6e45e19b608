import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai/core/error';
import * as z from 'zod';
import { causeOf, CoppiceError } from '../../../tree/errors';
import type { Server } from './server';

/** The server is off, starting or overloaded: asking again later may work. */
export class UnavailableError extends CoppiceError {}

const CONTEXT_TOO_LONG =
  /context[ _](length|size|window)|maximum context|too many tokens|(prompt|input) is too long|maximum number of tokens/i;
const DETAIL_LENGTH = 300;

/** Turns whatever went wrong into a message that says what to do. */
export function explainFailure(error: unknown, server: Server): CoppiceError {
  const { name, baseUrl } = server;
  if (error instanceof CoppiceError) return error;
  if (error instanceof APIConnectionTimeoutError) {
    return new UnavailableError(
      `${name} at ${baseUrl} did not answer in time. It may be loading a model: try again.`,
    );
  }
  if (error instanceof APIConnectionError) {
    return new UnavailableError(
      `Cannot reach ${name} at ${baseUrl}. Start the server, or correct its address in the setting coppice.endpoints.`,
    );
  }
  if (error instanceof APIError) {
    const status = Number(error.status ?? error.code);
    return explainRefusal(status, detailOf(error.message, server), server);
  }
  if (error instanceof SyntaxError || error instanceof z.ZodError) {
    return new CoppiceError(
      `${name} did not answer as an OpenAI-compatible server does. Check its address, ${baseUrl}: most end in /v1.`,
    );
  }
  return new UnavailableError(
    `The connection to ${name} broke (${detailOf(causeOf(error), server)}). Check the server, then try again.`,
  );
}

function explainRefusal(status: number, detail: string, { name, baseUrl, key }: Server): CoppiceError {
  if (status >= 300 && status < 400) {
    return new CoppiceError(
      `${name} redirects ${baseUrl} elsewhere, and Coppice does not follow. Put the final address in the setting coppice.endpoints.`,
    );
  }
  if (status === 401 || status === 403) {
    const problem = key ? 'refused the API key' : 'needs an API key';
    return new CoppiceError(
      `${name} ${problem} (${detail}). Run "Coppice: Add Model Endpoint" to enter one.`,
    );
  }
  if (status === 402)
    return new CoppiceError(`${name} wants payment (${detail}). Add credit, or pick another model.`);
  if (status === 429) {
    return new CoppiceError(
      `${name} has reached its rate limit (${detail}). Wait a little and try again, or pick another model.`,
    );
  }
  if (status === 413 || CONTEXT_TOO_LONG.test(detail)) {
    return new CoppiceError(
      `The conversation is too long for this model (${detail}). Send /compact or /rewind, or pick a model with a larger context.`,
    );
  }
  if (status === 404) {
    return new CoppiceError(
      `${name} does not have what was asked for (${detail}). Check that the model is installed, and the address, ${baseUrl}: most end in /v1.`,
    );
  }
  if (status >= 500)
    return new UnavailableError(`${name} failed (${detail}). Try again, or look in the server's log.`);
  return new CoppiceError(`${name} refused the request (${detail}). Try again, or pick another model.`);
}

/** The server's own words: short, on one line, and without the key, which some servers repeat. */
function detailOf(message: string, { key }: Server): string {
  const line = (key ? message.replaceAll(key, '…') : message).replace(/\s+/g, ' ').trim();
  return line.length > DETAIL_LENGTH ? `${line.slice(0, DETAIL_LENGTH).toWellFormed()}…` : line;
}
