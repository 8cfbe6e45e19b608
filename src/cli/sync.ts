import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { type Options, store, subcommand, surroundings } from './command';
import { print, say } from './output';
import { withProgress } from './progress';

export function addSync(program: Command): void {
  subcommand(
    program,
    'sync',
    "import what is new from every agent's folders; exits 1 if any file fails",
  ).action(async (options: Options) => {
    const { syncSessions } = await import('../ingest/found/sync');
    const { describeSync } = await import('../ingest/found/tally');
    const script = fileURLToPath(new URL('sync-worker.cjs', import.meta.url));
    const report = await withProgress('Syncing', (onProgress) =>
      syncSessions(store, surroundings(), { onProgress, script }),
    );
    if (!options.json) say(...report.failures.map(({ message }) => message));
    print(options, report, () => describeSync(report));
    if (report.failed > 0) process.exitCode = 1;
  });
}
