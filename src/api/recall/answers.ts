// Short, paged answers for an agent. What they quote is marked as that, so that it is neither obeyed nor indexed again.
import { readFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import type * as z from 'zod';
import type { RECALL_TOOLS } from '../../agents/recall';
import type { Author } from '../../features/blame/authors';
import { authorsOfLines, turnsThatChanged } from '../../features/blame/blame';
import { snippetIn } from '../../features/search/in-session';
import { textOf } from '../../features/search/index/entry-text';
import { parseQuery } from '../../features/search/index/query';
import type { Hit } from '../../features/search/index/ranking';
import { Searcher } from '../../features/search/searcher';
import { agentName } from '../../formats/agents';
import type { TurnLink } from '../../ingest/found/naming';
import type { Session } from '../../sessions/session';
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { RECALL_MARK } from '../../tree/recall';
import { clip, dayOf, previewOf } from '../../tree/text';
import { transferOf } from '../../tree/transfers';
import { nodesOf, type Turn } from '../../tree/turns';
import { repositoryAround } from '../../workspace/git/layout';
import { pathWithin, real } from '../../workspace/paths';
import { asQuoted, inWords } from './quote';
import type { Reach } from './reach';

type Input<Name extends keyof typeof RECALL_TOOLS> = z.infer<(typeof RECALL_TOOLS)[Name]['input']>;

const PAGE = { hits: 6, turns: 40, characters: 6000 };
/** Of the best hits, some are hidden, and some match only where they are masked. */
const SPARE_HITS = 20;

function quoted(text: string, page: number, hasMore: boolean): string {
  const more = hasMore ? `\nThere is more on page ${page + 1}.` : '';
  return asQuoted(text) + more;
}

const pageOf = <Item>(items: Item[], page: number, length: number): Item[] =>
  items.slice((page - 1) * length, page * length);

const heading = (
  link: Pick<TurnLink, 'sessionId' | 'turnId' | 'turn' | 'time' | 'source'>,
  outcome: string,
): string =>
  `session ${link.sessionId}, turn ${link.turnId} (number ${link.turn}), ${dayOf(link.time)}, ${link.source === 'coppice' ? 'a model in Coppice' : agentName(link.source)}: ${outcome}`;

export async function search(reach: Reach, { query: typed, page = 1 }: Input<'search'>): Promise<string> {
  const { store, surroundings, isEverywhere } = reach.asker;
  const query = parseQuery(typed);
  if (!isEverywhere)
    query.filters.project = repositoryAround(real(surroundings.workspace)) ?? surroundings.workspace;
  const searcher = new Searcher(store);
  let hits: Hit[] = [];
  void searcher.refresh(surroundings);
  for await (const results of searcher.search(query, page * PAGE.hits + SPARE_HITS)) ({ hits } = results);
  searcher.close();

  const within = new Set(reach.sessions.map(({ id }) => id));
  const shown: string[] = [];
  for (const hit of hits.filter(({ sessionId }) => within.has(sessionId))) {
    if (shown.length > page * PAGE.hits) break;
    await reach.open(hit.sessionId, async (session, known) => {
      const turn = session.tree.turn(hit.turnId);
      if (!turn || transferOf(turn) || reach.isRival(session.tree, turn)) return;
      const { entries } = await reach.masked(session, nodesOf(turn));
      const text = entries.flatMap((entry) => textOf(entry).texts.map(([, it]) => it)).join('\n');
      const snippet = query.text && hit.field !== 'name' ? snippetIn(text, query) : '';
      if (snippet === undefined) return;
      const outcome = (await reach.outcomesIn(session, known))(turn);
      shown.push(
        `${heading(hit, outcome)}\n  asked: ${previewOf(entries[0]?.body.text ?? '')}\n  ${snippet}`.trimEnd(),
      );
    });
  }
  const texts = pageOf(shown, page, PAGE.hits);
  return texts.length > 0
    ? quoted(texts.join('\n\n'), page, shown.length > page * PAGE.hits)
    : `${RECALL_MARK}] Nothing was found.`;
}

export function read(
  reach: Reach,
  { session: name, turn: turnName, page = 1 }: Input<'read'>,
): Promise<string> {
  return reach.open(name, async (session, known) => {
    const [{ tree }, outcomeOf] = [session, await reach.outcomesIn(session, known)];
    if (turnName === undefined) {
      const all = tree.turns.filter((turn) => turn.prompt && !reach.isRival(tree, turn));
      const turns = pageOf(all, page, PAGE.turns);
      const { entries } = await reach.masked(
        session,
        turns.map(({ prompt, first }) => prompt ?? first),
      );
      const rows = turns.map(
        (turn, at) =>
          `turn ${turn.id} (number ${turn.number}): ${previewOf(entries[at]?.body.text ?? '')} [${outcomeOf(turn)}]`,
      );
      return quoted([`session ${session.id}`, ...rows].join('\n'), page, all.length > page * PAGE.turns);
    }
    const { turn } = findTurn(tree, tree.leafId, String(turnName));
    if (reach.isRival(tree, turn)) throw new CoppiceError('That turn is another attempt at your own prompt.');
    const { entries } = await reach.masked(session, nodesOf(turn));
    const text = entries.map(inWords).filter(Boolean).join('\n\n');
    const part = text.slice((page - 1) * PAGE.characters, page * PAGE.characters).toWellFormed();
    return quoted(
      `session ${session.id}, turn ${turn.id} (number ${turn.number}): ${outcomeOf(turn)}\n\n${part}`,
      page,
      text.length > page * PAGE.characters,
    );
  });
}

export async function blame(
  reach: Reach,
  { path, startLine, endLine = startLine, page = 1 }: Input<'blame'>,
): Promise<string> {
  const { store, surroundings, folder, isEverywhere } = reach.asker;
  const own = real(resolve(folder, path));
  const top = repositoryAround(real(folder)) ?? real(folder);
  if (!isEverywhere && pathWithin(top, own) === undefined)
    throw new CoppiceError(`${path} is outside this project.`);
  const inProject =
    pathWithin(top, own) === undefined ? own : resolve(surroundings.workspace, relative(real(folder), own));
  const { authors } = await turnsThatChanged(store, inProject, surroundings, { isTrusted: true });

  const visible: typeof authors = [];
  for (const author of authors.filter(({ sessionId }) => reach.sessions.some(({ id }) => id === sessionId))) {
    const isRival = ({ tree }: Session): Promise<boolean> => {
      const turn: Turn | undefined = tree.turn(author.turnId);
      return Promise.resolve(!turn || reach.isRival(tree, turn));
    };
    if (!author.discarded || !(await reach.open(author.sessionId, isRival))) visible.push(author);
  }
  const owners = await authorsOfLines(await readFile(own, 'utf8').catch(() => ''), visible);
  const linesBy = (author: Author): number[] =>
    [...owners.keys()]
      .filter((at) => owners[at] === author && at + 1 >= (startLine ?? 1) && at < (endLine ?? Infinity))
      .map((at) => at + 1);
  const wanted = visible.filter((author) => startLine === undefined || linesBy(author).length > 0);

  const texts: string[] = [];
  for (const author of pageOf(wanted, page, PAGE.hits)) {
    await reach.open(author.sessionId, async (session, known) => {
      const turn = session.tree.turn(author.turnId);
      if (!turn) return;
      const { entries } = await reach.masked(session, [turn.prompt ?? turn.first]);
      const outcome = (await reach.outcomesIn(session, known))(turn);
      texts.push(
        `${heading(author, outcome)}\n  asked: ${previewOf(entries[0]?.body.text ?? '')}\n  lines now: ${asRanges(linesBy(author))}`,
      );
    });
  }
  return texts.length > 0
    ? quoted(texts.join('\n\n'), page, wanted.length > page * PAGE.hits)
    : `${RECALL_MARK}] No turn is known to have written that.`;
}

function asRanges(lines: number[]): string {
  const starts = lines.filter((line, at) => lines[at - 1] !== line - 1);
  const ends = lines.filter((line, at) => lines[at + 1] !== line + 1);
  return (
    clip(starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join(', '), 200) ||
    'none'
  );
}
