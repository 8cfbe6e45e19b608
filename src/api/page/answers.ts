// The page's questions about its session. They only read.
import type { Run } from '../../engine/runs/run';
import { type Propose, searchSession, snippetIn } from '../../features/search/in-session';
import type { Session } from '../../sessions/session';
import { paced } from '../../store/pace';
import { checkAt, checkOf } from '../../tree/attempts';
import type { Usage } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { sideThreadOf } from '../../tree/side-questions';
import { totalUsage, usageOf } from '../../tree/summary';
import { lineage, nodesOf, type Turn } from '../../tree/turns';
import { inputOf } from './call-input';
import { changeListOf } from './change-list';
import { excerpt, saidIn } from './excerpt';
import { bisectAt, marksIn } from './marks';
import { cardOf, cutAt } from './projection';
import type { Answers, SessionQuestion } from './protocol';
import { checkResultOf, waysAround } from './race';
import { partOf, partsIn, stepsIn } from './steps';
import type { CallDetail, Hit, Part } from './views';

type Asked<Type extends SessionQuestion['type']> = Extract<SessionQuestion, { type: Type }>;

const MOST_HITS = 1000;

export function requireTurn(session: Session, id: string): Turn {
  const turn = session.tree.turn(id);
  if (!turn) throw new CoppiceError('That turn is no longer in this session.');
  return turn;
}

export class SessionAnswers {
  private searching: { query: string; stopper: AbortController } | undefined;

  constructor(private readonly propose?: Propose) {}

  async answer(
    session: Session,
    runs: Run[],
    question: SessionQuestion,
  ): Promise<Answers[SessionQuestion['type']]> {
    const turn = (id: string): Turn => requireTurn(session, id);
    switch (question.type) {
      case 'cards':
        return question.turnIds
          .flatMap((id) => session.tree.turn(id) ?? [])
          .map((it) => cardOf(session.tree, it));
      case 'part':
        return partFor(session, runs, question);
      case 'call':
        return callFor(session, question);
      case 'prompt': {
        const { prompt, first } = turn(question.turnId);
        const [entry] = await session.read([prompt ?? first]);
        return { text: entry?.body.text ?? '', attachments: entry?.body.attachments ?? [] };
      }
      case 'files':
        return changeListOf(
          session,
          turn(question.right).last,
          question.left && turn(question.left).last.head.id,
        );
      case 'race':
        return waysAround(session, turn(question.turnId));
      case 'usage':
        return usageIn(session);
      case 'sideThread':
        return sideThreadOf(turn(question.turnId)).map(({ id }) => id);
      case 'search':
        return this.search(session, runs, question.query);
    }
  }

  /** A search for something else ends the one before. */
  private async search(session: Session, runs: Run[], query: string): Promise<Answers['search']> {
    if (this.searching?.query !== query) {
      this.searching?.stopper.abort();
      this.searching = { query, stopper: new AbortController() };
    }
    const { signal } = this.searching.stopper;
    const hits = new Map<string, Hit>();
    for await (const { node, snippet } of searchSession(session, query, { signal, propose: this.propose })) {
      if (hits.size === MOST_HITS) return { hits: [...hits.values()], isCut: true };
      // A result is shown with its call.
      let shown = node;
      while (shown.head.type === 'tool_result' && shown.parent?.turn === node.turn) shown = shown.parent;
      const part = partOf(nodesOf(node.turn, shown).length - 1);
      hits.set(node.turn.id, { turnId: node.turn.id, entryId: node.head.id, part, snippet });
    }
    for (const { turnId, live: streaming } of runs) {
      const snippet = streaming && snippetIn(streaming.joined('text'), query);
      if (!turnId || !streaming || !snippet || hits.has(turnId)) continue;
      hits.set(turnId, {
        turnId,
        entryId: streaming.id,
        part: partsIn(requireTurn(session, turnId)) - 1,
        snippet,
      });
    }
    return { hits: [...hits.values()], isCut: signal.aborted };
  }
}

async function usageIn({ tree }: Session): Promise<Answers['usage']> {
  const usages = new Map<Turn, Usage | undefined>();
  for await (const turn of paced(tree.turns)) usages.set(turn, usageOf(turn));
  const total = (turns: Iterable<Turn>): Usage | undefined =>
    totalUsage([...turns].flatMap((turn) => usages.get(turn) ?? []));
  return { session: total(tree.turns), branch: total(lineage(tree.leaf?.turn)) };
}

async function partFor(
  session: Session,
  runs: Run[],
  { turnId, part, nextId, around }: Asked<'part'>,
): Promise<Part> {
  const turn = requireTurn(session, turnId);
  const next = nextId === undefined ? undefined : requireTurn(session, nextId);
  const end = next === turn ? session.tree.node(nextId ?? null) : next && (next.prompt ?? next.first).parent;
  const live = new Set(runs.map((run) => run.live?.id));
  const nodes = nodesOf(turn, end?.turn === turn ? end : turn.last).filter(({ head }) => !live.has(head.id));
  const steps = await stepsIn(session, nodes, part, around);
  const last = nodes.at(-1);
  const isLast = last && part >= partsIn(turn) - 1;
  const shown = marksIn(session.tree, nodes).filter(({ isBefore }) => (isBefore ? part === 0 : isLast));
  const found = bisectAt(session.tree, turn);
  const [marks, bisect] = [
    shown.length > 0 ? shown : undefined,
    (found?.isAtMark ? part === 0 : isLast) ? found : undefined,
  ];
  if (!isLast) return { steps, marks, bisect };
  const changes = { ...(await changeListOf(session, last)), endId: last.head.id };
  const cut = end?.turn === turn ? cutAt(session.tree, end) : undefined;
  const check = cut ? checkAt(session.tree, last) : checkOf(session.tree, turn);
  return { steps, marks, bisect, changes, cut, check: await checkResultOf(session, check) };
}

async function callFor(
  session: Session,
  { entryId, index, resultId, around }: Asked<'call'>,
): Promise<CallDetail> {
  const { tree } = session;
  const [reply, result] = await session.read(
    [entryId, resultId ?? null].flatMap((id) => tree.node(id) ?? []),
  );
  const call = reply?.body.toolCalls?.[index];
  const { text, language } = call ? inputOf(call) : { text: '', language: undefined };
  return {
    input: { ...excerpt(text, around), language },
    result: result && saidIn(result, around),
    subagent: (result?.body.subagent ?? []).map(({ role, text }) => ({
      role,
      text: excerpt(text, around).text,
    })),
  };
}
