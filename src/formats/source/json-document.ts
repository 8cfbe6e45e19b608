import { JSONParser, TokenType } from '@streamparser/json';
import { CoppiceError, errorCode } from '../../tree/errors';
import { LIMITS, megabytes } from '../../tree/limits';
import { previewOf } from '../../tree/text';
import type { Sample } from '../reader';
import type { Chunks } from './unpack';

export interface FoundValue {
  value: unknown;
  path: (string | number)[];
}

/** The bytes are not JSON, as opposed to JSON that is past a limit. */
export class NotJsonError extends CoppiceError {}

export function checkNesting(depth: number): void {
  if (depth <= LIMITS.nesting) return;
  throw new CoppiceError(`The JSON is nested deeper than the limit of ${LIMITS.nesting} levels.`);
}

/** The values at JSONPaths of one document. Only the value being read is held in memory. */
export async function* valuesAt(chunks: Chunks, paths: string[]): AsyncGenerator<FoundValue> {
  const parser = depthLimitedParser({ paths, keepStack: false });
  const found: FoundValue[] = [];
  let pendingBytes = 0;
  parser.onValue = ({ value, key, stack }) => {
    const path = [...stack.map((level) => level.key), key].filter((step) => step !== undefined);
    found.push({ value, path });
    pendingBytes = 0;
  };

  for await (const chunk of chunks) {
    if ((pendingBytes += chunk.length) > LIMITS.lineBytes) {
      throw new CoppiceError(`A record is larger than the limit of ${megabytes(LIMITS.lineBytes)}.`);
    }
    try {
      parser.write(chunk);
    } catch (error) {
      throw explained(error);
    }
    yield* found.splice(0);
  }
  try {
    if (!parser.isEnded) parser.end();
  } catch {
    throw new NotJsonError('The JSON is cut short. The file may still be being written or downloaded.');
  }
  yield* found;
}

/** As much of the first value as the chunks hold, and the damage that ended it early, if any. */
export async function startOfDocument(chunks: Chunks): Promise<Pick<Sample, 'document' | 'damage'>> {
  const parser = depthLimitedParser({ emitPartialTokens: true, emitPartialValues: true });
  let document: unknown;
  let isWhole = false;
  parser.onValue = ({ value, parent, stack, partial }) => {
    document ??= stack[1]?.value ?? parent ?? value;
    isWhole ||= stack.length === 0 && !partial;
  };
  try {
    for await (const chunk of chunks) parser.write(chunk);
  } catch (error) {
    if (error instanceof CoppiceError) throw error;
    if (!isWhole) return { document, damage: explained(error).message };
  }
  return { document };
}

function depthLimitedParser(options: ConstructorParameters<typeof JSONParser>[0]): JSONParser {
  const parser = new JSONParser(options);
  let depth = 0;
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) checkNesting(++depth);
    else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
  };
  return parser;
}

function explained(error: unknown): CoppiceError {
  if (error instanceof CoppiceError) return error;
  if (errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return new NotJsonError('The file is not UTF-8 text. Save it as UTF-8.');
  }
  const detail = (error instanceof Error ? error.message : '')
    .replace(/ at chunk position.*?absolute position "(\d+)".*/s, ' at byte $1')
    .replace(/ in state .*/s, '');
  return new NotJsonError(`It is not valid JSON (${previewOf(detail)}).`);
}
