// Parts of journal entries, in files of Coppice's own that no journal holds yet. The hook loads this, so it checks
// only what it relies on, with the small build of zod. A journal checks the rest as it takes them in.
import * as z from 'zod/mini';
import type { FileChange, SnapshotListing } from '../../tree/entries';

const content = z.nullable(z.string());
const change = z.object({ path: z.string(), before: content, after: content });

export const storedChange = z.custom<FileChange>((value) => change.safeParse(value).success);
export const storedListing = z.custom<SnapshotListing>(
  (value) => typeof value === 'object' && value !== null,
);
