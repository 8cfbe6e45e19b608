import { createHash } from 'node:crypto';
import { readFile, utimes } from 'node:fs/promises';
import pMap from 'p-map';
import { CoppiceError, ifMissing } from '../tree/errors';
import { writeWhole } from './durable';
import type { Home } from './home';

export const FILES_AT_ONCE = 16;

export interface Blobs {
  put(bytes: Uint8Array): Promise<string>;
  /** Undefined when the blob is missing or damaged. */
  find(hash: string): Promise<Buffer | undefined>;
}

export const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

export async function requireBlob(blobs: Blobs, hash: string): Promise<Buffer> {
  const bytes = await blobs.find(hash);
  if (!bytes) throw new CoppiceError(`The stored content ${hash.slice(0, 8)} is missing or damaged.`);
  return bytes;
}

/** Attachments and file contents, named by their SHA-256 and shared by all sessions. */
export class StoredBlobs implements Blobs {
  constructor(private readonly home: Home) {}

  async put(bytes: Uint8Array): Promise<string> {
    const hash = hashOf(bytes);
    const path = this.home.blob(hash);
    // Touching it keeps the collector away until the entry that names it is written.
    if (await this.find(hash)) await utimes(path, new Date(), new Date());
    else await writeWhole(path, [bytes]);
    return hash;
  }

  async find(hash: string): Promise<Buffer | undefined> {
    const bytes = await readFile(this.home.blob(hash)).catch(ifMissing);
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }
}

export class MemoryBlobs implements Blobs {
  private readonly blobs = new Map<string, Buffer>();

  /** What it lacks is looked for `beneath`, which only `keep` writes to. */
  constructor(private readonly beneath?: Blobs) {}

  put(bytes: Uint8Array): Promise<string> {
    const hash = hashOf(bytes);
    this.blobs.set(hash, Buffer.from(bytes));
    return Promise.resolve(hash);
  }

  async find(hash: string): Promise<Buffer | undefined> {
    return this.blobs.get(hash) ?? this.beneath?.find(hash);
  }

  /** Passes those that it holds of these on to the blobs beneath. */
  async keep(hashes: Iterable<string | null>): Promise<void> {
    const held = [...new Set(hashes)].flatMap((hash) => this.blobs.get(hash ?? '') ?? []);
    await pMap(held, (bytes) => this.beneath?.put(bytes), { concurrency: FILES_AT_ONCE });
  }
}
