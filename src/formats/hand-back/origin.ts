// A handed-back file names the turn it came from, in a `coppice` field that the agents pass over.
import * as z from 'zod';
import { entryId, sessionId } from '../../tree/header';
import type { Branch } from '../writer';

const origin = z.object({ sessionId, entryId: entryId.nullable() });

export const originMark = origin.optional().catch(undefined);

export function originOf(branch: Branch): z.infer<typeof origin> {
  return { sessionId: branch.sessionId, entryId: branch.entries.at(-1)?.id ?? null };
}
