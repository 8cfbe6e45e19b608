// Generated conversations. The same outline always gives the same messages, whoever stores them.

export interface Outline {
  entries: number;
  /** In a bushy tree one prompt in four goes back a few turns, so about a quarter lie on the path. */
  shape: 'chain' | 'bushy';
  messageBytes?: number;
}

export interface Message {
  /** A summary is a compaction that keeps its parent. */
  role: 'user' | 'assistant' | 'summary';
  index: number;
  parent: number | undefined;
  text: string;
}

export const MODEL = 'some-model';
export const START = Date.UTC(2026, 0, 1);
/** Only the last message holds this. */
export const NEEDLE = 'zeppelin';
const AFTER_SUMMARY = 20;
const WORDS =
  'the a of to and in is it that for branch leaf session function returns file test should when "value" error because request line model. reply.\n'.split(
    ' ',
  );

/** Prompts and replies in turn, with a compaction near the end. The text is ASCII, which parses fastest. */
export function* messages({ entries, shape, messageBytes = 1000 }: Outline): Generator<Message> {
  const below = seededRandom();
  const prose = Array.from({ length: 20_000 + messageBytes }, () => WORDS[below(WORDS.length)]).join(' ');
  const path: number[] = [];
  const summaryAt = entries - AFTER_SUMMARY - 1;
  for (let index = 0; index < entries; index++) {
    const role = index === summaryAt ? 'summary' : index % 2 === 0 ? 'user' : 'assistant';
    if (shape === 'bushy' && role === 'user' && index < summaryAt && below(4) === 0) {
      path.length = Math.max(0, path.length - 2 * (1 + below(5)));
    }
    const start = below(prose.length - messageBytes);
    const text = `${index} ${index === entries - 1 ? NEEDLE : ''}${prose.slice(start, start + messageBytes)}`;
    yield { role, index, parent: path.at(-1), text: text.slice(0, messageBytes) };
    path.push(index);
  }
}

/** Six characters, as long as Coppice's own ids. */
export const idOf = (index: number): string => `e${index.toString(36).padStart(5, '0')}`;

export const parentIdOf = ({ parent }: Message): string | null =>
  parent === undefined ? null : idOf(parent);

function seededRandom(): (limit: number) => number {
  let state = 1;
  return (limit) => (state = (state * 48_271) % 0x7fffffff) % limit;
}
