import { isUtf8 } from 'node:buffer';
import { existsSync, fstatSync, statSync } from 'node:fs';
import { type FileHandle, open, rm, writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { type Body, type ConversationEntry, needsBody } from '../tree/entries';
import { CoppiceError } from '../tree/errors';
import { FORMAT_VERSION, type Header } from '../tree/header';
import { LIMITS, megabytes } from '../tree/limits';
import type { SessionTree } from '../tree/tree';
import type { Node } from '../tree/turns';
import { isIntact } from './checksum';
import { writeWhole } from './durable';
import { IndexFile, type SavedIndex } from './index-file';
import { GARBLED_BODY, JournalIndex, type KnownHead } from './journal-index';
import { decodeBody, previewAsBody } from './line-codec';
import { Pace, slices } from './pace';
import { isPacked, unpacked } from './packed';
import { readAgain, readChunks, readSpans } from './read';
import { settlesWith, stampOf } from './stamp';
import { namelessFile } from './temporary-files';

const SEAL_BYTES = 128;
/** Until the code has been compiled, a whole chunk would hold the event loop too long. */
const PARSE_BYTES = 128 * 1024;
/** Fewer lines than this are parsed sooner than an index is written. */
const LINES_WORTH_AN_INDEX = 100;
/** Fewer bytes than this are checked at the next opening sooner than a stamp settles. */
const BYTES_WORTH_A_WAIT = 32e6;

/** Where a journal's index is kept. One that is only glanced at is not worth writing one for. */
export interface IndexPlace {
  path: string;
  isUpdated: boolean;
}

/** Whole lines for a new journal, with the head of each where it is known already. */
export type Lines = Buffer | { bytes: Buffer; heads: (KnownHead | undefined)[] };

/** A journal, open for reading. It needs no lock and never changes the file. */
export class Journal {
  /** The bytes just before `index.end`, to tell a file that grew from one that was rewritten. */
  private seal: Buffer = Buffer.alloc(0);
  private wasDeleted = false;
  private indexFile: IndexFile | undefined;
  private savingIndex: Promise<void> | undefined;
  /** The file's stamp when it was opened, or after this process's last append if nothing else has touched it. */
  private stamp: string | undefined;
  /** Of a journal that is stored compressed. What is open then is an unpacked copy. */
  private packedInode: number | undefined;

  private constructor(
    readonly id: string,
    readonly path: string,
    private file: FileHandle,
    public index: JournalIndex,
  ) {}

  /** With no `place`, every line is parsed. */
  static async open(id: string, path: string, place?: IndexPlace): Promise<Journal> {
    const file = await open(path, 'r');
    try {
      if (isPacked(file)) return await Journal.openPacked(id, path, file).finally(() => file.close());
      const stamp = stampOf(file);
      const indexFile = place && new IndexFile(place.path);
      const saved = await indexFile?.load(file, stamp.text);
      const index = saved ? await JournalIndex.restore(saved) : new JournalIndex();
      const journal = new Journal(id, path, file, index);
      if (indexFile && place.isUpdated) await journal.readOnAndIndex(indexFile, saved);
      else await journal.readOn();
      if (stamp.isSettled && (saved || journal.savingIndex)) journal.stamp = stamp.text;
      return journal;
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  private static async openPacked(id: string, path: string, packed: FileHandle): Promise<Journal> {
    const journal = new Journal(id, path, await namelessFile(), new JournalIndex());
    try {
      journal.packedInode = fstatSync(packed.fd).ino;
      await writeFile(journal.file, unpacked(packed));
      await journal.readOn();
      return journal;
    } catch (error) {
      await journal.close();
      throw error;
    }
  }

  /** Writes a new journal whole, and indexes it on the way. The caller holds its lock. */
  static async create(id: string, path: string, chunks: AsyncIterable<Lines>): Promise<Journal> {
    const index = new JournalIndex();
    async function* indexed(): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) {
        const { bytes, heads } = Buffer.isBuffer(chunk) ? { bytes: chunk, heads: [] } : chunk;
        refuseOversize(index.end + bytes.length);
        // Indexed while the disk is busy writing it.
        const indexing = setImmediate().then(() => index.push(bytes, heads));
        indexing.catch(() => undefined);
        yield bytes;
        await indexing;
      }
    }
    await writeWhole(path, indexed());
    index.tree.settle();
    try {
      return new Journal(id, path, await open(path, 'r'), index);
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
  }

  get tree(): SessionTree {
    return this.index.tree;
  }

  /** The file's name is the session's id, even in a copy whose header says otherwise. */
  get header(): Header {
    const blank = {
      format: 'coppice',
      version: FORMAT_VERSION,
      time: 0,
      workspace: null,
      spawnDepth: 0,
    } as const;
    return { ...(this.index.header ?? blank), id: this.id };
  }

  get isPacked(): boolean {
    return this.packedInode !== undefined;
  }

  get warnings(): string[] {
    return this.index.problems;
  }

  /** The session has gone from the store. What is open here can still be read and forked. */
  get isDeleted(): boolean {
    return !existsSync(this.path);
  }

  /** Nothing but this process's appends has changed the file since its index was found true. */
  get isUntouched(): boolean {
    return this.stamp !== undefined && this.stamp === stampOf(this.file).text;
  }

  /** Catches up with the file. Returns whether anything changed, `isDeleted` included. */
  async refresh(): Promise<boolean> {
    const { wasDeleted } = this;
    this.wasDeleted = this.isDeleted;
    return (await this.readChanges()) || wasDeleted !== this.wasDeleted;
  }

  /** Takes in bytes that this process has just made durable. `wasUntouched` is from before it wrote them. */
  commit(bytes: Buffer, wasUntouched: boolean): void {
    this.stamp = wasUntouched ? stampOf(this.file).text : undefined;
    this.index.push(bytes);
    this.tree.settle();
    this.seal = Buffer.from(bytes.subarray(-SEAL_BYTES));
  }

  async reopen(): Promise<void> {
    const previous = this.file;
    this.file = await open(this.path, 'r');
    this.packedInode = undefined;
    await previous.close();
  }

  /** The file's own bytes, also when its name is gone. */
  bytes(start: number, end?: number): AsyncGenerator<Buffer> {
    return readChunks(this.file, start, end);
  }

  /** The lines of these entries, in batches that keep the event loop free. Each is valid until the next. */
  lines(seqs: number[], batchBytes?: number): AsyncGenerator<{ seq: number; bytes: Buffer }[]> {
    const { index } = this;
    return readSpans(this.file, seqs, (seq) => index.span(seq), batchBytes);
  }

  /** Whole entries, in the order asked for. A damaged body gives way to its preview, and is reported. */
  async *entries(nodes: Node[]): AsyncGenerator<ConversationEntry[]> {
    let next = 0;
    for await (const lines of this.lines(nodes.map((node) => this.tree.bodySeq(node)))) {
      const batch: ConversationEntry[] = [];
      for (const { seq, bytes } of lines) {
        const head = nodes[next++]?.head;
        if (!head) break;
        const draft = this.tree.drafts.get(head.id);
        batch.push({ ...head, body: draft ? await this.draftBody(draft) : this.body(seq, bytes) });
      }
      yield batch;
    }
  }

  /** Opening reads heads alone. This reads every body too, so that `warnings` is complete. */
  async verify(): Promise<void> {
    const { index, tree } = this;
    const drafted = new Set([...tree.drafts.values()].flat());
    for await (const lines of this.lines(Array.from({ length: tree.size }, (_, seq) => seq))) {
      for (const { seq, bytes } of lines) {
        const head = tree.headAt(seq);
        if (!isUtf8(bytes)) index.report(index.span(seq).line, 'some of its bytes are not UTF-8');
        if (drafted.has(seq) || (head && needsBody(head))) this.body(seq, bytes);
        else if (!isIntact(bytes)) index.reportAltered(index.span(seq).line);
      }
    }
  }

  async close(): Promise<void> {
    try {
      await this.savingIndex;
      const { stamp, file, index } = this;
      const isWorthWaiting = index.end > BYTES_WORTH_A_WAIT || (stamp && stampOf(file).isSettled);
      if (stamp && isWorthWaiting && (await settlesWith(file, stamp))) await this.indexFile?.vouch(stamp);
    } finally {
      this.stamp = undefined;
      await this.file.close();
    }
  }

  /** The body on a line, or what is left of it. Damage is reported. */
  body(seq: number, bytes: Buffer): Body {
    const body = decodeBody(bytes);
    if (body && isIntact(bytes)) return body;
    const { line } = this.index.span(seq);
    if (body) this.index.reportAltered(line);
    else {
      this.index.hasLostLines = true;
      this.index.report(line, GARBLED_BODY);
    }
    return body ?? previewAsBody(this.tree.headAt(seq));
  }

  /** The index is saved in the background, if enough has been read that it lacks. */
  private async readOnAndIndex(indexFile: IndexFile, earlier: SavedIndex | undefined): Promise<void> {
    this.indexFile = indexFile;
    const first = this.tree.size;
    let digest = earlier?.digest ?? 0;
    await this.readOn((chunk) => (digest = crc32(chunk, digest)));
    const length = this.tree.size - first;
    if (length < LINES_WORTH_AN_INDEX) return;

    const save = async (): Promise<void> => {
      const saved = await this.index.toSaved(digest, earlier);
      if (!saved) return;
      // Only intact lines are indexed, so that a fork can copy them unread.
      for await (const lines of this.lines(Array.from({ length }, (_, index) => first + index)))
        if (!lines.every(({ bytes }) => isIntact(bytes))) return;
      await indexFile.save(saved);
    };
    this.savingIndex = save().catch(() => undefined);
  }

  private async draftBody(checkpoints: number[]): Promise<Body> {
    let text = '';
    for await (const lines of this.lines([...checkpoints])) {
      for (const { seq, bytes } of lines) text += this.body(seq, bytes).text;
    }
    return { text };
  }

  private async readChanges(): Promise<boolean> {
    const { index } = this;
    const [named, opened] = [statSync(this.path, { throwIfNoEntry: false }), fstatSync(this.file.fd)];
    const replaced = named !== undefined && named.ino !== (this.packedInode ?? opened.ino);
    if (replaced || opened.size < index.end || !this.isSealed()) {
      await this.readAfresh();
      return true;
    }
    if (opened.size === index.end && index.unfinished === 0) return false;
    const { end, unfinished } = index;
    await this.readOn();
    return index.end !== end || index.unfinished !== unfinished;
  }

  /** What was read before stays in use until the new reading is complete. */
  private async readAfresh(): Promise<void> {
    const { file, index, seal, packedInode } = await Journal.open(this.id, this.path);
    this.packedInode = packedInode;
    await this.savingIndex;
    const previous = this.file;
    [this.file, this.index, this.seal, this.stamp] = [file, index, seal, undefined];
    await previous.close();
  }

  private async readOn(onChunk?: (chunk: Buffer) => void): Promise<void> {
    const { index, file } = this;
    const { size } = fstatSync(file.fd);
    refuseOversize(size);
    try {
      if (size > index.end) await parseInto(index, readChunks(file, index.end, size), onChunk);
    } finally {
      index.pause();
    }
    this.seal = readAgain(file, Math.max(0, index.end - SEAL_BYTES), index.end);
  }

  private isSealed(): boolean {
    const { end } = this.index;
    return this.seal.equals(readAgain(this.file, end - this.seal.length, end));
  }
}

async function parseInto(
  index: JournalIndex,
  chunks: AsyncIterable<Buffer>,
  onChunk?: (chunk: Buffer) => void,
): Promise<void> {
  const pace = new Pace();
  for await (const chunk of chunks) {
    onChunk?.(chunk);
    for (const slice of slices(chunk, PARSE_BYTES)) {
      index.push(slice);
      if (pace.isDue) await pace.pause();
    }
  }
}

export function refuseOversize(bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new CoppiceError(`The session is larger than the limit of ${megabytes(LIMITS.fileBytes)}.`);
}
