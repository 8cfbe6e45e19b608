import { setImmediate } from 'node:timers/promises';
import type { EntryLink } from '../tree/entries';
import type { Header } from '../tree/header';
import type { Unread } from '../tree/node';
import { SessionTree } from '../tree/tree';
import { isHeadIntact, isIntact } from './checksum';
import type { SavedIndex } from './index-file';
import { packPages, PageReader } from './index-pages';
import { decodeHead, decodeHeader, decodeObject, headBeforeBody } from './line-codec';
import { LineSplitter } from './lines';
import { type Span, Spans } from './spans';

const NUL = 0x00;
const CR = 0x0d;
const MOST_PROBLEMS = 100;
/** Restored in one go, these keep the event loop for a few milliseconds. */
const PAGES_AT_ONCE = 32;

export const GARBLED_BODY = 'its content is garbled; only its preview is left';
const ALTERED = 'it has changed since it was written, as its checksum shows; it is read as it stands';

/** What spares parsing a line that was copied from an open journal. */
export type KnownHead = EntryLink | { unread: Unread; id: string; parentId: string | null };

/** What one pass over a journal's bytes leaves in memory: the tree, and where each line is. */
export class JournalIndex {
  readonly tree = new SessionTree();
  /** Undefined when the first line is damaged. */
  header: Header | undefined;
  /** Its bytes, unless they have changed since they were written. */
  headerLine: Buffer | undefined;
  /** Bytes up to the end of the last whole line. */
  end = 0;
  /** Bytes past `end`: a line that is being written, or never was finished. */
  unfinished = 0;
  /** The last line is whole but has no line end. */
  needsLineEnd = false;
  /** A line was damaged beyond reading. */
  hasLostLines = false;

  /** Each problem's text, with its line. */
  private readonly found = new Map<string, number>();
  private spans = new Spans();
  private readonly splitter = new LineSplitter();
  private lines = 0;
  private sawFirstLine = false;
  private sawNul = false;

  /** As if the bytes that it was saved from had been pushed. */
  static async restore(saved: SavedIndex): Promise<JournalIndex> {
    const index = new JournalIndex();
    index.header = saved.header;
    index.headerLine = Buffer.from(saved.headerLine);
    index.spans = new Spans(saved.spans);
    index.end = saved.end;
    index.lines = saved.lines;
    index.sawFirstLine = true;
    const reader = new PageReader();
    for (const [number, page] of saved.pages.entries()) {
      if (number > 0 && number % PAGES_AT_ONCE === 0) await setImmediate();
      reader.addTo(index.tree, page);
    }
    return index;
  }

  /**
   * What is read so far, whose bytes have this digest; `earlier` is what it was restored from. Undefined for a
   * journal with any fault: that is read line by line, and so reported, each time.
   */
  async toSaved(digest: number, earlier: SavedIndex | undefined): Promise<SavedIndex | undefined> {
    const { header, headerLine, end, lines, tree } = this;
    const isSound = !this.isDamaged && tree.corrected.size === 0 && !this.unfinished && !this.needsLineEnd;
    if (!isSound || !header || !headerLine) return undefined;
    const spans = this.spans.all;
    const kept = earlier?.pages.slice(0, -1) ?? [];
    const pages = kept.concat(await packPages(tree, kept.length, tree.size));
    return { end, lines, digest, header, headerLine, spans, pages };
  }

  get problems(): string[] {
    const problems = [...this.found].sort(([, a], [, b]) => a - b).map(([text]) => text);
    if (this.found.size >= MOST_PROBLEMS)
      problems.push(`Only the first ${MOST_PROBLEMS} problems are listed.`);
    if (this.unfinished > 0) problems.push(`Line ${this.lines + 1}: it is unfinished, and is passed over.`);
    else if (!this.sawFirstLine) problems.push('Line 1: the file is empty.');
    return problems;
  }

  /** An unfinished last line does not count: it may be being written, and the next writer mends it. */
  get isDamaged(): boolean {
    return this.found.size > 0;
  }

  span(seq: number): Span {
    return this.spans.at(seq);
  }

