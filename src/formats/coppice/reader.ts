// A container comes from anywhere, so unlike a journal it is refused at the first fault, not corrected.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { type Blobs, hashOf } from '../../store/blobs';
import { headOf, type Line, refuseNewer } from '../../store/line-codec';
import { body, entryHead, type Head, isConversation, isKnown, link, needsBody } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { FORMAT_VERSION, type Header } from '../../tree/header';
import { idFrom } from '../../tree/ids';
import { count, storedPreview } from '../../tree/text';
import { SessionTree } from '../../tree/tree';
import type { SourceFile } from '../reader';
import { CONTAINER_FORMAT, containerBlob, containerTop } from './schema';

/** A writer that sorts its keys puts the lists first, and the format past the start of the file. */
const opening = z.union([
  z.object({ format: z.literal(CONTAINER_FORMAT) }),
  z
    .strictObject({
      blobs: z.array(containerBlob.partial().strict()).optional(),
      entries: z.tuple([z.object({ body: z.object({}) })], z.unknown()).optional(),
    })
    .refine(({ blobs, entries }) => blobs?.length || entries),
]);
const LISTS = ['$.entries.*', '$.blobs.*'];
const anyEntry = link.loose();

export const isContainer = (document: unknown): boolean => opening.safeParse(document).success;

export interface Container {
  header: Header;
  entries: AsyncIterable<Exclude<Line, Header>>;
  /** Complete once the entries have been read. */
  warnings(): string[];
}

export async function readContainer(file: SourceFile, blobs: Blobs): Promise<Container> {
  const refuse = (where: string, why: string): never => {
    throw new CoppiceError(`${file.name} is not a valid Coppice container: ${where} ${why}.`);
  };
  const check = <T>(schema: z.ZodType<T>, value: unknown, where: string): T => {
    const { data, error } = schema.safeParse(value);
    const issue = error?.issues[0];
    return data ?? refuse([where, ...(issue?.path ?? [])].join('.'), `is wrong (${issue?.message})`);
  };

  const fields = new Map<unknown, unknown>();
  // The lists are asked for too, so that they pass item by item.
  for await (const { value, path } of file.values(
    '$.format',
    '$.version',
    '$.session',
    '$.leafId',
    ...LISTS,
  )) {
    if (path.length === 1 && fields.set(path[0], value).size === 4) break;
  }
  refuseNewer(check(z.number(), fields.get('version'), '$.version'));
  const { session, leafId } = check(containerTop, Object.fromEntries(fields), '$');

  const absent = new Set<string>();
  async function* entries(): AsyncGenerator<Exclude<Line, Header>> {
    const tree = new SessionTree();
    const carried = new Set<string>();
    for await (const { value, path } of file.values(...LISTS)) {
      const where = `$.${path.join('.')}`;
      if (path[0] === 'blobs') {
        const { hash, base64 } = check(containerBlob, value, where);
        const bytes = Buffer.from(base64, 'base64');
        if (hashOf(bytes) !== hash) refuse(where, 'does not match its hash');
        carried.add(await blobs.put(bytes));
        continue;
      }
      const entry = check(anyEntry, value, where);
      const head = headOf(entry) ?? check(entryHead, entry, where);
      const fault = tree.has(head.id) ? `repeats the id ${head.id}` : isKnown(head) && faultOf(head, tree);
      if (fault) refuse(where, fault);
      tree.add(head);
      const content = needsBody(head) ? check(body, entry.body, `${where}.body`) : undefined;
      for (const { blob } of content?.attachments ?? []) absent.add(blob);
      if (!content || !isConversation(head)) yield entry;
      else yield { ...entry, ...{ preview: storedPreview(head.preview || content.text) } };
    }
    for (const hash of absent) if (carried.has(hash) || (await blobs.find(hash))) absent.delete(hash);

    if (leafId !== null && !tree.node(leafId))
      refuse('$.leafId', `names ${leafId}, which is no conversation entry`);
    if (leafId === tree.leafId) return;
    // The same file gives the same id, so importing it again adds nothing.
    const id = idFrom(
      createHash('sha256')
        .update(`${tree.headAt(tree.size - 1)?.id} ${leafId}`)
        .digest()
        .subarray(0, 10),
    );
    yield { type: 'move', id, parentId: tree.leafId, ...{ time: Date.now(), to: leafId, reason: 'import' } };
  }

  return {
    header: { ...session, format: 'coppice', version: FORMAT_VERSION },
    entries: entries(),
    warnings: () =>
      absent.size > 0 ? [`The file lacks the content of ${count(absent.size, 'attachment')}.`] : [],
  };
}

function faultOf(head: Head, tree: SessionTree): string | undefined {
  if (head.type === 'checkpoint') return 'is a checkpoint, which only a journal holds';
  if (isConversation(head) && head.parentId !== null && !tree.has(head.parentId)) {
    return `has the parent ${head.parentId}, which is missing or makes a cycle (parents come first)`;
  }
  if (head.type === 'move' && head.to !== null && !tree.node(head.to))
    return `moves to ${head.to}, which is missing`;
  return undefined;
}
