// The commands that put an agent to work.
import * as z from 'zod';
import type { Agent, Folder, Goal } from '../../agents/agent';
import { sameFolder } from '../../sessions/listing';
import type { Session } from '../../sessions/session';
import { attemptOf } from '../../tree/attempts';
import { BusyError, CoppiceError } from '../../tree/errors';
import { findPoint, findTurn } from '../../tree/find-turn';
import { canContinue, isPlacement } from '../../tree/moves';
import { isSideQuestion } from '../../tree/side-questions';
import { divergence, lineage } from '../../tree/turns';
import { type InputOf, sessionCommand, type SessionContext, TURN } from '../command';
import { askAboutFiles, type MovedFiles } from '../files/after-move';
import { catchUpFiles } from '../files/catch-up';
import { noticeForModel, staleFiles } from '../files/left-behind';
import { relativesOf } from '../files/relatives';
import { folderFor, ownFolder } from '../host';
import { claimIdle, moveLeaf } from '../move';
import { agentIdOf, lastAgentIdOf } from '../runs/answerer';
import { filesOfPrompt, parentOfPrompt, PROMPT, resolvePrompt } from '../runs/prompt-place';
import type { Run } from '../runs/run';
import type { Assignment, RunEnd } from '../runs/runs';

const CARRY_ON = 'Your reply was cut off. Continue from where it stopped, without repeating yourself.';
const GO_ON = 'You were interrupted. Go on with what was asked.';

const agent = z.string().optional();

export interface Started {
  session: Session;
  run: Run;
  ending: Promise<RunEnd>;
  goal: Goal;
  folder: Folder | undefined;
  files?: MovedFiles;
}

const ASKING = { ...PROMPT, agent };

export const prompt = sessionCommand({
  use: 'starts',
  input: ASKING,
  run: (context, input) => sendPrompt(context, input),
});

/** `id` is the one that its entry is to have. */
export async function sendPrompt(
  context: SessionContext,
  input: InputOf<typeof ASKING>,
  id?: string,
): Promise<Started> {
  const { engine, session } = context;
  const { text, attachments, place } = await resolvePrompt(session, context.at, input);
  const agent = await agentFor(context, input.agent);
  await claimIdle(session);
  await catchUpFiles(engine, session);

  const at = parentOfPrompt(place);
  const settleFiles =
    at === session.tree.leafId ? undefined : await askAboutFiles(engine, session, filesOfPrompt(place));
  await moveLeaf(session, session.tree.leafId, at, 'branch');
  const files = await settleFiles?.();

  const own = ownFolder(engine.host, session);
  const folder = own === undefined || sameFolder(session.header.workspace, own) ? undefined : own;
  const hasFiles = own !== undefined && session.tree.fileEntries.length > 0;
  const stale = hasFiles ? staleFiles(session.tree, await relativesOf(engine.store, session), at) : [];
  const notice = noticeForModel(session, at, folder ?? session.header.workspace, stale);
  const open = (run: Run): Promise<void> => run.prompt(text, attachments, notice, { id, folder });
  return { ...(await start({ ...context, at }, { agent, goal: { type: 'answer' }, open, stale })), files };
}

/** Unless another is named, the agent that answered the turn answers it again. */
export const retry = sessionCommand({
  use: 'writes',
  input: { turn: TURN.optional(), agent },
  async run(context, { turn: name, agent }) {
    const { engine, session, at } = context;
    const { turn } = findTurn(session.tree, at, name ?? String(session.tree.turn(at)?.number ?? 0));
    const usual = await agentIdOf(engine.host.agents, session, turn);
    // An attempt may have had a model of its own.
    const entrant = attemptOf(turn)?.agent;
    return sendPrompt(context, {
      insteadOf: turn.id,
      agent: agent ?? (entrant?.startsWith(`${usual}:`) ? entrant : usual),
    });
  },
});

