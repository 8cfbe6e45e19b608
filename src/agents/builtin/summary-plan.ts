// What to summarise, and in how many requests.
import type { Blobs } from '../../store/blobs';
import type { ConversationEntry } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { asTranscript, loadMessages } from './messages';
import { BYTES_PER_TOKEN, estimateTokens } from './tokens';

const MOST_TURNS_KEPT = 2;
/** Shares of the room that the conversation has in a request. */
const KEPT_SHARE = 0.4;
export const SUMMARY_SHARE = 0.3;
/** Of the whole window: a summary request has no tools, only one piece and the summary so far. */
const PIECE_SHARE = 0.6;

export interface CompactionPlan {
  /** One request each. */
  pieces: string[];
  firstKeptId: string | null;
  turnsKept: number;
  /** The tokens that the summary takes the place of. */
  replaced: number;
}

export async function planCompaction(
  entries: ConversationEntry[],
  blobs: Blobs,
  window: number,
  room: number,
): Promise<CompactionPlan> {
  const sizeOf = async (from: number, to?: number): Promise<number> =>
    estimateTokens(await loadMessages(entries.slice(from, to), blobs));
  const starts = entries.flatMap((entry, index) => (entry.type === 'prompt' ? [index] : []));
  // Something other than an earlier summary has to be left to summarise.
  const earliest = entries[0]?.type === 'compaction' ? 2 : 1;

  let cut = entries.length;
  for (const start of starts.slice(-MOST_TURNS_KEPT).reverse()) {
    const isWaitingPrompt = entries.slice(start + 1).every(isEmptyReply);
    const size = await sizeOf(start);
    if (isWaitingPrompt && size > room * (1 - SUMMARY_SHARE)) {
      throw new CoppiceError(
        'The last prompt alone is too long for this model. Shorten it, or choose a model with a larger window.',
      );
    }
    if (!isWaitingPrompt && (start < earliest || size > room * KEPT_SHARE)) break;
    cut = start;
  }
  const isOneShortTurn = cut === entries.length && (await sizeOf(0)) <= room * KEPT_SHARE;
  if (cut === 0 || isOneShortTurn)
    throw new CoppiceError(
      'There is nothing to compact: the latest turn is kept whole, and it is all that is left.',
    );

  return {
    pieces: await piecesOf(entries.slice(0, cut), blobs, window),
    firstKeptId: entries[cut]?.id ?? null,
    turnsKept: starts.filter((start) => start >= cut).length,
    replaced: await sizeOf(0, cut),
  };
}

/** What a request that was refused or failed leaves behind. */
export const isEmptyReply = ({ type, body }: ConversationEntry): boolean =>
  type === 'reply' && !body.text && !body.toolCalls;

export async function piecesOf(
  entries: ConversationEntry[],
  blobs: Blobs,
  window: number,
): Promise<string[]> {
  const transcript = Buffer.from(asTranscript(await loadMessages(entries, blobs)));
  const size = Math.floor(window * PIECE_SHARE * BYTES_PER_TOKEN);
  // Streaming holds back a character that a piece would cut, for the next piece.
  const decoder = new TextDecoder();
  const pieces: string[] = [];
  for (let start = 0; start < transcript.length; start += size) {
    pieces.push(decoder.decode(transcript.subarray(start, start + size), { stream: true }));
  }
  return pieces;
}
