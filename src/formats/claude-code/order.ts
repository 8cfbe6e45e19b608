// Claude Code writes from several tasks at once, so a line can land before the one that it follows.
import { parentsFirst } from '../../tree/revisions';
import { type Line, lineOf } from './lines';

export interface NumberedLine {
  line: Line | undefined;
  number: number;
  native: unknown;
}

/** A parent that has not come by then is missing. */
const LINES_AHEAD = 500;

/** Lines and calls are both known by their ids. */
function idsIn({ line }: NumberedLine): string[] {
  const ids = line?.uuid === undefined ? [] : [line.uuid];
  for (const { id } of line?.said?.toolCalls ?? []) ids.push(id);
  return ids;
}

function idsBefore({ line }: NumberedLine): string[] {
  const ids = line?.said?.results.map((result) => result.callId) ?? [];
  if (typeof line?.parentUuid === 'string') ids.push(line.parentUuid);
  return ids;
}

/** The file's lines in order, except that a parent comes before its child, and a call before its result. */
export async function* inCausalOrder(
  records: AsyncIterable<{ value: unknown; line: number }>,
): AsyncGenerator<NumberedLine> {
  const given = new Set<string>();
  const waiting = new Set<NumberedLine>();
  const waitingById = new Map<string, NumberedLine>();
  const isGiven = (id: string): boolean => given.has(id);
  const awaited = (item: NumberedLine): string[] => idsBefore(item).filter((id) => !isGiven(id));

  function* release(isEnd: boolean): Generator<NumberedLine> {
    for (const first of waiting) {
      const cause = (item: NumberedLine): NumberedLine | undefined =>
        awaited(item)
          .flatMap((id) => waitingById.get(id) ?? [])
          .find((other) => other !== item);
      const chain = parentsFirst([first], cause);
      const lacksOne = chain.some((item) => awaited(item).some((id) => !waitingById.has(id)));
      if (lacksOne && !isEnd && waiting.size <= LINES_AHEAD) return;
      for (const item of chain) {
        waiting.delete(item);
        for (const id of idsIn(item)) {
          given.add(id);
          waitingById.delete(id);
        }
        yield item;
      }
    }
  }

  for await (const { value, line: number } of records) {
    const item = { line: lineOf(value), number, native: value };
    if (waiting.size === 0 && idsBefore(item).every(isGiven)) {
      for (const id of idsIn(item)) given.add(id);
      yield item;
      continue;
    }
    waiting.add(item);
    for (const id of idsIn(item)) if (!waitingById.has(id)) waitingById.set(id, item);
    yield* release(false);
  }
  yield* release(true);
}
