// The container: a whole session in one JSON file. docs/container.schema.json is generated from this.
import * as z from 'zod';
import { blobHash, body, entryHead, fileChange, link, listing } from '../../tree/entries';
import { entryId, header, sessionId } from '../../tree/header';

export const CONTAINER_FORMAT = 'coppice-container';
export const CONTAINER_VERSION = 1;

const containerSession = header.omit({ format: true, version: true });
export const containerBlob = z.object({ hash: blobHash, base64: z.string() });

/** Everything but the two lists, which are streamed. */
export const containerTop = z.object({
  format: z.literal(CONTAINER_FORMAT),
  version: z.literal(CONTAINER_VERSION),
  session: containerSession,
  leafId: entryId.nullable(),
});

const SPOKEN = ['prompt', 'reply', 'tool_result', 'note', 'compaction', 'branch_summary'];
const KNOWN = entryHead.options.map(({ shape }) => shape.type.value);

/** Loose, so that fields and types of later versions pass through. */
const containerEntry = z.union([
  ...entryHead.options.flatMap(({ shape }) => {
    const type = shape.type.value;
    if (type === 'checkpoint') return [];
    if (type === 'revision') return z.looseObject({ ...shape, body: body.optional() }).meta({ title: type });
    return z.looseObject(SPOKEN.includes(type) ? { ...shape, body } : shape).meta({ title: type });
  }),
  z
    .looseObject({ ...link.shape, type: z.string().regex(new RegExp(`^(?!(${KNOWN.join('|')})$)`)) })
    .meta({ title: 'a type of a later version' }),
]);

export function containerJsonSchema(): unknown {
  const container = containerTop.extend({
    entries: z.array(containerEntry),
    blobs: z.array(containerBlob).optional(),
  });
  // Names for the parts that recur.
  const metadata = z.registry<{ id?: string; title?: string }>();
  for (const [id, schema] of Object.entries({ entryId, sessionId, blobHash, body, fileChange, listing }))
    metadata.add(schema, { id });
  for (const option of containerEntry.options) metadata.add(option, { title: option.meta()?.title });
  metadata.add(container, { title: 'Coppice container' });
  return z.toJSONSchema(container, { io: 'input', metadata });
}
