// The commands that put an agent to work, and those that steer it meanwhile.
import type { Agent, Goal } from '../../agents/agent';
import { CoppiceError } from '../../tree/errors';
import { findPoint, findTurn } from '../../tree/find-turn';
import { canContinue, isPlacement } from '../../tree/moves';
import type { SessionTree } from '../../tree/tree';
import { divergence, idBefore, lineage } from '../../tree/turns';
import { noticeForModel, staleFiles } from '../files/left-behind';
import { relativesOf } from '../files/relatives';
import { moveLeaf } from '../move';
import { choose, usualAgentId } from '../runs/choice';
import { filesOfPrompt, parentOfPrompt, type PromptPlace } from '../runs/prompt-place';
import type { Run } from '../runs/run';
import type { Assignment } from '../runs/runs';
import type { Draft } from '../../api/draft';
import { learnFiles, ownFolder } from './files';
import { askAboutFiles } from './moving-files';
import type { Result } from '../../api/wording/notice';
import { reportOn } from '../../api/wording/runs';
import { folderFor, required, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

const CARRY_ON = 'Your reply was cut off. Continue from where it stopped, without repeating yourself.';
const GO_ON = 'You were interrupted. Go on with what was asked.';

export async function prompt(scope: Scope, command: CommandOf<'prompt'>): Promise<Result> {
  const { here, store, host } = scope;
  const { text, attachments, place } = await resolvePrompt(scope, command);
  requireContent({ text, attachments });
  const agent = await agentFor(scope, command.agent);
  if (!here.session) await here.enter(await store.create(store.newHeader({ workspace: host.workspace })));

  const session = await learnFiles(scope, await here.writable());
  const at = parentOfPrompt(place);
  const settleFiles =
    at === session.tree.leafId ? undefined : await askAboutFiles(scope, session, filesOfPrompt(place));
  await moveLeaf(session, session.tree.leafId, at, 'branch');
  const files = await settleFiles?.();

  const hasFiles = ownFolder(host, session) !== undefined && session.tree.fileEntries.length > 0;
  const stale = hasFiles ? staleFiles(session.tree, await relativesOf(store, session), at) : [];
  const notice = noticeForModel(session, at, stale);
  const open = (run: Run): Promise<void> => run.prompt(text, attachments, notice);
  const started = await start(scope, agent, { type: 'answer' }, at, { open, stale });
  return { ...started, message: files?.said ?? '', files: files?.reports };
}

export function requireContent({ text, attachments }: Draft): void {
  if (!text.trim() && attachments.length === 0)
    throw new CoppiceError('The prompt is empty, so nothing was sent.');
}

export function retry(scope: Scope, { turn, agent }: CommandOf<'retry'>): Promise<Result> {
  const number = scope.here.require().tree.turn(scope.here.entryId)?.number ?? 0;
  return prompt(scope, { type: 'prompt', insteadOf: turn ?? String(number), agent });
}

/** What is asked, and where. */
export async function resolvePrompt(
  { here }: Scope,
  { text, attachments = [], after, insteadOf }: Omit<CommandOf<'prompt'>, 'type'>,
): Promise<Draft & { place: PromptPlace }> {
  if (insteadOf === undefined) {
    const at = after === undefined ? here.entryId : findPoint(here.require().tree, here.entryId, after);
    return { text: text ?? '', attachments, place: placeAt(here.session?.tree, at) };
  }
  const session = here.require();
  const { turn } = findTurn(session.tree, here.entryId, insteadOf);
  if (!turn.prompt) throw new CoppiceError('A summary has no prompt to ask again.');
  if (text !== undefined) return { text, attachments, place: { insteadOf: turn } };
  const [original] = await session.read([turn.prompt]);
  return {
    text: original?.body.text ?? '',
    attachments: original?.body.attachments ?? [],
    place: { insteadOf: turn },
  };
}

/** A prompt further up the path takes the place of the turn that came next, as the editor's own Edit does. */
function placeAt(tree: SessionTree | undefined, at: string | null): PromptPlace {
  const next = tree && divergence(tree.leaf, tree.node(at)).left[0]?.turn;
  return next && idBefore(next) === at ? { insteadOf: next } : { at };
}

export async function carryOn(scope: Scope, command: CommandOf<'continue'>): Promise<Result> {
  const { entryId } = scope.here;
  const { tree } = await learnFiles(scope, await scope.here.writable());
  if (!canContinue(tree, entryId)) {
    throw new CoppiceError(
      'There is no interrupted reply to continue here. Send a prompt, or retry the turn.',
    );
  }
  // A context that ends on the model's own words is not one that every provider continues.
  const said = [...lineage(tree.node(entryId))].find(
    ({ head }) => head.type !== 'reply' || head.preview || head.tools,
  )?.head;
  const endsOnReply = said?.type === 'reply' && !said.tools;
  const agent = await agentFor(scope, command.agent);
  const text = endsOnReply ? CARRY_ON : GO_ON;
  const open = (run: Run): Promise<void> => run.append({ type: 'note', body: { text } });
  return start(scope, agent, { type: 'answer' }, entryId, {
    open: endsOnReply || agent.program ? open : undefined,
  });
}

export async function compact(scope: Scope, { focus = '', agent }: CommandOf<'compact'>): Promise<Result> {
  scope.here.require();
  return start(scope, await agentFor(scope, agent), { type: 'compact', focus }, scope.here.entryId);
}

/** `turn` is the end of the branch to summarise; the one last left unless given. */
export async function carry(scope: Scope, { turn, agent }: CommandOf<'carry'>): Promise<Result> {
  const { entryId } = scope.here;
  const session = scope.here.require();
  const { tree } = session;
  const lastLeft = tree.moves.findLast(({ head }) => !isPlacement(head))?.head.parentId;
  const fromId = turn ? findTurn(tree, entryId, turn).head.id : lastLeft;
  if (!fromId) throw new CoppiceError('No branch has been left yet. Name one: `/carry TURN`.');
  for (const { head } of lineage(tree.node(entryId))) {
    if (head.type === 'branch_summary' && head.fromId === fromId)
      throw new CoppiceError('This path already carries a summary of that branch.');
  }
  const entries = await session.read(divergence(tree.node(fromId), tree.node(entryId)).left);
  return start(scope, await agentFor(scope, agent), { type: 'carry', fromId, entries }, entryId);
}

export async function stop({ here, runs }: Scope, { turn, run: id }: CommandOf<'stop'>): Promise<Result> {
  const own = here.session?.run;
  const isMeant = (run: Run): boolean => {
    if (id !== undefined) return run.id === id;
    return turn === undefined ? !own || run === own : run.turnId === turn;
  };
  const stopped = runs.in(here.session).filter(isMeant);
  await runs.stop(stopped);
  return { type: 'done', message: stopped.length > 0 ? '' : 'The reply has ended already.' };
}

export function approve({ runs }: Scope, { id, decision }: CommandOf<'approve'>): Result {
  if (runs.approvals.answer(id, decision)) return { type: 'done', message: '' };
  throw new CoppiceError('That request is no longer waiting for an answer.');
}

export function chooseAgent({ state, here }: Scope, { agent }: CommandOf<'chooseAgent'>): Result {
  choose(state, here.session, required(agent, 'an agent or a model'));
  return { type: 'done', message: '' };
}

async function agentFor({ origin, host, state, here }: Scope, id: string | undefined): Promise<Agent> {
  const agent = await (id === undefined && origin.agent
    ? origin.agent(here.session)
    : host.agents.find(id ?? (await usualAgentId(host.agents, state, here.session))));
  agent.admit?.(folderFor(host, here.session));
  return agent;
}

async function start(
  { here, host, runs, origin }: Scope,
  agent: Agent,
  goal: Goal,
  at: string | null,
  more: Pick<Assignment, 'open' | 'stale'> = {},
): Promise<Result> {
  const session = await here.writable();
  const folder = folderFor(host, session);
  const { run, ending } = await runs.start(session, at, {
    agent,
    goal,
    folder,
    ...more,
    onUpdate: origin.onUpdate,
  });
  await here.enter();
  return {
    type: 'started',
    message: '',
    run,
    finished: ending.then((end) => reportOn(run, end, goal, folder)),
  };
}
