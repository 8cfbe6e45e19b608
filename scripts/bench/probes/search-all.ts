// The editor's search thread, in a process of its own: node search-all.mjs DIST STORE HOME QUERY…
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseQuery } from '../../../src/features/search/index/query';
import { SearchThread } from '../../../src/features/search/search-thread';
import type { Results } from '../../../src/features/search/searcher';
import { median } from '../statistics';

/** As many as the editor lists. */
const LIMIT = 50;
const REPEATS = 5;

export interface SearchCosts {
  /** From the thread's start until the index is up to date. */
  readyMs: number;
  queries: { ms: number; hits: number }[];
  blockMs: number;
  /** Of the whole process. */
  peakBytes: number;
}

const [dist = '', store = '', home = '', ...queries] = process.argv.slice(2);
const thread = new SearchThread(join(dist, 'search-worker.cjs'), store);
let onDone: (results: Results) => void;

async function timed(typed: string): Promise<{ ms: number; hits: number }> {
  const start = performance.now();
  const { hits, problems } = await new Promise<Results>((resolve) => {
    onDone = resolve;
    thread.search(parseQuery(typed), LIMIT);
  });
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return { ms: performance.now() - start, hits: hits.length };
}

// The thread does not keep a process alive.
setInterval(() => undefined, 1000);
const delays = monitorEventLoopDelay({ resolution: 2 });
delays.enable();
thread.begin(
  { home, workspace: home, env: {} },
  {
    onResults: (results) => results.progress ?? onDone(results),
    onError(error) {
      throw error;
    },
  },
);
const costs: SearchCosts = { readyMs: (await timed('nowhere0')).ms, queries: [], blockMs: 0, peakBytes: 0 };
for (const query of queries) {
  const runs = [];
  for (let run = 0; run < REPEATS; run++) runs.push(await timed(query));
  costs.queries.push({ ms: median(runs.map(({ ms }) => ms)), hits: runs[0]?.hits ?? 0 });
}
Object.assign(costs, { blockMs: delays.max / 1e6, peakBytes: process.resourceUsage().maxRSS * 1024 });
process.stdout.write(JSON.stringify(costs), () => process.exit());
