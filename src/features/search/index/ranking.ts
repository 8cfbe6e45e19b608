// Whether a passage answers a query, and how well. The index only proposes passages: this decides.
import type { SessionFacts, TurnLink } from '../../../ingest/found/naming';
import { DAY_MS } from '../../../tree/durations';
import { type Field, FIELDS } from './entry-text';
import { comparablePath } from './folding';
import { Haystack, literally, snippetAt } from './matching';
import type { Passage } from './passages';
import { asPhrase, type Filters, type Query, type Term } from './query';

export interface Hit extends TurnLink {
  field: Field;
  snippet: string;
  score: number;
}

const WEIGHTS: Record<Field, number> = { name: 8, prompt: 6, reply: 4, call: 2, output: 1 };
/** More than any field gives, so the words in the order typed come first wherever they stand. */
const PHRASE_BONUS = 12;
const PREFIX_SHARE = 0.7;
const REPEAT_SHARE = 0.08;
const MOST_COUNTED = 4;
const HALF_LIFE_MS = 30 * DAY_MS;

/** An agent is named by any part of its id, with or without the dashes. */
export const comparableAgent = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export function inWantedProject({
  project,
  sessionIds,
}: Filters): (session: Pick<SessionFacts, 'sessionId' | 'workspace'>) => boolean {
  const [ids, wanted] = [new Set(sessionIds), comparablePath(project ?? '')];
  // A whole path means that folder and those inside it, and not its neighbours of a longer name.
  const start = /^([a-z]:)?\//.test(wanted) ? wanted.replace(/\/?$/, '/') : undefined;
  return ({ sessionId, workspace }) => {
    const folder = `${comparablePath(workspace ?? '')}/`;
    return ids.has(sessionId) || (start ? folder.startsWith(start) : folder.includes(wanted));
  };
}

export function judge(passage: Passage, session: SessionFacts, query: Query): Hit | undefined {
  const { turnId, number, time, source, files, texts } = passage;
  const { agent = '', file = '', since = -Infinity, until = Infinity } = query.filters;
  if (time < since || time >= until || !files.includes(comparablePath(file))) return undefined;
  if (!comparableAgent(source).includes(comparableAgent(agent))) return undefined;
  const found = query.terms.length > 0 ? findTerms(texts, query) : findLiteral(texts, query.text);
  if (!found) return undefined;
  const { field, at, score } = found;
  const recency = 0.5 ** (Math.max(0, Date.now() - time) / HALF_LIFE_MS);
  const snippet = snippetAt(texts[field], at);
  return { ...session, turnId, turn: number, time, source, field, snippet, score: score + recency };
}

interface Found {
  field: Field;
  at: number;
  score: number;
}

function findLiteral(texts: Passage['texts'], text: string): Found | undefined {
  if (!text) return { field: texts.prompt ? 'prompt' : 'reply', at: 0, score: 0 };
  for (const field of FIELDS) {
    const at = texts[field].search(literally(text));
    if (at >= 0) return { field, at, score: WEIGHTS[field] };
  }
  return undefined;
}

function findTerms(texts: Passage['texts'], query: Query): Found | undefined {
  const haystacks: Partial<Record<Field, Haystack>> = {};
  const inField = (field: Field): Haystack => (haystacks[field] ??= new Haystack(texts[field]));
  const place = (term: Term): { term: Term; field: Field } | undefined => {
    const field = FIELDS.find((it) => inField(it).has(term));
    return field && { term, field };
  };

  let score = 0;
  let shown: ReturnType<typeof place>;
  for (const term of query.terms) {
    const placed = place(term);
    if (!placed) return undefined;
    const endings = inField(placed.field).endings(term, MOST_COUNTED);
    const share = (endings.includes(true) ? 1 : PREFIX_SHARE) + REPEAT_SHARE * (endings.length - 1);
    score += (share * WEIGHTS[placed.field]) / query.terms.length;
    // The longest word is likely the rarest.
    if (!shown || term.words.join().length > shown.term.words.join().length) shown = placed;
  }
  const phrase = asPhrase(query);
  const together = phrase && place(phrase);
  shown = together ?? shown;
  if (!shown) return undefined;
  const [at = 0] = inField(shown.field).first(shown.term) ?? [];
  return { field: shown.field, at, score: score + (together ? PHRASE_BONUS : 0) };
}

/** The best hits so far, one for each turn. */
export class BestHits {
  private hits = new Map<string, Hit>();

  constructor(readonly limit: number) {}

  get size(): number {
    return this.hits.size;
  }

  add(hit: Hit | undefined): void {
    if (!hit) return;
    if (hit.score > (this.hits.get(keyOf(hit))?.score ?? -1)) this.hits.set(keyOf(hit), hit);
    if (this.hits.size > 4 * this.limit) this.hits = new Map(this.ranked().map((it) => [keyOf(it), it]));
  }

  ranked(): Hit[] {
    return [...this.hits.values()]
      .sort((a, b) => b.score - a.score || b.time - a.time || b.turn - a.turn)
      .slice(0, this.limit);
  }
}

const keyOf = ({ sessionId, turnId }: Hit): string => `${sessionId} ${turnId}`;
