import type { Result } from '../../api/wording/notice';
import type { Scope } from './scope';

const MOST_NAMED = 3;

export async function sync({ store, host, origin }: Scope): Promise<Result> {
  const [{ syncSessions }, { describeSync }] = await Promise.all([
    import('../../ingest/found/sync'),
    import('../../ingest/found/tally'),
  ]);
  const report = await syncSessions(store, host.surroundings(), {
    ...origin.reading,
    script: host.syncScript,
  });
  const causes = report.failures.slice(0, MOST_NAMED).map(({ message }) => message);
  return { type: 'done', message: [describeSync(report), ...causes].join(' ') };
}
