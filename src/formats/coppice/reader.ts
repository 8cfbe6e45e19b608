// A container comes from anywhere, so unlike a journal it is refused at the first fault, not corrected.
import * as z from 'zod';
import { type Blobs, hashOf } from '../../store/blobs';
import { headOf, type Line, refuseNewer } from '../../store/line-codec';
import {
  body,
  entryHead,
  FORMAT_VERSION,
  type Head,
  type Header,
  isConversation,
  isKnown,
  link,
} from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { freshId } from '../../tree/ids';
import { previewOf } from '../../tree/text';
import { SessionTree } from '../../tree/tree';
import type { SourceFile } from '../reader';
import { CONTAINER_FORMAT, containerBlob, containerTop } from './schema';

const named = z.object({ format: z.literal(CONTAINER_FORMAT) });
const anyEntry = link.loose();

export const isContainer = (document: unknown): boolean => named.safeParse(document).success;

export interface Container {
  header: Header;
  entries: AsyncIterable<Exclude<Line, Header>>;
}

export async function readContainer(file: SourceFile, blobs: Blobs): Promise<Container> {
  const refuse = (where: string, why: string): never => {
    throw new CoppiceError(`${file.path} is not a valid Coppice container: ${where} ${why}.`);
  };
  const check = <T>(schema: z.ZodType<T>, value: unknown, where: string): T => {
    const { data, error } = schema.safeParse(value);
    const issue = error?.issues[0];
    return data ?? refuse([where, ...(issue?.path ?? [])].join('.'), `is wrong (${issue?.message})`);
  };

  const fields = new Map<unknown, unknown>();
  for await (const { value, path } of file.values('$.format', '$.version', '$.session', '$.leafId')) {
    if (fields.set(path[0], value).size === 4) break;
  }
  refuseNewer(check(z.number(), fields.get('version'), '$.version'));
  const { session, leafId } = check(containerTop, Object.fromEntries(fields), '$');

  async function* entries(): AsyncGenerator<Exclude<Line, Header>> {
    const tree = new SessionTree();
    for await (const { value, path } of file.values('$.entries.*', '$.blobs.*')) {
      const where = `$.${path.join('.')}`;
      if (path[0] === 'blobs') {
        const { hash, base64 } = check(containerBlob, value, where);
        const bytes = Buffer.from(base64, 'base64');
        if (hashOf(bytes) !== hash) refuse(where, 'does not match its hash');
        await blobs.put(bytes);
        continue;
      }
      const entry = check(anyEntry, value, where);
      const head = headOf(entry) ?? check(entryHead, entry, where);
      const fault = tree.has(head.id) ? `repeats the id ${head.id}` : isKnown(head) && brokenLink(head, tree);
      if (fault) refuse(where, fault);
      tree.add(head);
      if (!isConversation(head)) yield entry;
      else {
        const preview = previewOf(check(body, entry.body, `${where}.body`).text) || undefined;
        yield { ...entry, ...{ preview: head.preview ?? preview } };
      }
    }

    if (leafId !== null && !tree.node(leafId))
      refuse('$.leafId', `names ${leafId}, which is no conversation entry`);
    if (leafId === tree.leafId) return;
    const id = freshId(8, (id) => tree.has(id));
    yield { type: 'move', id, parentId: tree.leafId, ...{ time: Date.now(), to: leafId, reason: 'import' } };
  }

  return { header: { ...session, format: 'coppice', version: FORMAT_VERSION }, entries: entries() };
}

function brokenLink(head: Head, tree: SessionTree): string | undefined {
  if (isConversation(head) && head.parentId !== null && !tree.has(head.parentId)) {
    return `has the parent ${head.parentId}, which is missing or makes a cycle (parents come first)`;
  }
  if (head.type === 'move' && head.to !== null && !tree.node(head.to))
    return `moves to ${head.to}, which is missing`;
  return undefined;
}
