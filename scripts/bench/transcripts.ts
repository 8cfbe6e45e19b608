// Agents' folders as they are after months of work: many short sessions and a few long ones. They are mostly
// tool output, some of which is the same files read again.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { START } from './conversation';
import { AGENT_FILES, type AgentName, type Turn } from './transcript-files';
import { Words } from './words';

/** One session in a hundred has it, in its first prompt. */
export const RARE_WORD = 'zeppelin';

const AGENTS: AgentName[] = [...Array<AgentName>(8).fill('claude-code'), 'codex', 'pi'];
const PROJECTS = 40;
const FILES_EDITED = 8;
const EDITED_FILE_BYTES = 24_000;
const STEPS = 10;
/** Of a session's reads, one in this many is of a file that it has read before. */
const READ_AGAIN_EVERY = 3;

interface History {
  sessions: number;
  bytes: number;
  /** They take turns. */
  agents?: AgentName[];
}

/** As one real project's sessions are in number, size, kinds of line and how far they compress. */
export const HISTORY: History = { sessions: 273, bytes: 350e6, agents: ['claude-code'] };

/** Writes one session's lines, a turn at a time. */
export class Transcript {
  readonly path: string;
  /** What its edits have left, by path. */
  readonly files = new Map<string, string>();
  readonly cwd: string;
  private readonly id: string;
  private readonly reads: { file: string; output: string }[] = [];
  private turns = 0;

  constructor(
    home: string,
    private readonly agent: AgentName,
    private readonly number: number,
    private readonly words = new Words(),
  ) {
    this.id = `00000000-0000-4000-8000-${number.toString().padStart(12, '0')}`;
    this.cwd = join(home, 'projects', `app-${number % PROJECTS}`);
    this.path = join(home, AGENT_FILES[agent].path(this.id, this.cwd));
  }

  nextTurn(time = START + this.turns * 60_000): string {
    const { words, id, cwd } = this;
    const index = this.turns++;
    const rare = index === 0 && this.number % 100 === 0 ? `${RARE_WORD} ` : '';
    const steps = Array.from({ length: STEPS }, (_, step) => ({
      text: step % 5 < 2 ? words.prose(100) : '',
      isThought: step % 5 === 0,
      ...this.read(STEPS * index + step),
    }));
    const [prompt, answer] = [rare + words.prose(150), words.prose(500)];
    const turn: Turn = { id, cwd, index, time, prompt, steps, edit: this.edit(index), answer };
    return AGENT_FILES[this.agent]
      .records(turn)
      .map((record) => `${JSON.stringify(record)}\n`)
      .join('');
  }

  /** Resolves with the size, which is at least `bytes`. */
  async write(bytes: number): Promise<number> {
    let size = 0;
    const turns = function* (next: () => string): Generator<string> {
      while (size < bytes) {
        const text = next();
        size += Buffer.byteLength(text);
        yield text;
      }
    };
    await mkdir(dirname(this.path), { recursive: true });
    await writeFile(
      this.path,
      turns(() => this.nextTurn()),
    );
    return size;
  }

  private read(number: number): { file: string; output: string } {
    const { words, reads } = this;
    const known =
      number % READ_AGAIN_EVERY === 0
        ? reads.at(-1 - ((number * 7) % Math.min(reads.length, 20)))
        : undefined;
    const read = known ?? {
      file: `src/${words.word()}/${words.word()}.ts`,
      output: words.code(number % 4 === 0 ? 2200 : 400),
    };
    if (!known) reads.push(read);
    return read;
  }

  private edit(index: number): Turn['edit'] {
    const file = `module-${index % FILES_EDITED}.ts`;
    const before = this.files.get(file) ?? `// As it began…\n${this.words.code(EDITED_FILE_BYTES)}`;
    const edit = { file, before, old: before.slice(0, before.indexOf('\n')), new: `// Of turn ${index}.` };
    this.files.set(file, before.replace(edit.old, edit.new));
    return edit;
  }
}

export async function writeTranscripts(
  home: string,
  { sessions, bytes, agents = AGENTS }: History,
): Promise<{ paths: string[]; bytes: number }> {
  const words = new Words();
  const weights = Array.from({ length: sessions }, (_, index) => (index + 1) ** -0.6);
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0);
  const written = { paths: [] as string[], bytes: 0 };
  for (const [number, weight] of weights.entries()) {
    const transcript = new Transcript(home, agents[number % agents.length] ?? 'pi', number, words);
    written.bytes += await transcript.write(Math.max(1, ((bytes - written.bytes) * weight) / weightLeft));
    written.paths.push(transcript.path);
    weightLeft -= weight;
  }
  return written;
}