  report(line: number, problem: string): void {
    if (this.found.size < MOST_PROBLEMS) this.found.set(`Line ${line}: ${problem}.`, line);
  }

  /** The change may have hit the name of a blob. */
  reportAltered(line: number): void {
    this.hasLostLines = true;
    this.report(line, ALTERED);
  }

  push(chunk: Buffer, heads: (KnownHead | undefined)[] = []): void {
    let next = 0;
    this.sawNul ||= chunk.includes(NUL);
    this.splitter.push(chunk, (bytes, start, end) => {
      const known = heads[next++];
      if (known) this.takeKnown(known, end - start);
      else this.take(bytes, start, end);
      this.end += end - start + 1;
      this.needsLineEnd = false;
    });
  }

  /** Call when the file has no more bytes. The next `push` starts at `end`. */
  pause(): void {
    this.unfinished = 0;
    if (this.splitter.hasRest) this.takeRest();
    this.tree.settle();
  }

  private takeRest(): void {
    const rest = this.splitter.rest();
    if (decodeObject(rest) === undefined && !isBlank(rest)) return void (this.unfinished = rest.length);
    this.take(rest, 0, rest.length);
    this.end += rest.length;
    this.needsLineEnd = true;
    // Its line end, when it comes, will look like one more, blank, line.
    this.lines--;
  }

  private takeKnown(known: KnownHead, length: number): void {
    this.lines++;
    if ('type' in known) return this.add(known, 0, length);
    this.tree.addUnread(known.unread, known.id, known.parentId);
    this.spans.push(this.end, this.end + length, this.lines);
  }

  private take(bytes: Buffer, start: number, lineEnd: number): void {
    this.lines++;
    const end = lineEnd > start && bytes[lineEnd - 1] === CR ? lineEnd - 1 : lineEnd;
    const line = bytes.subarray(start, end);
    if (!this.sawFirstLine && this.takeHeader(line)) return;

    const head = this.sawNul && line.includes(NUL) ? undefined : decodeHead(line);
    if (!head) return this.salvage(line);
    if (!isHeadIntact(line)) this.reportAltered(this.lines);
    this.add(head, 0, line.length);
  }

  /** A power cut can leave runs of NULs, line ends too, with entries or the starts of entries between them. */
  private salvage(line: Buffer): void {
    if (isBlank(line)) return;
    this.hasLostLines = true;
    const holdsNul = line.includes(NUL);
    if (holdsNul) this.report(this.lines, 'it holds NUL bytes, which are passed over');

    for (let start = 0; start < line.length; start++) {
      if (line[start] === NUL) continue;
      const nul = line.indexOf(NUL, start);
      const end = nul === -1 ? line.length : nul;
      const whole = decodeHead(line.subarray(start, end));
      const head = whole ?? headBeforeBody(line.subarray(start, end));
      if (head && !whole) this.report(this.lines, GARBLED_BODY);
      if (head) this.add(head, start, end, !whole);
      else if (!holdsNul) this.report(this.lines, 'it is garbled, and is passed over');
      start = end;
    }
  }

  /** `start` and `end` count from the start of the line. */
  private add(head: EntryLink, start: number, end: number, isCutShort = false): void {
    const seq = this.tree.size;
    const problem = this.tree.add(head);
    if (problem) this.report(this.lines, problem);
    if (this.tree.size === seq) return;
    this.spans.push(this.end + start, this.end + end, this.lines);
    if (isCutShort) this.tree.corrected.add(seq);
  }

  /** Returns whether the line is dealt with. A first line that is no header may still be an entry. */
  private takeHeader(bytes: Buffer): boolean {
    if (isBlank(bytes)) return true;
    this.sawFirstLine = true;
    this.header = decodeHeader(bytes);
    if (!this.header) {
      this.report(this.lines, 'the header is missing or damaged');
      return !bytes.includes(NUL) && !decodeHead(bytes);
    }
    if (isIntact(bytes)) this.headerLine = Buffer.from(bytes);
    else this.report(this.lines, ALTERED);
    return true;
  }
}

const isBlank = (bytes: Buffer): boolean => bytes.toString().trim() === '';
