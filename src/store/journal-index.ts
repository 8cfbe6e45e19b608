import type { Header } from '../tree/entries';
import { SessionTree } from '../tree/tree';
import { decodeHead, decodeHeader, decodeObject } from './line-codec';
import { LineSplitter } from './lines';

const CR = 0x0d;
const MOST_PROBLEMS = 100;

/** Where an entry's line lies in the file, without its line end. */
export interface Span {
  start: number;
  end: number;
  line: number;
}

/** What one pass over a journal's bytes leaves in memory: the tree, and where each line is. */
export class JournalIndex {
  readonly tree = new SessionTree();
  /** Undefined when the first line is damaged. */
  header: Header | undefined;
  /** Bytes up to the end of the last whole line. */
  end = 0;
  /** Bytes past `end`: a line that is being written, or never was finished. */
  unfinished = 0;
  /** The last line is whole but has no line end. */
  needsLineEnd = false;
  /** A line was damaged beyond reading. */
  hasLostLines = false;

  private readonly found = new Map<number, string>();
  /** Start, end and line number for each `seq`, flat because there may be millions. */
  private readonly spans: number[] = [];
  private readonly splitter = new LineSplitter();
  private lines = 0;
  private sawFirstLine = false;

  get problems(): string[] {
    const problems = [...this.found]
      .sort(([a], [b]) => a - b)
      .map(([line, text]) => `Line ${line}: ${text}.`);
    if (this.found.size >= MOST_PROBLEMS)
      problems.push(`Only the first ${MOST_PROBLEMS} problems are listed.`);
    if (this.unfinished > 0) problems.push(`Line ${this.lines + 1}: it is unfinished, and is passed over.`);
    else if (!this.sawFirstLine) problems.push('Line 1: the file is empty.');
    return problems;
  }

  span(seq: number): Span {
    const { spans } = this;
    return { start: spans[seq * 3] ?? 0, end: spans[seq * 3 + 1] ?? 0, line: spans[seq * 3 + 2] ?? 0 };
  }

  report(line: number, problem: string): void {
    if (this.found.size < MOST_PROBLEMS) this.found.set(line, problem);
  }

  push(chunk: Buffer): void {
    this.splitter.push(chunk, (bytes, start, end) => {
      this.take(bytes, start, end);
      this.end += end - start + 1;
      this.needsLineEnd = false;
    });
  }

  /** Call when the file has no more bytes. The next `push` starts at `end`. */
  pause(): void {
    const rest = this.splitter.rest();
    const isWhole = decodeObject(rest) !== undefined;
    this.unfinished = isWhole ? 0 : rest.length;
    if (!isWhole) return;
    this.take(rest, 0, rest.length);
    this.end += rest.length;
    this.needsLineEnd = true;
    // Its line end, when it comes, will look like one more, blank, line.
    this.lines--;
  }

  private take(bytes: Buffer, lineStart: number, lineEnd: number): void {
    const line = ++this.lines;
    const end = lineEnd > lineStart && bytes[lineEnd - 1] === CR ? lineEnd - 1 : lineEnd;
    if (!this.sawFirstLine && this.takeHeader(bytes.subarray(lineStart, end))) return;

    let start = lineStart;
    let head = decodeHead(bytes, start, end);
    if (!head) {
      const content = bytes.subarray(start, end);
      if (isBlank(content)) return;
      this.hasLostLines = true;
      // A power cut can leave a run of NULs with a whole entry right behind it.
      const afterNuls = content.lastIndexOf(0) + 1;
      this.report(
        line,
        afterNuls > 0 ? 'it holds NUL bytes, which are passed over' : 'it is garbled, and is passed over',
      );
      start += afterNuls;
      head = decodeHead(bytes, start, end);
      if (!head) return;
    }

    const seq = this.tree.log.length;
    const problem = this.tree.add(head);
    if (problem) this.report(line, problem);
    if (this.tree.log.length > seq)
      this.spans.push(this.end + start - lineStart, this.end + end - lineStart, line);
  }

  /** Returns whether the line is dealt with. A first line that is no header may still be an entry. */
  private takeHeader(bytes: Buffer): boolean {
    if (isBlank(bytes)) return true;
    this.sawFirstLine = true;
    this.header = decodeHeader(bytes);
    if (this.header) return true;
    this.report(this.lines, 'the header is missing or damaged');
    return !decodeHead(bytes, 0, bytes.length);
  }
}

const isBlank = (bytes: Buffer): boolean => bytes.toString().trim() === '';
