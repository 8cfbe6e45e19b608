import type { ImportEvent } from '../reader';
import { Thread } from './thread';

interface LoggedTurn {
  /** Tells the turn when it is stated again, since it may come under a new id. */
  likeness: string;
  before: string | null;
  firstId: string | null;
}

/** The turns in force, for logs that now and then state their whole history again. */
export class History {
  readonly thread = new Thread();
  private readonly turns: LoggedTurn[] = [];
  private compaction: { summary: string; firstKept: number } | undefined;

  *openTurn(likeness: string, ...record: Parameters<Thread['add']>): Generator<ImportEvent> {
    const before = this.thread.leafId;
    yield* this.thread.add(...record);
    this.turns.push({ likeness, before, firstId: this.thread.firstOf(record[0]) });
  }

  rewind(to: Checkpoint): void {
    this.thread.leafId = to.leafId;
    this.turns.splice(to.turns);
  }

  mark(): Checkpoint {
    return { leafId: this.thread.leafId, turns: this.turns.length };
  }

  /**
   * Takes the history as stated again: a summary, if it has one, and the turns after it. A new summary
   * is a compaction, and turns that are no longer there are left as a branch. Returns the place before
   * each of the stated turns that is already here; the caller adds the rest.
   */
  *restate(
    summary: string | undefined,
    stated: string[],
    time?: number,
  ): Generator<ImportEvent, Checkpoint[]> {
    const matches = (start: number) => (likeness: string, offset: number) =>
      this.turns[start + offset]?.likeness === likeness;

    const isNewSummary = summary !== undefined && summary !== this.compaction?.summary;
    if (isNewSummary) {
      const found = this.turns.findLastIndex((_, start) => stated.length > 0 && stated.every(matches(start)));
      const firstKeptId = this.turns[found]?.firstId ?? null;
      this.compaction = { summary, firstKept: found === -1 ? this.turns.length : found };
      yield* this.thread.add('', [{ type: 'compaction', text: summary, firstKeptId }], { time });
    } else if (summary === undefined) this.compaction = undefined;

    const start = this.compaction?.firstKept ?? 0;
    const marks = this.turns
      .slice(start)
      .map((turn, offset) => ({ leafId: turn.before, turns: start + offset }));
    let known = 0;
    while (known < stated.length && this.turns[start + known]?.likeness === stated[known]) known++;
    const firstGone = marks[known];
    if (firstGone && !isNewSummary) this.rewind(firstGone);
    return marks.slice(0, known);
  }
}

export interface Checkpoint {
  leafId: string | null;
  turns: number;
}
