// Native records hold their images inline. The journal has each as a blob already, so a record keeps
// only the blob's hash, and gets the image back when it goes home.
import * as z from 'zod';
import { hashOf } from '../../store/blobs';
import type { ConversationEntry } from '../../tree/entries';
import { LIMITS } from '../../tree/limits';
import type { ForeignEntry } from '../reader';
import type { Branch } from '../writer';

const WORTH_MOVING_BYTES = 1024;

const placeholder = (hash: string): string => `coppice-blob:${hash}`;

/** Neither base64 nor a placeholder needs escaping in JSON. */
const replaced = (records: unknown[], from: string, to: string): unknown[] =>
  z.array(z.unknown()).parse(JSON.parse(JSON.stringify(records).split(from).join(to)));

export function withNative(entry: ForeignEntry, records: unknown[]): ForeignEntry {
  let native = records;
  for (const { bytes } of entry.attachments ?? []) {
    if (bytes.length < WORTH_MOVING_BYTES || bytes.length > LIMITS.attachmentBytes) continue;
    native = replaced(native, Buffer.from(bytes).toString('base64'), placeholder(hashOf(bytes)));
  }
  return { ...entry, native };
}

export async function nativeRecordsOf({ body }: ConversationEntry, branch: Branch): Promise<unknown[]> {
  let records = body.source?.native ?? [];
  for (const { blob } of body.attachments ?? []) {
    records = replaced(records, placeholder(blob), Buffer.from(await branch.blob(blob)).toString('base64'));
  }
  return records;
}
