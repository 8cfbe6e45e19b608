// What the catalog keeps of one journal.
import * as z from 'zod';
import { header } from '../tree/header';

export const catalogRow = z.object({
  id: z.string(),
  title: z.string(),
  turns: z.number(),
  workspace: z.string().nullable(),
  spawnDepth: z.number(),
  forkedFrom: header.shape.forkedFrom,
  /** The agent that it was imported from. */
  agent: z.string().optional(),
  project: header.shape.project,
  agentSessions: z.array(z.object({ agent: z.string(), id: z.string() })),
  /** The sessions that it has picked or merged turns from. */
  takenFrom: z.array(z.string()).optional(),
  /** Of the turn at its leaf: who answered, on which git branch, and how the answer ends. */
  lastAgent: z.string().optional(),
  branch: z.string().optional(),
  outcome: z.string().optional(),
  pinned: z.boolean(),
  archivedByHand: z.boolean(),
  updatedAt: z.number(),
  /** With `size`, this tells whether the row is still true. */
  modifiedAt: z.number(),
  size: z.number(),
  /** Known to be damaged: from its heads, from the last check, or from a body that this process read. */
  damaged: z.boolean(),
  /** Why the journal could not be read. */
  error: z.string().optional(),
});

export const UNREADABLE_TITLE = 'Unreadable session';

export type CatalogRow = z.infer<typeof catalogRow>;
