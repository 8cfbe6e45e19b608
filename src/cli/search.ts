import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { type Filters, isEmpty, LONGEST_QUERY, parseQuery, periodOf } from '../features/search/index/query';
import type { Hit } from '../features/search/index/ranking';
import type { Results } from '../features/search/searcher';
import { nameOfTurn } from '../ingest/found/naming';
import { CoppiceError } from '../tree/errors';
import { count, dayOf, previewOf } from '../tree/text';
import { fromOneUp, type Options, store, subcommand, surroundings } from './command';
import { print, say } from './output';
import { withProgress } from './progress';

const DATE = 'a date such as 2026-03-01 or 2026-03, or a time ago such as 7d';

export function addSearch(program: Command): void {
  subcommand(program, 'search [words...]', 'search every session of every agent and project')
    .option('--limit <n>', 'how many turns to list', fromOneUp, '20')
    .option('--agent <name>', 'only turns that this agent answered')
    .option('--project <folder>', 'only sessions in this folder, or in one with this in its path')
    .option('--file <path>', 'only turns that touched a file with this in its path')
    .option('--since <date>', DATE, (text) => period(text).from)
    .option('--until <date>', DATE, (text) => period(text).to)
    // `--force` and `-rf` are things that people look for.
    .allowUnknownOption()
    .action(search);
}

function period(text: string): { from: number; to: number } {
  const found = periodOf(text);
  if (!found) throw new InvalidArgumentError(`It must be ${DATE}.`);
  return found;
}

async function search(
  words: string[],
  { json, limit, ...filters }: Pick<Options, 'json'> & Filters & { limit: string },
  command: Command,
): Promise<void> {
  const typed = words.join(' ');
  if (typed.length > LONGEST_QUERY)
    command.error(`A query is limited to ${count(LONGEST_QUERY, 'character')}.`);
  const query = parseQuery(typed);
  const { project } = Object.assign(query.filters, filters);
  if (project?.match(/^\.|[\\/]/) && existsSync(project)) query.filters.project = resolve(project);
  if (words.length === 0 && isEmpty(query)) command.error('Give words to search for, or a filter.');

  const { Searcher } = await import('../features/search/searcher');
  const searcher = new Searcher(store, __dirname);
  let results: Results = { hits: [], problems: [] };
  if (!isEmpty(query)) {
    void searcher.refresh(surroundings());
    await withProgress('Reading sessions', async (onProgress) => {
      for await (results of searcher.search(query, Number(limit)))
        if (results.progress) onProgress(results.progress.done / Math.max(1, results.progress.total));
    });
    searcher.close();
  }
  const { hits, problems, failure } = results;
  if (failure) throw new CoppiceError(failure);
  say(...problems);
  const keptIds = new Set(json ? (await store.home.keptFolders()).map(({ id }) => id) : []);
  const rows = hits.map(({ score, ...hit }) => ({
    ...hit,
    kept: store.has(hit.sessionId) || keptIds.has(hit.sessionId),
  }));
  print({ json }, rows, () => hits.map(asLines).join('\n'));
  if (hits.length === 0 && !json) say('Nothing found.');
}

function asLines(hit: Hit): string {
  const { sessionId, source, time, title, snippet } = hit;
  return `${sessionId}  ${nameOfTurn(hit)}  ${dayOf(time)}  ${source}  ${previewOf(title, 60)}\n    ${snippet}`;
}
