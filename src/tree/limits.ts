import { CoppiceError } from './errors';
import { grouped } from './text';

const MB = 1024 * 1024;

/** Set well above real use. docs/journal.md lists them for users. */
export const LIMITS = {
  /** One journal line, or one record of an imported file. */
  lineBytes: 128 * MB,
  /** A journal, or a file to import. */
  fileBytes: 4096 * MB,
  /** Arrays and objects inside one another in a record; `JSON.stringify` overflows near 3,000. */
  nesting: 500,
  /** Values in a record. Each takes far more memory than the two bytes that can spell it. */
  values: 5_000_000,
  /** A file that is attached, read or edited by a tool, recorded, or blamed from a terminal. */
  attachmentBytes: 20 * MB,
} as const;

export const megabytes = (bytes: number): string => `${grouped(Math.ceil(bytes / MB))} MB`;

export function checkNesting(depth: number): void {
  if (depth <= LIMITS.nesting) return;
  throw new CoppiceError(`The JSON is nested deeper than the limit of ${LIMITS.nesting} levels.`);
}

export function checkValues(values: number): void {
  if (values <= LIMITS.values) return;
  throw new CoppiceError(`A record holds more than the limit of ${grouped(LIMITS.values)} values.`);
}
