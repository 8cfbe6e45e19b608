// An entry as bytes. The body is the last member, so the head can be read without it.
import * as z from 'zod';
import { type Body, body, entryHead, type EntryLink, isKnown, link } from '../tree/entries';
import { CoppiceError } from '../tree/errors';
import { FORMAT_VERSION, type Header, header } from '../tree/header';
import { parseJson } from '../tree/json';
import { LIMITS, megabytes } from '../tree/limits';
import { BODY_KEY, sumBefore, summedLine, withoutSum } from './checksum';
import { compiledWhenBusy } from './compiled';

const CLOSING_BRACE = 0x7d;
const BATCH_BYTES = 1 << 20;

const versioned = z.object({ format: z.literal('coppice'), version: z.number() });
const withBody = z.object({ body });
const headSchemas = new Map<unknown, () => z.ZodType<EntryLink>>(
  entryHead.options.map((schema) => [schema.shape.type.value, compiledWhenBusy(schema)]),
);
const anyObject = z.record(z.string(), z.unknown());

/** A header or an entry, of a type that this version may not know. */
export type Line = Header | (EntryLink & { body?: unknown; sum?: unknown });

export function encode(line: Line): Buffer {
  const { body, sum, ...head } = line;
  const bytes = summedLine(stringify(head), body === undefined ? undefined : stringify(body));
  if (bytes.length > LIMITS.lineBytes) {
    throw new CoppiceError(`An entry is larger than the limit of ${megabytes(LIMITS.lineBytes)}.`);
  }
  return bytes;
}

function stringify(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    // The stack or the longest string that the engine can make: both lie well past the limits.
    if (!(error instanceof RangeError)) throw error;
    throw new CoppiceError(
      `An entry is past the limit of ${megabytes(LIMITS.lineBytes)} or of ${LIMITS.nesting} nested levels.`,
    );
  }
}

/** Encodes lines into chunks of a size that is worth a write. */
export async function* encodeAll(lines: AsyncIterable<Line> | Iterable<Line>): AsyncGenerator<Buffer> {
  let batch: Buffer[] = [];
  let size = 0;
  for await (const line of lines) {
    const bytes = encode(line);
    batch.push(bytes);
    size += bytes.length;
    if (size < BATCH_BYTES) continue;
    yield Buffer.concat(batch);
    batch = [];
    size = 0;
  }
  if (size > 0) yield Buffer.concat(batch);
}

const parseBytes = (bytes: Buffer): unknown => parseJson(new TextDecoder().decode(bytes));

export const decodeObject = (bytes: Buffer): Record<string, unknown> | undefined =>
  anyObject.safeParse(parseBytes(bytes)).data;

export const decodeBody = (bytes: Buffer): Body | undefined =>
  withBody.safeParse(parseJson(bytes.toString())).data?.body;

/** What is left of a body that cannot be read. */
export function previewAsBody(line: EntryLink | undefined): Body {
  const head = line && isKnown(line) && line.type === 'revision' ? line.head : line;
  return { text: head && 'preview' in head && typeof head.preview === 'string' ? head.preview : '' };
}

export function decodeHeader(bytes: Buffer): Header | undefined {
  const value = parseBytes(withoutSum(bytes));
  const version = versioned.safeParse(value).data?.version;
  if (version !== undefined) refuseNewer(version);
  return header.safeParse(value).data;
}

export function refuseNewer(version: number): void {
  if (version <= FORMAT_VERSION) return;
  throw new CoppiceError(
    `It was written in format version ${version}, and this Coppice reads version ${FORMAT_VERSION}. Update Coppice; the file is left alone.`,
  );
}

/** Undefined when the line is no entry. */
export function decodeHead(line: Buffer): EntryLink | undefined {
  const head = line.at(-1) === CLOSING_BRACE ? headBeforeBody(line) : undefined;
  return head ?? headOf(parseJson(line.toString()));
}

/** Never looks at the body, so it also saves the head of a line that was cut short. */
export function headBeforeBody(line: Buffer): EntryLink | undefined {
  const cut = line.indexOf(BODY_KEY);
  const sumAt = sumBefore(line, cut);
  const head = cut > 0 ? parseJson(`${line.toString('utf8', 0, sumAt === -1 ? cut : sumAt)}}`) : undefined;
  const schema = headSchemas.get((head as Partial<EntryLink> | undefined)?.type)?.();
  return schema && z.validate(schema, head) ? (head as EntryLink) : undefined;
}

export function headOf(value: unknown): EntryLink | undefined {
  const linked = link.safeParse(value).data;
  return linked && isKnown(linked) ? entryHead.safeParse(value).data : linked;
}
