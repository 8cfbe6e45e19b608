// The container: a whole session in one JSON file. docs/container.schema.json is generated from this.
import * as z from 'zod';
import { blobHash, body, entryHead, entryId, header, link } from '../../tree/entries';

export const CONTAINER_FORMAT = 'coppice-container';
export const CONTAINER_VERSION = 1;

export const containerSession = header.omit({ format: true, version: true });
export const containerBlob = z.object({ hash: blobHash, base64: z.string() });

/** Everything but the two lists, which are streamed. */
export const containerTop = z.object({
  format: z.literal(CONTAINER_FORMAT),
  version: z.literal(CONTAINER_VERSION),
  session: containerSession,
  leafId: entryId.nullable(),
});

const SPOKEN = ['prompt', 'reply', 'tool_result', 'note', 'compaction', 'branch_summary', 'checkpoint'];
const KNOWN = entryHead.options.map(({ shape }) => shape.type.value);

/** Loose, so that fields and types of later versions pass through. */
export const containerEntry = z.union([
  ...entryHead.options.map((head) =>
    z.looseObject(SPOKEN.includes(head.shape.type.value) ? { ...head.shape, body } : head.shape),
  ),
  z.looseObject({ ...link.shape, type: z.string().regex(new RegExp(`^(?!(${KNOWN.join('|')})$)`)) }),
]);

export function containerJsonSchema(): unknown {
  const container = containerTop.extend({
    entries: z.array(containerEntry),
    blobs: z.array(containerBlob).optional(),
  });
  return z.toJSONSchema(container.meta({ title: 'Coppice container' }), { io: 'input', reused: 'ref' });
}
