// Native records repeat what their entry holds. So that the journal has its images and its longest texts
// only once, a record keeps a placeholder for each, and gets them back when it goes home.
import * as z from 'zod';
import { hashOf } from '../../store/blobs';
import type { ConversationEntry } from '../../tree/entries';
import { LIMITS } from '../../tree/limits';
import { fits } from '../common/schemas';
import type { ForeignEntry } from '../reader';
import type { Branch } from '../writer';

const WORTH_MOVING = { bytes: 1024, characters: 1 << 20 };
const TEXT = 'coppice-text';
const blobPlaceholder = (hash: string): string => `coppice-blob:${hash}`;

const mediaBlock = z.object({ type: z.string().regex(/image|document/) });

/** A copy, in which whatever `replace` gives a value for is that value. */
function rewritten(value: unknown, replace: (value: unknown) => unknown): unknown {
  const replacement = replace(value);
  if (replacement !== undefined || typeof value !== 'object' || value === null) return replacement ?? value;
  if (Array.isArray(value)) return value.map((item) => rewritten(item, replace));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rewritten(item, replace)]));
}

const withStrings = (records: unknown[], change: (text: string) => string): unknown[] =>
  records.map((record) =>
    rewritten(record, (value) => (typeof value === 'string' ? change(value) : undefined)),
  );

/** Gives the entry its records. Those that would take the entry past the limit of a line are left out, and it travels converted. */
export function withNative(entry: ForeignEntry, records: unknown[]): ForeignEntry {
  let native = records;
  for (const { bytes } of entry.attachments ?? []) {
    if (bytes.length < WORTH_MOVING.bytes) continue;
    const [base64, placeholder] = [Buffer.from(bytes).toString('base64'), blobPlaceholder(hashOf(bytes))];
    native = withStrings(native, (text) =>
      text.endsWith(base64) ? text.slice(0, -base64.length) + placeholder : text,
    );
  }

  entry.native = native;
  const own = lengthOf(entry);
  if (own < WORTH_MOVING.characters) return entry;
  let repeated = 0;
  native = withStrings(native, (text) => {
    if (text === entry.text && text.length >= WORTH_MOVING.characters) return TEXT;
    repeated += text.length;
    return text;
  });
  // Half, as a character can take several bytes.
  const hasRoom = repeated < WORTH_MOVING.characters || own + repeated < LIMITS.lineBytes / 2;
  entry.native = hasRoom ? native : undefined;
  return entry;
}

function lengthOf(entry: ForeignEntry): number {
  if (entry.type !== 'reply') return entry.text.length;
  const { text, reasoning = '', toolCalls = [] } = entry;
  return toolCalls.reduce((sum, call) => sum + call.arguments.length, text.length + reasoning.length);
}

export async function nativeRecordsOf({ body }: ConversationEntry, branch: Branch): Promise<unknown[]> {
  let records = body.source?.native ?? [];
  for (const { name, blob } of body.attachments ?? []) {
    const [placeholder, bytes] = [blobPlaceholder(blob), await branch.blob(blob)];
    const base64 = bytes && Buffer.from(bytes).toString('base64');
    records =
      base64 === undefined
        ? withoutBlock(records, placeholder, lostAttachment(name))
        : withStrings(records, (text) => text.replaceAll(placeholder, base64));
  }
  const isMoved = body.text.length >= WORTH_MOVING.characters;
  return isMoved ? withStrings(records, (text) => (text === TEXT ? body.text : text)) : records;
}

export const lostAttachment = (name: string): string => `[Attached, but no longer stored: ${name}]`;

function withoutBlock(records: unknown[], placeholder: string, text: string): unknown[] {
  const replace = (value: unknown): unknown => {
    if (!fits(mediaBlock, value) || !JSON.stringify(value).includes(placeholder)) return undefined;
    return { type: mediaBlock.parse(value).type.startsWith('input_') ? 'input_text' : 'text', text };
  };
  return records.map((record) => rewritten(record, replace));
}
