// The navigator's search, over what the page's data shows.
import type { Answers } from '../../src/api/page/protocol';
import type { SharedPage } from '../../src/api/page/share/shared-page';
import type { Hit, TurnItem } from '../../src/api/page/views';
import { Haystack, literally, occurrences, snippetAt } from '../../src/features/search/index/matching';
import { parseQuery } from '../../src/features/search/index/query';

type Piece = Omit<Hit, 'snippet'> & { text: string };

export function searchPage(shared: SharedPage, typed: string): Answers['search'] {
  const query = parseQuery(typed);
  const labels = new Map(shared.opening.session.labels);
  const exact: Hit[] = [];
  const loose: Hit[] = [];
  const hitIn = ({ text, ...place }: Piece): Hit => ({
    ...place,
    snippet: snippetAt(text, occurrences(text, query)[0]?.[0] ?? 0),
  });

  for (const [turnId] of query.text ? shared.opening.rows : []) {
    const pieces = (shared.parts[turnId] ?? []).flatMap(({ steps }, part) =>
      steps.flatMap((step) => textsOf(step, shared)).map((it): Piece => ({ ...it, turnId, part })),
    );
    pieces.push({ turnId, entryId: turnId, part: 0, text: labels.get(turnId) ?? '' });
    const whole = pieces.find(({ text }) => literally(query.text).test(text));
    if (whole) {
      exact.push(hitIn(whole));
      continue;
    }
    const haystacks = pieces.map(({ text }) => new Haystack(text));
    const places = query.terms.map((term) => haystacks.findIndex((it) => it.has(term)));
    const first = places.includes(-1) ? undefined : pieces[places[0] ?? -1];
    if (first) loose.push(hitIn(first));
  }
  return { hits: [...exact, ...loose], isCut: false };
}

function textsOf(step: TurnItem, shared: SharedPage): { entryId: string; text: string }[] {
  if (step.type === 'activity') return step.steps.flatMap((inner) => textsOf(inner, shared));
  const { entryId } = step;
  if (step.type !== 'call') return [{ entryId, text: step.text }];
  const { input, result, subagent = [] } = shared.calls[`${entryId} ${step.index}`] ?? {};
  return [input, result, ...subagent].flatMap((said) => (said ? { entryId, text: said.text } : []));
}
