// When a classic task outgrows the model, Cline stops sending a range of its messages. They stay in the task's
// file, and the range is noted in two others.
import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { causeOf, errorCode } from '../../tree/errors';
import { maybe, maybeText } from '../common/schemas';
import type { SourceFile } from '../reader';

/** By their places in the task: the first and last hidden message, and the first that was sent without them. */
export interface HiddenRange {
  first: number;
  last: number;
  since: number;
}

/** Each message on screen has the range of its moment. The list of tasks has each one's latest. */
const SCREEN = 'ui_messages.json';
const TASKS = '../../state/taskHistory.json';

const place = z.int().nonnegative();
const noted = z.object({
  id: maybeText,
  conversationHistoryDeletedRange: z.tuple([place, place]),
  conversationHistoryIndex: maybe(place),
});

export async function hiddenRanges(task: SourceFile): Promise<{ ranges: HiddenRange[]; warnings: string[] }> {
  const byLast = new Map<number, HiddenRange>();
  const warnings: string[] = [];
  for (const path of [SCREEN, TASKS]) {
    try {
      for await (const { value } of (await task.open(path)).values('$.*')) {
        const note = noted.safeParse(value).data;
        if (!note || (path === TASKS && note.id !== basename(dirname(task.path)))) continue;
        const [first, last] = note.conversationHistoryDeletedRange;
        const since = Math.max(last + 1, note.conversationHistoryIndex ?? 0);
        if (first <= last && !byLast.has(last)) byLast.set(last, { first, last, since });
      }
    } catch (error) {
      if (!isMissing(error)) warnings.push(`${causeOf(error)} What Cline hid from its model may be sent.`);
    }
  }
  return { ranges: [...byLast.values()].sort((a, b) => a.last - b.last), warnings };
}

const isMissing = (error: unknown): boolean =>
  error instanceof Error && ['ENOENT', 'ENOTDIR'].includes(errorCode(error.cause) ?? '');
