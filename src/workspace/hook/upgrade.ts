// The hook's records as earlier releases wrote them, in today's form: snapshots with no listing.
import * as z from 'zod';
import type { Home } from '../../store/home';
import { JsonFolder } from '../../store/json-folder';
import { blobHash, type FileState } from '../../tree/entries';
import { ABSENT, changeBetween, UNKNOWN } from '../../tree/file-change';
import { NO_CHANGES } from '../snapshot/compare';
import { type TurnRecord, turnsIn } from './records';

const state = z
  .object({ blob: blobHash, cause: z.string(), mode: z.enum(['file', 'executable', 'link']) })
  .partial()
  .nullable()
  .transform((it): FileState =>
    it ? { content: it.blob ?? UNKNOWN, cause: it.cause, mode: it.mode } : ABSENT,
  );
const step = z.object({
  callId: z.string().optional(),
  time: z.number(),
  isShared: z.boolean(),
  changes: z.array(z.object({ path: z.string(), before: state, after: state })),
});
const earlier = z
  .object({ root: z.string(), steps: z.array(step) })
  .transform(({ root, steps }): TurnRecord => ({
    root,
    steps: [
      { ...NO_CHANGES, moment: 'start', time: 0 },
      ...steps.map(({ callId, time, isShared, changes }) => ({
        ...NO_CHANGES,
        moment: callId ? ('step' as const) : ('end' as const),
        callId,
        time,
        hadCompany: isShared,
        changes: changes.map((it) => ({
          ...changeBetween(it.path, it.before, it.after),
          isShared: isShared || undefined,
        })),
      })),
    ],
  }));

export async function readRecord(home: Home, key: string): Promise<TurnRecord | undefined> {
  return (await turnsIn(home).read(key)) ?? new JsonFolder(home, 'turns', earlier).read(key);
}
