// What reading a journal's first bytes came to, saved so that they need not be parsed again. It is a cache: it is
// used only while those bytes are as they were, and any fault makes it as good as none.
// The file is a voucher, a checksum of the content, and the content.
import { readFileSync, statSync } from 'node:fs';
import { type FileHandle, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { version } from '../../package.json';
import { ifMissing } from '../tree/errors';
import type { Header } from '../tree/header';
import { ensureFolder, PRIVATE_FILE, renameOver, TEMPORARY_SUFFIX } from './durable';
import type { Home } from './home';
import type { Page } from './index-pages';
import { readChunks } from './read';

/** Another version of Coppice may read the same lines differently. */
const EDITION = crc32(`index 1, Coppice ${version}`);
const SUM_BYTES = 4;
/** Up to this size, reading a file at once takes less than the trips through the thread pool would. */
const SMALL_BYTES = 1 << 18;
const ABANDONED_AFTER_MS = 60_000;

export interface SavedIndex {
  /** The bytes that it stands for end here, after `lines` lines, and have this CRC-32. */
  end: number;
  lines: number;
  digest: number;
  header: Header;
  headerLine: Uint8Array;
  spans: Uint32Array;
  pages: Page[];
}

/** One journal's index. Nothing here rejects, since a session is whole without it. */
export class IndexFile {
  /** The bytes that the index in use stands for. */
  private covered: Pick<SavedIndex, 'end' | 'digest'> | undefined;
  /** Says that a journal with a certain stamp starts with those bytes, which spares reading them. */
  private voucher: number | undefined;

  constructor(private readonly path: string) {}

  /** Undefined unless it is sound, and true of the journal as that is now. */
  async load(journal: FileHandle, stamp: string): Promise<SavedIndex | undefined> {
    try {
      const file = statSync(this.path, { throwIfNoEntry: false });
      if (!file?.isFile()) return undefined;
      const bytes = file.size <= SMALL_BYTES ? readFileSync(this.path) : await readFile(this.path);
      const content = bytes.subarray(2 * SUM_BYTES);
      if (bytes.readUInt32LE(SUM_BYTES) !== crc32(content, EDITION)) return undefined;
      const saved = deserialize(content) as SavedIndex;
      this.voucher = bytes.readUInt32LE();
      if (this.voucher !== voucherFor(saved, stamp) && !(await startsWith(journal, saved))) return undefined;
      this.covered = { end: saved.end, digest: saved.digest };
      return saved;
    } catch {
      return undefined;
    }
  }

  /** Not synced: what a power cut leaves of it fails its checksum. */
  async save(index: SavedIndex): Promise<void> {
    const content = serialize(index);
    const temporary = `${this.path}.${crypto.randomUUID().slice(0, 8)}${TEMPORARY_SUFFIX}`;
    try {
      await ensureFolder(dirname(this.path));
      await writeFile(temporary, [asBytes(0), asBytes(crc32(content, EDITION)), content], {
        mode: PRIVATE_FILE,
      });
      await renameOver(temporary, this.path);
      this.covered = { end: index.end, digest: index.digest };
    } catch {
      await rm(temporary, { force: true }).catch(() => undefined);
    }
  }

  /** The caller knows that the journal, at this stamp, still starts with the bytes that the index stands for. */
  async vouch(stamp: string): Promise<void> {
    const voucher = this.covered && voucherFor(this.covered, stamp);
    if (voucher === undefined || voucher === this.voucher) return;
    await writeFile(this.path, asBytes(voucher), { flag: 'r+' }).catch(() => undefined);
  }
}

const voucherFor = ({ end, digest }: Pick<SavedIndex, 'end' | 'digest'>, stamp: string): number =>
  crc32(`${end} ${digest} ${stamp}`);

function asBytes(sum: number): Buffer {
  const bytes = Buffer.alloc(SUM_BYTES);
  bytes.writeUInt32LE(sum);
  return bytes;
}

async function startsWith(journal: FileHandle, saved: SavedIndex): Promise<boolean> {
  let [digest, size] = [0, 0];
  for await (const chunk of readChunks(journal, 0, saved.end)) {
    digest = crc32(chunk, digest);
    size += chunk.length;
  }
  return size === saved.end && digest === saved.digest;
}

/** Removes the indexes of sessions that are gone, and those that a dead process left unfinished. */
export async function sweepIndexes(home: Home): Promise<void> {
  const names = (await readdir(home.indexes).catch(ifMissing)) ?? [];
  const wanted = new Set(names.length > 0 ? (await home.sessionIds()).map((id) => home.index(id)) : []);
  for (const path of names.map((name) => join(home.indexes, name))) {
    if (wanted.has(path)) continue;
    const isBeingWritten =
      path.endsWith(TEMPORARY_SUFFIX) && Date.now() - (await stat(path)).mtimeMs < ABANDONED_AFTER_MS;
    if (!isBeingWritten && /\.index(\.\w+\.tmp)?$/.test(path)) await rm(path, { force: true });
  }
}
