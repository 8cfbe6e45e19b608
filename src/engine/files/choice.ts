// Which files of a plan the user wants written.
import * as z from 'zod';
import type { PlannedChange } from './plan/types';

/** A conflict is left as it is, unless `force` takes the turn's side or `markers` writes both. */
export const CONFLICTS = { force: z.boolean().optional(), markers: z.boolean().optional() };
export type Conflicts = z.infer<z.ZodObject<typeof CONFLICTS>>;

/** With `files`, only those are written. Each comes with what the disk held when the user agreed to that, and in a
 * transfer may name some of its hunks. */
export const WRITE_OPTIONS = {
  files: z
    .array(z.object({ path: z.string(), before: z.string().nullable(), hunks: z.array(z.int()).optional() }))
    .optional(),
  ...CONFLICTS,
};
export type WriteOptions = z.infer<z.ZodObject<typeof WRITE_OPTIONS>>;

export type Choice = 'write' | 'mark' | 'leave';

export function choiceBy({ files, force, markers }: WriteOptions): (change: PlannedChange) => Choice {
  const agreed = files && new Map(files.map(({ path, before }) => [path, before]));
  return ({ path, before, hold }) => {
    if (agreed && agreed.get(path) !== before) return 'leave';
    if (hold === 'conflict') return markers ? 'mark' : force ? 'write' : 'leave';
    return !hold || agreed || force ? 'write' : 'leave';
  };
}
