import { LF, LineSplitter } from '../../store/lines';
import { CoppiceError } from '../../tree/errors';
import { LIMITS, megabytes } from '../../tree/limits';
import { count } from '../../tree/text';
import { checkNesting, NotJsonError, valuesAt } from './json-document';
import { paced, slices } from './pace';
import type { Chunks } from './unpack';

/** `JSON.parse` cannot pause, so a longer line goes through the streaming parser. */
const LONG_LINE_BYTES = 2 * 1024 * 1024;
const STEP_BYTES = 64 * 1024;
const BLANK = Symbol('blank');
const GARBLED = Symbol('garbled');

const utf8 = new TextDecoder('utf-8', { fatal: true });

export async function* recordsIn(
  chunks: Chunks,
  options: { signal?: AbortSignal; onWarning?(message: string): void } = {},
): AsyncGenerator<{ value: unknown; line: number }> {
  const garbled = { lines: 0, first: 0 };
  let line = 0;
  for await (const { lines, unfinished } of linesIn(chunks)) {
    for (const pieces of lines) {
      line++;
      const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
      const value =
        length > LONG_LINE_BYTES ? await parseLong(pieces, options.signal) : parse(Buffer.concat(pieces));
      if (value === BLANK) continue;
      if (value !== GARBLED) yield { value, line };
      else if (unfinished)
        options.onWarning?.(`Line ${line}, the last, is unfinished and was left for later.`);
      else if (garbled.lines++ === 0) garbled.first = line;
    }
  }
  if (garbled.lines > 0) {
    const lines = count(garbled.lines, 'line that is', 'lines that are');
    options.onWarning?.(`Left out ${lines} not JSON in UTF-8, first at line ${garbled.first}.`);
  }
}

/** Each line is a list of pieces, since joining 100 MB would itself hold up the event loop. */
async function* linesIn(chunks: Chunks): AsyncGenerator<{ lines: Buffer[][]; unfinished?: true }> {
  const splitter = new LineSplitter();
  const pieces: Buffer[] = [];
  let piecesBytes = 0;
  for await (const chunk of chunks) {
    if (chunk.includes(LF)) {
      const lines: Buffer[][] = [];
      splitter.push(chunk, (bytes, start, end) =>
        lines.push([...pieces.splice(0), bytes.subarray(start, end)]),
      );
      piecesBytes = 0;
      yield { lines };
    } else {
      pieces.push(splitter.rest(), chunk);
      checkLineLength((piecesBytes += chunk.length));
    }
  }
  yield { lines: [[...pieces, splitter.rest()]], unfinished: true };
}

function checkLineLength(bytes: number): void {
  if (bytes <= LIMITS.lineBytes) return;
  throw new CoppiceError(`A line is longer than the limit of ${megabytes(LIMITS.lineBytes)}.`);
}

function parse(bytes: Buffer): unknown {
  let value: unknown;
  try {
    const text = utf8.decode(bytes);
    if (text.trim() === '') return BLANK;
    value = JSON.parse(text);
  } catch {
    return GARBLED;
  }
  if (bytes.length > 2 * LIMITS.nesting) checkDepth(value);
  return value;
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

function checkDepth(value: unknown): void {
  const isNested = (item: unknown): item is object => typeof item === 'object' && item !== null;
  for (let level = [value].filter(isNested), depth = 1; level.length > 0; depth++) {
    checkNesting(depth);
    const next: object[] = [];
    for (const parent of level) for (const item of Object.values(parent)) if (isNested(item)) next.push(item);
    level = next;
  }
}
