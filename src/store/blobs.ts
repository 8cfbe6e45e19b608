import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { createDelta } from 'fossil-delta';
import pMap from 'p-map';
import { CoppiceError, ifMissing } from '../tree/errors';
import { BLOB_HASH } from '../tree/ids';
import { applyDelta } from './apply-delta';
import { ensureFolder, PRIVATE_FILE, writeWhole } from './durable';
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

/** A smaller file takes few more blocks of the disk than a delta would. */
const LEAST_FOR_DELTA = 16 * 1024;
/** Past this share of a file, or this size, the file is stored whole and later deltas start from it. */
const MOST_DELTA = { share: 1 / 4, bytes: 12 * 1024 };
const END_BYTES = 512;
const HASH_LENGTH = 64;

/**
 * Attachments and file contents, named by their SHA-256 and shared by all sessions. One that is much like a whole
 * blob is stored as a delta from that, so reading any takes at most two files.
 */
export class StoredBlobs implements Blobs {
  constructor(private readonly home: Home) {}

  async put(bytes: Uint8Array): Promise<string> {
    const hash = hashOf(bytes);
    // Touching it keeps the collector away until the entry that names it is written.
    if (await this.find(hash))
      await touch(existsSync(this.home.blob(hash)) ? this.home.blob(hash) : this.home.delta(hash));
    else if (!(await this.putDelta(hash, bytes))) await this.putWhole(hash, bytes);
    return hash;
  }

  async find(hash: string): Promise<Buffer | undefined> {
    const whole = await this.whole(hash);
    if (whole) return whole;
    const delta = await readFile(this.home.delta(hash)).catch(ifMissing);
    // The collector may have just made it whole.
    return (delta && (await this.applied(hash, delta))) ?? this.whole(hash);
  }

  /** The deltas that stay are first put on another footing, where they start from one of these. */
  async remove(hashes: ReadonlySet<string>): Promise<void> {
    for (const hash of hashes.size > 0 ? await hashesAt(this.home.deltas) : []) {
      const bytes = !hashes.has(hash) && hashes.has(await this.baseOf(hash)) && (await this.find(hash));
      if (bytes && !(await this.putDelta(hash, bytes, hashes))) await this.putWhole(hash, bytes);
    }
    for (const hash of hashes)
      for (const path of [this.home.delta(hash), this.home.blob(hash)]) await rm(path, { force: true });
  }

  /** Turns whole blobs into deltas where that saves room. */
  async shrink(): Promise<void> {
    const bases = new Set<string>();
    for (const hash of await hashesAt(this.home.deltas)) bases.add(await this.baseOf(hash));
    const large = (await hashesAt(this.home.blobs))
      .map((hash) => ({ hash, file: statSync(this.home.blob(hash), { throwIfNoEntry: false }) }))
      .filter(({ hash, file }) => (file?.size ?? 0) >= LEAST_FOR_DELTA && !bases.has(hash))
      .sort((a, b) => (a.file?.birthtimeMs ?? 0) - (b.file?.birthtimeMs ?? 0));
    for (const { hash } of large) {
      const bytes = await this.whole(hash);
      // A blob that is offered as a base may be gaining a delta in another process just now.
      if (!bytes || (await this.basesFor(bytes)).includes(hash)) continue;
      if (await this.putDelta(hash, bytes)) await rm(this.home.blob(hash), { force: true });
      else await this.offerAsBase(hash, bytes);
    }
  }

  private async whole(hash: string): Promise<Buffer | undefined> {
    const bytes = await readFile(this.home.blob(hash)).catch(ifMissing);
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  private async applied(hash: string, delta: Buffer): Promise<Buffer | undefined> {
    try {
      const base = await readFile(this.home.blob(delta.toString('latin1', 0, HASH_LENGTH)));
      const bytes = applyDelta(base, inflateRawSync(delta.subarray(HASH_LENGTH)));
      return hashOf(bytes) === hash ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  private async baseOf(hash: string): Promise<string> {
    return (await readFile(this.home.delta(hash)).catch(ifMissing))?.toString('latin1', 0, HASH_LENGTH) ?? '';
  }

  private async putWhole(hash: string, bytes: Uint8Array): Promise<void> {
    await writeWhole(this.home.blob(hash), [bytes]);
    await rm(this.home.delta(hash), { force: true });
    await this.offerAsBase(hash, bytes);
  }

  /** Returns whether it did. */
  private async putDelta(hash: string, bytes: Uint8Array, except?: ReadonlySet<string>): Promise<boolean> {
    for (const baseHash of await this.basesFor(bytes)) {
      const base = except?.has(baseHash) ? undefined : await this.whole(baseHash);
      const delta = base && deflateRawSync(createDelta<Uint8Array>(base, bytes));
      if (!delta || delta.length > Math.min(MOST_DELTA.bytes, bytes.length * MOST_DELTA.share)) continue;
      await touch(this.home.blob(baseHash));
      await writeWhole(this.home.delta(hash), [baseHash, delta]);
      return true;
    }
    return false;
  }

  /** Versions of a file mostly share their start or their end, so each names the latest whole blob that has it. */
  private pointersFor(bytes: Uint8Array): string[] {
    const ends =
      bytes.length < LEAST_FOR_DELTA ? [] : [bytes.subarray(0, END_BYTES), bytes.subarray(-END_BYTES)];
    return ends.map((end) => join(this.home.deltas, `${hashOf(end).slice(0, 16)}.base`));
  }

  private async basesFor(bytes: Uint8Array): Promise<string[]> {
    const named = await Promise.all(
      this.pointersFor(bytes).map((it) => readFile(it, 'latin1').catch(() => '')),
    );
    return [...new Set(named)].filter((hash) => BLOB_HASH.test(hash));
  }

  /** Without a pointer, the next version is only stored whole. */
  private async offerAsBase(hash: string, bytes: Uint8Array): Promise<void> {
    for (const path of this.pointersFor(bytes))
      await ensureFolder(this.home.deltas)
        .then(() => writeFile(path, hash, { mode: PRIVATE_FILE }))
        .catch(() => undefined);
  }
}

const touch = (path: string): Promise<void> => utimes(path, new Date(), new Date());

const hashesAt = async (folder: string): Promise<string[]> =>
  ((await readdir(folder).catch(ifMissing)) ?? []).filter((name) => BLOB_HASH.test(name));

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
