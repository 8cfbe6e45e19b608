import * as z from 'zod';

export const TRY_LIMITS = { fewestWays: 2, mostWays: 6, usualSeconds: 600, mostSeconds: 86_400 } as const;

/** How a scratch copy is made ready and judged. It only ever comes from the user, never from a journal or a setting. */
export const recipe = z.object({
  check: z.string().optional(),
  /** Run once in each copy, such as `npm ci`. */
  setUp: z.string().optional(),
  /** Globs of ignored files that a copy needs, such as `.env`. */
  ignored: z.array(z.string()).optional(),
  /** For the check, and for the set-up. */
  seconds: z.int().positive().max(TRY_LIMITS.mostSeconds).optional(),
});

export type Recipe = z.infer<typeof recipe>;
