// The search of one open session, as in a page: for the very characters first, and then for the words.
import type { Session } from '../../sessions/session';
import { Pace } from '../../store/pace';
import type { SessionTree } from '../../tree/tree';
import { type Node, nodesOf, type Turn } from '../../tree/turns';
import { textOf } from './index/entry-text';
import { Haystack, literally, occurrences, snippetAt } from './index/matching';
import { parseQuery, type Query, type Term } from './index/query';

export interface Match {
  /** The turn's entry that matches best. */
  node: Node;
  /** The words around the match. */
  snippet: string;
}

/** What the index says of a session: the turns that have the words, among its first `size` entries. */
export interface Proposal {
  turnIds: string[];
  size: number;
}

export type Propose = (sessionId: string, query: Query) => Promise<Proposal | undefined>;

/** A session with more entries than this takes too long to read at each key. */
const MOST_ENTRIES_READ = 10_000;

/** Turns of every branch, each once. Those that hold the query as it stands come as they are found. */
export async function* searchSession(
  session: Session,
  typed: string,
  { signal, propose }: { signal?: AbortSignal; propose?: Propose } = {},
): AsyncGenerator<Match> {
  const [{ id, tree }, query] = [session, parseQuery(typed)];
  if (!query.text) return;
  const proposal = tree.size > MOST_ENTRIES_READ ? await propose?.(id, query) : undefined;
  let isFound = false;
  for await (const match of proposal ? matchesIn(session, proposed(tree, proposal), query, signal) : []) {
    isFound = true;
    yield match;
  }
  // The index knows only the starts of words.
  if (!isFound) yield* matchesIn(session, tree.allNodes(), query, signal);
}

function proposed(tree: SessionTree, { turnIds, size }: Proposal): Node[] {
  const newer = tree.since(size).map((head) => ('targetId' in head ? String(head.targetId) : head.id));
  const turns = new Set(
    [...turnIds, ...newer, tree.turns[0]?.id ?? null].flatMap((id) => tree.turn(id) ?? []),
  );
  return [...turns].sort((a, b) => a.first.seq - b.first.seq).flatMap((turn) => nodesOf(turn));
}

async function* matchesIn(
  session: Session,
  nodes: Node[],
  query: Query,
  signal?: AbortSignal,
): AsyncGenerator<Match> {
  const pattern = literally(query.text);
  const { tree } = session;
  const pace = new Pace();
  const exact = new Set<Turn>();
  const loose = new Map<Turn, LooseMatch>();
  for await (const entries of session.source.entries(nodes)) {
    if (signal?.aborted) return;
    for (const entry of entries) {
      if (pace.isDue) await pace.pause();
      const node = tree.node(entry.id);
      if (!node || exact.has(node.turn)) continue;
      const texts = textOf(entry).texts.map(([, text]) => text);
      const names = [tree.labels.get(entry.id), node === tree.turns[0]?.first && tree.name];
      const text = [...texts, ...names.filter(Boolean)].join('\n');
      const at = text.search(pattern);
      if (at < 0) noteWords(loose, node, text, query);
      else {
        exact.add(node.turn);
        yield { node, snippet: snippetAt(text, at) };
      }
    }
  }
  for (const [turn, { node, snippet, seen }] of loose)
    if (seen.size === query.terms.length && !exact.has(turn)) yield { node, snippet };
}

interface LooseMatch extends Match {
  /** In the whole turn, and how many of them in `node`. */
  seen: Set<Term>;
  most: number;
}

function noteWords(loose: Map<Turn, LooseMatch>, node: Node, text: string, query: Query): void {
  const haystack = new Haystack(text);
  const terms = query.terms.filter((term) => haystack.has(term));
  if (terms.length === 0) return;
  const match = loose.get(node.turn) ?? { node, snippet: '', seen: new Set(), most: 0 };
  loose.set(node.turn, match);
  for (const term of terms) match.seen.add(term);
  if (terms.length > match.most)
    Object.assign(match, { node, snippet: snippetIn(text, query), most: terms.length });
}

export function snippetIn(text: string, query: string | Query): string | undefined {
  const [first] = occurrences(text, query);
  return first && snippetAt(text, first[0]);
}
