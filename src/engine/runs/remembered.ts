// What runs have said of a session since it was opened.
import type { ContextUse } from '../../agents/shown';
import type { Session } from '../../sessions/session';

interface Remembered {
  topics: Set<string>;
  /** By turn. */
  contexts: Map<string | undefined, ContextUse>;
}

const all = new WeakMap<Session, Remembered>();

export function rememberedOf(session: Session): Remembered {
  const remembered = all.get(session) ?? { topics: new Set(), contexts: new Map() };
  all.set(session, remembered);
  return remembered;
}

export function isNews(session: Session, topic: string | undefined): boolean {
  const { topics } = rememberedOf(session);
  return topic === undefined || (!topics.has(topic) && Boolean(topics.add(topic)));
}
