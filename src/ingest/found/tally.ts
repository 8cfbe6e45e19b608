import { count } from '../../tree/text';
import type { Keeping } from './keep';

/** Counts of sessions. */
export interface SyncReport {
  added: number;
  updated: number;
  unchanged: number;
  /** Open in another process, which takes in what is new. */
  held: number;
  failed: number;
  failures: { path: string; message: string }[];
}

/** Several files can go into one session, which is counted once, by the first of these that it had. */
const BY_WEIGHT: Keeping[] = ['added', 'updated', 'held', 'unchanged', 'none'];

export class Tally {
  readonly failures: SyncReport['failures'] = [];
  private readonly keepings = new Map<string, Keeping>();

  count(id: string, keeping: Keeping): void {
    if (BY_WEIGHT.indexOf(keeping) < BY_WEIGHT.indexOf(this.keepings.get(id) ?? 'none'))
      this.keepings.set(id, keeping);
  }

  get report(): SyncReport {
    const { failures } = this;
    const report = { added: 0, updated: 0, unchanged: 0, held: 0, failed: failures.length, failures };
    for (const keeping of this.keepings.values()) if (keeping !== 'none') report[keeping]++;
    return report;
  }
}

export function describeSync({ added, updated, unchanged, held, failed }: SyncReport): string {
  return [
    `Added ${count(added, 'session')}, updated ${count(updated, 'session')}, and found ${count(unchanged, 'session')} unchanged.`,
    held > 0 && `${count(held, 'session is', 'sessions are')} open in a window, which takes in what is new.`,
    failed > 0 && `${count(failed, 'session')} could not be kept.`,
  ]
    .filter(Boolean)
    .join(' ');
}
