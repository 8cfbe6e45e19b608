// What becomes of the files when the conversation moves: the host's setting decides, and a conflict always asks.
import { join } from 'node:path';
import type { Session } from '../../sessions/session';
import { CoppiceError } from '../../tree/errors';
import { turnName } from '../../tree/turn-name';
import type { Services } from '../command';
import { ownFolder } from '../host';
import { runInFolderOf } from '../runs/company';
import { catchUpFiles } from './catch-up';
import { choiceBy, type Conflicts } from './choice';
import { canBeWritten, type Plan, type PlanGoal, type PlannedChange } from './plan/types';
import type { FileReport } from './report';

export interface MovedFiles {
  plan: Plan;
  target: Omit<PlanGoal, 'kind'>;
  /** Such as “at turn 2” or “before turn 3”. */
  when: string;
  /** Where the plan was carried out. */
  reports?: FileReport[];
  /** It was not, and the user may want that. */
  isOnOffer?: boolean;
}

export const differs = (change: PlannedChange): boolean => change.hold !== undefined || canBeWritten(change);
const isClear = ({ plan }: MovedFiles): boolean => !plan.changes.some(({ hold }) => hold);

/** A reply in any session may be writing to the folder. */
const isFolderBusy = (engine: Services, session: Session): boolean =>
  runInFolderOf(engine, session) !== undefined;

/** After a move, which has happened whatever the user decides. Undefined where the folder is not the session's. */
export async function filesAfterMove(
  engine: Services,
  session: Session,
  at: string | null,
): Promise<MovedFiles | undefined> {
  const move = await planMove(engine, session, { at });
  if (!move?.plan.changes.some(differs)) return move;
  const policy = engine.host.files?.policy() ?? 'ask';
  if (policy === 'always' && isClear(move) && !isFolderBusy(engine, session))
    return bring(engine, session, move);
  return { ...move, isOnOffer: policy !== 'never' };
}

/** After a move that is made for the files, whatever the setting. */
export async function bringAll(
  engine: Services,
  session: Session,
  target: MovedFiles['target'],
  conflicts: Conflicts,
): Promise<MovedFiles | undefined> {
  const move = await planMove(engine, session, target);
  return move && bring(engine, session, move, conflicts);
}

/**
 * Before an agent starts from another turn, when a button would come too late. It asks now, and throws if the
 * user backs out. What it returns does the writing.
 */
export async function askAboutFiles(
  engine: Services,
  session: Session,
  at: string | null,
): Promise<() => Promise<MovedFiles | undefined>> {
  const move = await planMove(engine, session, { at });
  if (!move?.plan.changes.some(differs)) return () => Promise.resolve(undefined);
  const { files } = engine.host;
  const policy = isFolderBusy(engine, session) ? 'never' : (files?.policy() ?? 'never');
  const question = { plan: move.plan.changes, when: move.when, otherBranch: move.plan.otherBranch };
  const answer =
    policy === 'never'
      ? 'leave'
      : policy === 'always' && isClear(move)
        ? 'bring'
        : await files?.ask(question);
  if (!answer) throw new CoppiceError('That was cancelled, and nothing has changed.');
  return async () =>
    answer === 'leave' ? move : bring(engine, session, move, { force: answer === 'overwrite' });
}

async function planMove(
  engine: Services,
  session: Session,
  target: MovedFiles['target'],
): Promise<MovedFiles | undefined> {
  const { host, store } = engine;
  await catchUpFiles(engine, session);
  const root = ['writer', 'free'].includes(session.access.type) ? ownFolder(host, session) : undefined;
  if (root === undefined) return undefined;
  const { planFiles } = await import('./plan/plan');
  const plan = await planFiles(store, session, root, { ...target, kind: 'move' });
  for (const change of plan.changes.filter(canBeWritten))
    if (await host.files?.isUnsaved(join(root, change.path)))
      Object.assign(change, { hold: 'conflict', refusal: 'It has unsaved changes.' });
  const { tree } = session;
  const node = tree.node(target.at);
  const when = `${node?.type === 'prompt' && node !== tree.leaf ? 'before' : 'at'} ${turnName(tree, target.at)}`;
  return { plan, target, when };
}

async function bring(
  { store }: Services,
  session: Session,
  move: MovedFiles,
  conflicts: Conflicts = {},
): Promise<MovedFiles> {
  const { applyPlan } = await import('./plan/apply');
  return {
    ...move,
    reports: await applyPlan(store, session, move.plan, choiceBy(conflicts), move.target.at),
  };
}
