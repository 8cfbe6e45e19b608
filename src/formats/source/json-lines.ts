import { LF } from '../../store/lines';
import { Pace, paced, slices } from '../../store/pace';
import { CoppiceError } from '../../tree/errors';
import { checkNesting, LIMITS, megabytes } from '../../tree/limits';
import { count } from '../../tree/text';
import type { Chunks } from './chunks';
import { joinedRecords } from './joined-records';
import { NotJsonError, valuesAt } from './json-document';

/** `JSON.parse` cannot pause, so a longer line goes through the streaming parser. */
const LONG_LINE_BYTES = 2 * 1024 * 1024;
const STEP_BYTES = 64 * 1024;
const BLANK = Symbol('blank');
const GARBLED = Symbol('garbled');

const utf8 = new TextDecoder('utf-8', { fatal: true });

export interface LineOptions {
  signal?: AbortSignal;
  onWarning?: (message: string) => void;
  /** For a plain file: the line to start at, and a way to hear where each line lies. */
  from?: { line: number; offset: number };
  onLine?: (line: number, offset: number, length: number) => void;
}

export async function* recordsIn(
  chunks: Chunks,
  options: LineOptions = {},
): AsyncGenerator<{ value: unknown; line: number }> {
  const garbled = { lines: 0, first: 0 };
  let [line, offset] = [(options.from?.line ?? 1) - 1, options.from?.offset ?? 0];
  for await (const { lines, unfinished } of linesIn(chunks)) {
    for (const pieces of lines) {
      line++;
      const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
      options.onLine?.(line, offset, length);
      offset += length + 1;
      if (length === 0) continue;
      let values: unknown[];
      try {
        checkLength(length);
        const value = length > LONG_LINE_BYTES ? await parseLong(pieces, options.signal) : parse(pieces);
        values = value === GARBLED ? await parseJoined(pieces, options.signal) : [value];
      } catch (error) {
        throw error instanceof CoppiceError ? new CoppiceError(`Line ${line}: ${error.message}`) : error;
      }
      for (const value of values) if (value !== BLANK && value !== GARBLED) yield { value, line };
      if (unfinished && values.at(-1) === GARBLED)
        options.onWarning?.(`Line ${line}, the last, is unfinished and was left for later.`);
      else if (values.includes(GARBLED) && garbled.lines++ === 0) garbled.first = line;
    }
  }
  if (garbled.lines > 0) {
    const lines = count(garbled.lines, 'line that is', 'lines that are');
    options.onWarning?.(`Left out ${lines} not JSON in UTF-8, first at line ${garbled.first}.`);
  }
}

/**
 * Each line is a list of pieces, since joining 100 MB would itself hold up the event loop. Reading stops
 * inside a line that is past the limit.
 */
async function* linesIn(chunks: Chunks): AsyncGenerator<{ lines: Buffer[][]; unfinished?: true }> {
  let pieces: Buffer[] = [];
  let piecesBytes = 0;
  for await (const chunk of chunks) {
    const lines: Buffer[][] = [];
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      lines.push([...pieces, chunk.subarray(start, end)]);
      [pieces, piecesBytes, start] = [[], 0, end + 1];
    }
    yield { lines };
    pieces.push(chunk.subarray(start));
    if ((piecesBytes += chunk.length - start) > LIMITS.lineBytes) break;
  }
  yield { lines: [pieces], unfinished: true };
}

function checkLength(bytes: number): void {
  if (bytes <= LIMITS.lineBytes) return;
  throw new CoppiceError(`It is longer than the limit of ${megabytes(LIMITS.lineBytes)}.`);
}

function parse(pieces: Buffer[]): unknown {
  const bytes = (pieces.length === 1 && pieces[0]) || Buffer.concat(pieces);
  let value: unknown;
  try {
    const text = utf8.decode(bytes);
    if (text.trim() === '') return BLANK;
    value = JSON.parse(text);
  } catch {
    return GARBLED;
  }
  if (bytes.length > 2 * LIMITS.nesting) checkDepth(value, 1);
  return value;
}

async function parseJoined(pieces: Buffer[], signal?: AbortSignal): Promise<unknown[]> {
  const pace = new Pace(signal);
  const values = await joinedRecords(Buffer.concat(pieces), async (part) => {
    if (pace.isDue) await pace.pause();
    const value = part.length > LONG_LINE_BYTES ? await parseLong([part], signal) : parse([part]);
    return value === GARBLED ? undefined : value;
  });
  return values.map((value) => value ?? GARBLED);
}

/** Parses without holding up the event loop. What is not JSON gives a symbol, which fits no schema. */
export async function parseLong(pieces: Buffer[], signal?: AbortSignal): Promise<unknown> {
  const steps = pieces.flatMap((piece) => [...slices(piece, STEP_BYTES)]);
  let whole: unknown = BLANK;
  try {
    for await (const { value } of valuesAt(paced(steps, signal), ['$'])) whole = value;
  } catch (error) {
    if (error instanceof NotJsonError) return GARBLED;
    throw error;
  }
  return whole;
}

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  checkNesting(depth);
  if (Array.isArray(value)) for (const item of value) checkDepth(item, depth + 1);
  else for (const key in value) checkDepth((value as Record<string, unknown>)[key], depth + 1);
}
