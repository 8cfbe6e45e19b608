import { basename, dirname, resolve } from 'node:path';
import { LF } from '../store/lines';
import { paced } from '../store/pace';
import { contentIn, contentSizeOf } from '../store/packed';
import { causeOf, CoppiceError, NotASessionError } from '../tree/errors';
import type { Sample, SourceFile } from './reader';
import { type Chunks, copied } from './source/chunks';
import { startOfDocument, valuesAt } from './source/json-document';
import { type LineOptions, recordsIn } from './source/json-lines';
import { type Content, contentOf } from './source/unpack';

export interface SourceOptions extends LineOptions {
  /** What messages call the file, if not by its path. */
  name?: string;
  onProgress?: (fraction: number) => void;
}

export const SAMPLE_BYTES = 256 * 1024;
const FIRST_RECORDS = 60;

/** Holds nothing open: each reading opens the file, and closes it when its loop ends. */
export async function openSource(path: string, options: SourceOptions = {}): Promise<SourceFile> {
  const { name = path, signal, onProgress, onWarning } = options;
  const content = await contentOf(path, options.from?.offset, onWarning).catch(refuse(name));
  let usualSample: Promise<Sample> | undefined;
  const sample = (bytes: number): Promise<Sample> => sampleContent(content, bytes).catch(refuse(name));

  async function* read<Item>(parse: (chunks: Chunks) => AsyncIterable<Item>): AsyncGenerator<Item> {
    try {
      await content.checkSize(signal);
      for await (const part of content.parts(onProgress)) yield* parse(paced(part, signal));
    } catch (error) {
      signal?.throwIfAborted();
      refuse(name)(error);
    }
  }

  return {
    path,
    name,
    records: () => read((chunks) => recordsIn(chunks, content.isPlain ? options : { signal, onWarning })),
    values: (...paths) => read((chunks) => valuesAt(chunks, paths)),
    valuesToKeep: (...paths) => read((chunks) => valuesAt(chunks, paths, { areKept: true })),
    sample: (bytes = SAMPLE_BYTES) =>
      bytes === SAMPLE_BYTES ? (usualSample ??= sample(bytes)) : sample(bytes),
    open: (other) =>
      openSource(resolve(dirname(path), other), {
        signal,
        onWarning: (message) => onWarning?.(`${basename(other)}: ${message}`),
      }),
  };
}

/** The records in about the first `bytes` of a file, unpacked, and the start of its first value. */
export async function sampleOf(path: string, bytes?: number): Promise<Sample> {
  return (await openSource(path)).sample(bytes);
}

/** The records at the start of a JSON Lines file. A first prompt with an image can be longer than a sample. */
export async function firstRecords(path: string): Promise<unknown[]> {
  const records: unknown[] = [];
  let bytes = 0;
  const file = await openSource(path, { onLine: (_, offset, length) => (bytes = offset + length) });
  for await (const { value } of file.records()) {
    if (value && typeof value === 'object') records.push(value);
    if (bytes > SAMPLE_BYTES || records.length >= FIRST_RECORDS) break;
  }
  return records;
}

/** The whole records in the last `bytes` of a plain JSON Lines file, where agents put the latest title. */
export async function lastRecords(path: string, bytes = 64 * 1024): Promise<unknown[]> {
  const start = Math.max(0, (await contentSizeOf(path)) - bytes);
  return objectsIn(copied(contentIn(path, start)));
}

async function sampleContent(content: Content, bytes: number): Promise<Sample> {
  const start: Buffer[] = [];
  for await (const part of content.parts()) {
    for await (const chunk of part) {
      start.push(chunk);
      if ((bytes -= chunk.length) <= 0) break;
    }
    break;
  }
  const records = await objectsIn(paced(start));
  const { document, damage } = await startOfDocument(paced(start));
  // A garbled first line does not hide what the other lines are.
  return {
    records,
    document: document ?? records[0],
    damage,
    endsInLongLine: bytes <= 0 && !damage && !start.at(-1)?.includes(LF) && !Array.isArray(document),
  };
}

async function objectsIn(chunks: Chunks): Promise<unknown[]> {
  const objects: unknown[] = [];
  for await (const { value } of recordsIn(chunks))
    if (value && typeof value === 'object') objects.push(value);
  return objects;
}

const refuse =
  (name: string) =>
  (error: unknown): never => {
    const cause = causeOf(error).replace(/\.$/, '');
    const sentence = error instanceof CoppiceError ? `. ${cause}.` : `: ${cause}.`;
    const Refusal = error instanceof NotASessionError ? NotASessionError : CoppiceError;
    throw new Refusal(`Cannot read ${name}${sentence}`, { cause: error });
  };
