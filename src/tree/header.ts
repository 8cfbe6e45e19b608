// A journal's first line, and the ids that it names. A list of sessions needs no more of the format than this.
import * as z from 'zod';
import { SESSION_ID } from './ids';

export const FORMAT_VERSION = 1;

/** Starts with a letter, so it is never taken for a turn number. */
export const entryId = z.string().regex(/^[A-Za-z][\w-]{0,63}$/);
export const sessionId = z.string().regex(SESSION_ID);

/** A folder, whatever its path: the repository that has any of these marks, and the way from its top to the folder. */
export const project = z.object({ marks: z.array(z.string()), below: z.string() });

export const header = z.looseObject({
  format: z.literal('coppice'),
  version: z.literal(FORMAT_VERSION),
  id: sessionId,
  time: z.number(),
  workspace: z.string().nullable(),
  spawnDepth: z.int().nonnegative(),
  forkedFrom: z.object({ sessionId, entryId: entryId.nullable() }).optional(),
  importedFrom: z.object({ agent: z.string(), id: z.string(), path: z.string() }).optional(),
  project: project.optional(),
});

export type Header = z.infer<typeof header>;
export type Project = z.infer<typeof project>;
