import type { Command } from '../../api/commands';
import type { ListedSession } from '../../sessions/listing';
import { clip, count } from '../../tree/text';

export interface SessionItem {
  id: string;
  title: string;
  icon: string;
  workspace: string | null;
  agentName: string;
  updatedAt: number;
  /** The time that it is sorted by. */
  rank: number;
  /** The window is in it. */
  isCurrent: boolean;
  open: Command;
  sourceId: string | undefined;
  forks: SessionItem[];
  /** Missing for another agent's session that has not been imported. */
  stored?: ListedSession;
  /** What else sets it apart: its agent, its folder, who holds it. */
  notes: string[];
  /** In words, unless it is idle. */
  state?: string;
  /** What it waits for, or how its last reply ends. */
  outcome?: string;
}

export interface Group {
  name: string;
  items: SessionItem[];
  /** Shown closed at first. */
  isClosed: boolean;
}

/** Forks go under their source. A pinned one stays at the top, and so does one whose sources run in a circle. */
export function nest(items: SessionItem[]): SessionItem[] {
  const isPinned = (item: SessionItem): number => Number(item.stored?.pinned ?? false);
  const byId = new Map(items.map((item) => [item.id, item]));
  const placedUnder = new Map<SessionItem, SessionItem>();
  return items
    .sort((a, b) => isPinned(b) - isPinned(a) || b.rank - a.rank)
    .filter((item) => {
      const source = byId.get(item.sourceId ?? '');
      let above = source;
      while (above && above !== item) above = placedUnder.get(above);
      if (!source || above || isPinned(item)) return true;
      placedUnder.set(item, source);
      source.forks.push(item);
      return false;
    });
}

export function withDepth(items: SessionItem[]): { item: SessionItem; depth: number }[] {
  const flat: { item: SessionItem; depth: number }[] = [];
  const stack = items.map((item) => ({ item, depth: 0 })).reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    flat.push(next);
    for (const item of next.item.forks.toReversed()) stack.push({ item, depth: next.depth + 1 });
  }
  return flat;
}

/** A row cuts its description first, so at the side bar's usual width a longer title would leave none. */
const ROW_TITLE_LENGTH = 24;

export const shortTitle = ({ title }: SessionItem): string => clip(title, ROW_TITLE_LENGTH);

/** What tells most comes first, as the end may be cut off. */
export function describe({ stored, updatedAt, notes, state, outcome }: SessionItem): string {
  const turns = stored && !stored.error ? [count(stored.turns, 'turn')] : [];
  return [
    state ?? ageOf(updatedAt).replace(/ ago$/, ''),
    ...notes,
    ...turns,
    ...(outcome ? [outcome] : []),
  ].join(' · ');
}

const AGES = [
  ['year', 525_600],
  ['month', 43_200],
  ['day', 1440],
  ['hour', 60],
  ['minute', 1],
] as const;

let ageFormat: Intl.RelativeTimeFormat | undefined;

export function ageOf(time: number): string {
  ageFormat ??= new Intl.RelativeTimeFormat('en', { style: 'narrow' });
  const minutes = (Date.now() - time) / 60_000;
  const age = AGES.find(([, length]) => minutes >= length);
  return age ? ageFormat.format(-Math.floor(minutes / age[1]), age[0]) : 'now';
}
