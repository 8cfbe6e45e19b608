import * as z from 'zod';

/** What a reading has had to pass over or mend so far. */
export const faults = z.object({
  skipped: z.array(z.tuple([z.string(), z.number()])),
  said: z.array(z.string()),
  bridged: z.number(),
});
export type Faults = z.infer<typeof faults>;
