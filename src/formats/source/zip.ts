// The conversations in the zip of a data export.
import { type FileHandle, writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import {
  type Entry,
  fromRandomAccessReaderPromise,
  openPromise as openZip,
  RandomAccessReader,
  type ZipFile,
} from 'yauzl';
import { readChunks } from '../../store/read';
import { namelessFile } from '../../store/temporary-files';
import { NotASessionError } from '../../tree/errors';
import { checkSize, type Chunks, copied, counted, meter, type OnProgress } from './chunks';

const CONVERSATIONS = /(^|\/)conversations(-\d+)?\.json$/;
const INNER_ZIP = /conversations[^/]*\.zip$/i;
const ZIP_OPTIONS = { lazyEntries: true, autoClose: false };

export async function* unzip(path: string, onProgress?: OnProgress): AsyncIterable<Chunks> {
  const zip = await openZip(path, ZIP_OPTIONS);
  try {
    const { shards, inner } = await contentsOf(zip);
    if (shards.length + inner.length === 0)
      throw new NotASessionError('The zip holds no conversations.json.');
    if (shards.length > 0) yield* partsOf(zip, shards, onProgress);
    else yield* unzipInner(zip, inner, onProgress);
  } finally {
    zip.close();
  }
}

/** OpenAI's privacy portal puts the export's zips inside another. A zip is read from its end, so each is copied out. */
async function* unzipInner(outer: ZipFile, entries: Entry[], onProgress?: OnProgress): AsyncIterable<Chunks> {
  checkSize(sizeOf(entries), 'Unpacked, the file is');
  let unpacked = 0;
  for (const [done, entry] of entries.entries()) {
    const copy = await namelessFile();
    try {
      await writeFile(copy, await outer.openReadStreamPromise(entry));
      const zip = await fromRandomAccessReaderPromise(
        new HandleReader(copy),
        entry.uncompressedSize,
        ZIP_OPTIONS,
      );
      const { shards } = await contentsOf(zip);
      checkSize((unpacked += sizeOf(shards)), 'Unpacked, the file is');
      yield* partsOf(zip, shards, (fraction) => onProgress?.((done + fraction) / entries.length));
    } finally {
      await copy.close();
    }
  }
}

async function contentsOf(zip: ZipFile): Promise<{ shards: Entry[]; inner: Entry[] }> {
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) if (/conversations/i.test(entry.fileName)) entries.push(entry);
  entries.sort((a, b) => a.fileName.localeCompare(b.fileName, 'en', { numeric: true }));
  const named = (name: RegExp): Entry[] => entries.filter(({ fileName }) => name.test(fileName));
  return { shards: named(CONVERSATIONS), inner: named(INNER_ZIP) };
}

async function* partsOf(zip: ZipFile, shards: Entry[], onProgress?: OnProgress): AsyncIterable<Chunks> {
  checkSize(sizeOf(shards), 'Unpacked, the file is');
  const onBytes = meter(sizeOf(shards), onProgress);
  for (const shard of shards) yield counted(await zip.openReadStreamPromise(shard), onBytes);
}

/** yauzl fails an entry that outgrows the size it declares. */
const sizeOf = (entries: Entry[]): number => entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);

class HandleReader extends RandomAccessReader {
  constructor(private readonly file: FileHandle) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(copied(readChunks(this.file, start, end)), { objectMode: false });
  }
}
