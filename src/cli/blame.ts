import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Author } from '../features/blame/blame';
import { nameOfTurn } from '../ingest/found/naming';
import { causeOf, CoppiceError } from '../tree/errors';
import { LIMITS, megabytes } from '../tree/limits';
import { dayOf } from '../tree/text';
import { type Options, store, subcommand, surroundings } from './command';
import { print, say } from './output';
import { withProgress } from './progress';

export function addBlame(program: Command): void {
  subcommand(program, 'blame <file>', 'name the turn that wrote each line of a file')
    .option('--turns', 'list the turns that changed the file instead, the newest first')
    .action(blame);
}

async function blame(file: string, options: Options & { turns?: boolean }): Promise<void> {
  const text = options.turns ? '' : await textOf(file);
  const { authorsOfLines, turnsThatChanged } = await import('../features/blame/blame');
  const { authors, problems } = await withProgress('Reading sessions', (onProgress) =>
    turnsThatChanged(store, resolve(file), surroundings(), { onProgress, isTrusted: true }),
  );
  say(...problems);
  if (options.turns) {
    if (authors.length === 0 && !options.json) say('No turn is known to have changed this file.');
    return print(options, authors.map(factsOf), () => authors.map(describe).join('\n'));
  }

  const owners = await authorsOfLines(text, authors);
  const rows = owners.map((author, index) => ({
    line: index + 1,
    ...(author ? factsOf(author) : { sessionId: null, turnId: null }),
  }));
  print(options, rows, () => {
    const named = authors.filter((author) => owners.includes(author));
    const width = Math.max(0, ...named.map((author) => nameOf(author).length));
    const lines = text.split(/\r?\n/);
    const listing = owners.map((author, index) => {
      const number = String(index + 1).padStart(String(owners.length).length);
      return `${(author ? nameOf(author) : '').padEnd(width)}  ${number}  ${lines[index]}`.trimEnd();
    });
    return [...listing, '', ...named.map(describe)].join('\n').trimEnd();
  });
}

async function textOf(file: string): Promise<string> {
  const { isBinary } = await import('../workspace/merge/file');
  try {
    const stats = await stat(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > LIMITS.attachmentBytes)
      throw new Error(`it is larger than the limit of ${megabytes(LIMITS.attachmentBytes)}`);
    const bytes = await readFile(file);
    if (isBinary(bytes)) throw new Error('it is not text');
    return new TextDecoder().decode(bytes);
  } catch (error) {
    throw new CoppiceError(`Cannot read the lines of ${file}: ${causeOf(error)}.`);
  }
}

type Facts = Pick<Author, 'sessionId' | 'turnId' | 'turn' | 'source' | 'model' | 'time' | 'prompt'>;

export const factsOf = ({ sessionId, turnId, turn, source, model, time, prompt }: Facts): Facts => ({
  sessionId,
  turnId,
  turn,
  source,
  model,
  time,
  prompt,
});

const nameOf = (author: Author): string => `${author.sessionId} ${nameOfTurn(author)}`;

const describe = (author: Author): string =>
  [nameOf(author), dayOf(author.time), author.source, author.prompt].join('  ');
