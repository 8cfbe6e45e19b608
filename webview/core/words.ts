import type { Cut, ForkLink, TurnKind, Usage, Verdict } from '../../src/api/page/views';
import { inDollars, rounded } from '../../src/tree/text';
import type { OutlineTurn } from './outline';

export const figure = (amount: number): string => amount.toLocaleString('en-US');

export const count = (amount: number, noun: string): string =>
  `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;

const UNNUMBERED: Partial<Record<TurnKind, string>> = {
  compaction: 'Compaction',
  branch_summary: 'Branch summary',
  preamble: 'Preamble',
  revert: 'Revert',
  pick: 'Pick',
  merge: 'Merge',
};

export const nameOf = (turn: OutlineTurn): string => UNNUMBERED[turn.kind] ?? `Turn ${turn.number}`;

export const describeCut = ({ step, steps }: Pick<Cut, 'step' | 'steps'>): string =>
  step > 0 ? `Cut after step ${figure(step)} of ${figure(steps)}` : 'Cut before its end';

export const VERDICTS: Record<Verdict, { icon: string; text: string }> = {
  passed: { icon: 'pass-filled', text: 'Passed' },
  failed: { icon: 'error', text: 'Check failed' },
  skipped: { icon: 'debug-step-over', text: 'Skipped' },
  stopped: { icon: 'debug-pause', text: 'Check stopped' },
};

/** The time of day for today, the date for earlier days. */
export function when(time: number, now = new Date()): string {
  const date = new Date(time);
  if (!time || Number.isNaN(date.getTime())) return '';
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString([], { timeStyle: 'short' });
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString([], { year, month: 'short', day: 'numeric' });
}

/** Such as `950`, `12k` or `1.2M`. */
export function lasting(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** The number in a query such as `20`, `#20`, `turn 20` or `1,000`. */
export function turnNumberIn(query: string): number | undefined {
  const digits = /^(?:turn\s*)?#?([1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)$/i.exec(query.trim())?.[1];
  return digits ? Number(digits.replaceAll(',', '')) : undefined;
}

/** A preview without the Markdown marks that are only noise on one line. */
export const plain = (preview: string): string => preview.replace(/```\w*|`|\*\*|(?<=^|\s)#{1,6} /g, '');

/** A preview's words up to its first block of code, unless it starts with one. */
export const opening = (preview: string): string => plain(preview.split('```')[0]?.trim() || preview);

/** A text's first line or so. */
export const gist = (text: string): string => plain(text.slice(0, 400)).toWellFormed();

export const MARK_ICONS = { git: 'git-pull-request', user: 'edit', others: 'arrow-swap' };

export const describeUsage = ({ input, output, cost }: Usage): string =>
  `${rounded(input + output)} tokens${cost ? ` · ${inDollars(cost)}` : ''}`;

export const describeForkLink = ({ kind }: ForkLink): string =>
  kind === 'fork' ? 'Open the fork' : 'Back to the source';

export const KIND_ICONS: Partial<Record<TurnKind, string>> = {
  compaction: 'fold',
  branch_summary: 'note',
  revert: 'discard',
  pick: 'git-commit',
  merge: 'git-merge',
  preamble: 'note',
};
