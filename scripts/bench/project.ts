// A repository, and stored sessions whose turns edit its files.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StoredBlobs } from '../../src/store/blobs';
import { writeWhole } from '../../src/store/durable';
import { Home } from '../../src/store/home';
import { encode } from '../../src/store/line-codec';
import type { Entry, FileChange } from '../../src/tree/entries';
import { FORMAT_VERSION } from '../../src/tree/header';
import { scratchEnvironment } from '../../test/support/scratch-home';
import { Words } from './words';

const MINUTE_MS = 60_000;
const LINES_EDITED = 5;

export class Project {
  readonly cwd: string;
  readonly store: Home;
  private readonly words = new Words();
  private readonly files = new Map<string, string[]>();
  private readonly sessions = new Map<string, Entry[]>();
  private commits = '';
  private turns = 0;
  private time = Date.now() - 5000 * MINUTE_MS;

  constructor(
    readonly home: string,
    files: number,
    lines: number,
  ) {
    this.cwd = join(home, 'project');
    this.store = new Home(join(home, '.coppice'));
    for (let file = 0; file < files; file++) this.files.set(`file${file}.ts`, this.newLines(lines));
    this.commit([...this.files.keys()]);
  }

  /** It rewrites a few lines in each of the next so many files. Resolves with their paths. */
  async turn(sessionId: string, count = 1, linesEdited = LINES_EDITED): Promise<string[]> {
    const [blobs, number, changes] = [new StoredBlobs(this.store), this.turns++, [] as FileChange[]];
    for (let index = 0; index < count; index++) {
      const path = `file${(number * count + index) % this.files.size}.ts`;
      const lines = this.files.get(path) ?? [];
      const before = await blobs.put(Buffer.from(lines.join('')));
      lines.splice(
        (number * 7919) % (lines.length - linesEdited),
        linesEdited,
        ...this.newLines(linesEdited),
      );
      changes.push({ path, before, after: await blobs.put(Buffer.from(lines.join(''))) });
    }
    const entries = this.sessions.get(sessionId) ?? [];
    const [time, text] = [(this.time += MINUTE_MS), this.words.prose(60)];
    const head = (name: string, parentId: string | null): Pick<Entry, 'id' | 'parentId' | 'time'> => ({
      id: `${name}${number}`,
      parentId,
      time,
    });
    const toolCalls = [{ id: `call${number}`, name: 'coppice_edit_file', arguments: '{}' }];
    entries.push(
      { type: 'prompt', ...head('p', entries.at(-1)?.id ?? null), preview: text, body: { text } },
      {
        type: 'reply',
        ...head('c', `p${number}`),
        tools: ['coppice_edit_file'],
        body: { text: '', toolCalls },
      },
      {
        type: 'tool_result',
        ...head('t', `c${number}`),
        changes,
        body: { text: 'Edited.', callId: `call${number}` },
      },
      { type: 'reply', ...head('r', `t${number}`), preview: 'Done.', body: { text: 'Done.' } },
    );
    this.sessions.set(sessionId, entries);
    return changes.map(({ path }) => path);
  }

  commit(paths: string[]): void {
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const when = Math.round((this.time += MINUTE_MS) / 1000);
    this.commits += `commit refs/heads/main\ncommitter Bench <bench@example.com> ${when} +0000\n${data('Edit')}`;
    for (const path of paths)
      this.commits += `M 644 inline ${path}\n${data(this.files.get(path)?.join('') ?? '')}`;
  }

  /** Writes the journals, the commits and the files. */
  async save(): Promise<void> {
    mkdirSync(this.cwd, { recursive: true });
    this.git(['init', '-qb', 'main']);
    this.git(['fast-import', '--quiet', '--force'], this.commits);
    this.git(['reset', '-q', '--hard']);
    for (const [path, lines] of this.files) writeFileSync(join(this.cwd, path), lines.join(''));
    for (const [id, entries] of this.sessions) {
      const header = {
        format: 'coppice',
        version: FORMAT_VERSION,
        id,
        time: 0,
        workspace: this.cwd,
        spawnDepth: 0,
      } as const;
      await writeWhole(this.store.journal(id), [Buffer.concat([header, ...entries].map(encode))]);
    }
  }

  /** Returns how long it took. */
  git(args: string[], input = ''): number {
    const start = performance.now();
    execFileSync('git', args, {
      cwd: this.cwd,
      env: scratchEnvironment(this.home),
      input,
      maxBuffer: Infinity,
    });
    return performance.now() - start;
  }

  private newLines(count: number): string[] {
    return Array.from({ length: count }, () => `  await ${this.words.prose(36).replaceAll(' ', '_')}();\n`);
  }
}
