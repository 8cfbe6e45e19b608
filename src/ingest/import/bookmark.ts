// Where a reading of a growing file can start again: at its last prompt that has a reply. What follows that
// may still be read differently as lines are added.
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { originMark } from '../../formats/hand-back/origin';
import type { ForeignConversation, ForeignEntry } from '../../formats/reader';
import { readRange } from '../../store/read';
import { faults } from './faults';
import type { EntryTranslator } from './foreign-conversation';

const SEAL_BYTES = 4096;

const start = z.object({ entryId: z.string(), line: z.int(), offset: z.int(), state: z.unknown(), faults });
type Start = z.infer<typeof start>;

export const bookmark = z.object({
  agent: z.string(),
  conversation: z.object({ id: z.string(), time: z.number().optional(), origin: originMark }),
  start,
  /** How much had been read, and a hash of both ends of that, to tell growth from rewriting. */
  end: z.int(),
  seal: z.string(),
});
export type Bookmark = z.infer<typeof bookmark>;

export async function sealOf(path: string, end: number): Promise<string> {
  const file = await open(path, 'r');
  try {
    const first = await readRange(file, 0, Math.min(end, SEAL_BYTES));
    const last = await readRange(file, Math.max(0, end - SEAL_BYTES), end);
    return createHash('sha256').update(first).update(last).digest('hex');
  } finally {
    await file.close();
  }
}

/** Watches one reading of a file, and gives the bookmark for the next. */
export class Bookmarker {
  private readonly offsets: number[] = [];
  private readonly firstLine: number;
  private end = 0;
  private unanswered: Start | undefined;

  constructor(private start?: Start) {
    this.firstLine = start?.line ?? 1;
  }

  readonly onLine = (line: number, offset: number, length: number): void => {
    this.offsets[line - this.firstLine] = offset;
    this.end = Math.max(this.end, offset + length);
  };

  see({ id: entryId, type, line = 0, state }: ForeignEntry, translator: EntryTranslator): void {
    // A line that was written ahead of its turn would be missed.
    if (line < (this.start?.line ?? 0)) this.start = undefined;
    if (line < (this.unanswered?.line ?? 0)) this.unanswered = undefined;
    if (type === 'reply') this.start = this.unanswered ?? this.start;
    const offset = state && this.offsets[line - this.firstLine];
    if (offset !== undefined) this.unanswered = { entryId, line, offset, state, faults: translator.faults };
  }

  async finish(
    path: string,
    agent: string,
    { id, time, origin }: ForeignConversation,
  ): Promise<Bookmark | undefined> {
    const { start, end } = this;
    return start && { agent, conversation: { id, time, origin }, start, end, seal: await sealOf(path, end) };
  }
}