/** It is asked beside Current, or beside the turn `after`, and waits for no reply that is streaming. */
export const askAside = sessionCommand({
  use: 'starts',
  input: { text: PROMPT.text, attachments: PROMPT.attachments, after: PROMPT.after, agent },
  async run(context, { after, ...input }): Promise<Started> {
    const { engine, session, caller } = context;
    const at = after === undefined ? context.at : findPoint(session.tree, context.at, after);
    const { text, attachments } = await resolvePrompt(session, at, input);
    const followed = session.tree.turn(at);
    const isFollowUp = followed !== undefined && isSideQuestion(followed);
    if (isFollowUp && session.runningTurnIds.includes(followed.id))
      throw new BusyError(
        'That side question is still being answered. Stop it or let it finish, then try again.',
      );
    const agent = await agentFor(
      context,
      input.agent ?? (isFollowUp ? await agentIdOf(engine.host.agents, session, followed) : undefined),
    );
    await session.claim();
    const [goal, folder] = [{ type: 'aside' } as const, folderFor(engine.host, session)];
    const open = (run: Run): Promise<void> =>
      run.prompt(text, attachments, undefined, { isSideQuestion: true });
    const started = await engine.runs.start(session, at, {
      agent,
      goal,
      folder,
      open,
      isInCopy: true,
      onUpdate: caller.onUpdate,
    });
    return { ...started, session, folder, goal };
  },
});

/** A program's turn goes on only while it is Current. Elsewhere it would change the files under other work. */
export async function runAfterWake(
  context: SessionContext,
  after: Run,
  agent: Agent,
): Promise<Started | undefined> {
  const { session, at } = context;
  const isAtEnd = !after.isInCopy && !session.run && session.tree.node(after.at)?.id === at;
  return isAtEnd ? start(context, { agent, goal: { type: 'answer' } }) : undefined;
}

export const continueReply = sessionCommand({
  use: 'writes',
  input: { agent },
  async run(context, input) {
    const { engine, session, at } = context;
    await claimIdle(session);
    await catchUpFiles(engine, session);
    if (!canContinue(session.tree, at))
      throw new CoppiceError(
        'There is no interrupted reply to continue here. Send a prompt, or retry the turn.',
      );
    // A context that ends on the model's own words is not one that every provider continues.
    const said = [...lineage(session.tree.node(at))].find(
      ({ head }) => head.type !== 'reply' || head.preview || head.tools,
    )?.head;
    const endsOnReply = said?.type === 'reply' && !said.tools;
    const agent = await agentFor(context, input.agent);
    const open = (run: Run): Promise<void> =>
      run.append({ type: 'note', body: { text: endsOnReply ? CARRY_ON : GO_ON } });
    return start(context, {
      agent,
      goal: { type: 'answer' },
      open: endsOnReply || agent.program ? open : undefined,
    });
  },
});

export const compact = sessionCommand({
  use: 'writes',
  input: { focus: z.string().optional(), agent },
  run: async (context, { focus = '', agent }) =>
    start(context, { agent: await agentFor(context, agent), goal: { type: 'compact', focus } }),
});

export const carry = sessionCommand({
  use: 'writes',
  /** `turn` is the end of the branch to summarise; the one last left unless given. */
  input: { turn: TURN.optional(), agent },
  async run(context, { turn, agent }) {
    const { session, at } = context;
    const { tree } = session;
    const lastLeft = tree.moves.findLast(({ head }) => !isPlacement(head))?.head.parentId;
    const fromId = turn ? findTurn(tree, at, turn).head.id : lastLeft;
    if (!fromId) throw new CoppiceError('No branch has been left yet. Name one: `/carry TURN`.');
    for (const { head } of lineage(tree.node(at))) {
      if (head.type === 'branch_summary' && !head.transfer && head.fromId === fromId)
        throw new CoppiceError('This path already carries a summary of that branch.');
    }
    const entries = await session.read(divergence(tree.node(fromId), tree.node(at)).left);
    return start(context, {
      agent: await agentFor(context, agent),
      goal: { type: 'carry', fromId, entries },
    });
  },
});

async function agentFor(
  { engine: { host }, caller, session }: SessionContext,
  id: string | undefined,
): Promise<Agent> {
  const agent = await (id === undefined && caller.agent
    ? caller.agent(session)
    : host.agents.find(id ?? (await lastAgentIdOf(host.agents, session))));
  agent.admit?.(folderFor(host, session));
  return agent;
}

async function start(
  { engine, caller, session, at }: SessionContext,
  assignment: Pick<Assignment, 'agent' | 'goal' | 'open' | 'stale'>,
): Promise<Started> {
  await claimIdle(session);
  const folder = folderFor(engine.host, session);
  const started = await engine.runs.start(session, at, { ...assignment, folder, onUpdate: caller.onUpdate });
  return { ...started, session, folder, goal: assignment.goal };
}
