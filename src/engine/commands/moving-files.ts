// What becomes of the files when the conversation moves: the setting decides, and a conflict always asks.
import { join } from 'node:path';
import { CoppiceError } from '../../tree/errors';
import { UNKNOWN } from '../../tree/file-change';
import { count } from '../../tree/text';
import { canBeWritten, type Plan, type PlannedChange, type Target } from '../files/plan/types';
import { describeReports, type FileReport, wasWritten, withoutOldNames } from '../files/report';
import type { Session } from '../../sessions/session';
import { choiceBy, isFolderBusy, learnFiles, offersAfter, ownFolder } from './files';
import { FILES_UNCHANGED, someOf, turnName } from '../../api/wording/sessions';
import type { Offer } from '../../api/wording/notice';
import type { Scope } from './scope';
import type { CommandOf } from '../../api/commands';

export interface FilesOutcome {
  said: string;
  offers: Offer[];
  reports: FileReport[];
}

interface Move {
  plan: Plan;
  target: Omit<Target, 'way'>;
  /** Such as “at turn 2” or “before turn 3”. */
  when: string;
}

type Conflicts = Pick<CommandOf<'keep'>, 'force' | 'markers'>;

const bringing = ({ target: { at, from } }: Move, isAtLeaf = true): CommandOf<'bringFiles'> => ({
  type: 'bringFiles',
  turn: isAtLeaf ? undefined : (at ?? '0'),
  afterMove: { from },
});

/** After a move, which has happened whatever the user decides. */
export async function offerFiles(scope: Scope, session: Session, at: string | null): Promise<FilesOutcome> {
  const move = await planMove(scope, session, { at });
  if (!move?.plan.changes.some(differs)) return leave(move);
  const policy = scope.host.files?.policy() ?? 'ask';
  if (policy === 'always' && isClear(move) && !isFolderBusy(scope)) return bring(scope, session, move);
  return {
    ...leave(move),
    offers: policy === 'never' ? [] : [{ title: 'Bring files along', command: bringing(move) }],
  };
}

/** After a move that is made for the files, whatever the setting. It crosses only the turns from `from` on. */
export async function bringAll(
  scope: Scope,
  session: Session,
  target: Move['target'],
  conflicts: Conflicts,
): Promise<FilesOutcome> {
  const move = await planMove(scope, session, target);
  if (move?.plan.changes.length) return bring(scope, session, move, conflicts);
  return {
    said: `It changes none of your files. ${move?.plan.gap ?? ''}`.trimEnd(),
    offers: [],
    reports: [],
  };
}

/**
 * Before an agent starts from another turn, when a button would come too late. It asks now, and throws if the
 * user backs out. What it returns does the writing.
 */
export async function askAboutFiles(
  scope: Scope,
  session: Session,
  at: string | null,
): Promise<() => Promise<FilesOutcome | undefined>> {
  const move = await planMove(scope, session, { at });
  if (!move?.plan.changes.some(differs)) return () => Promise.resolve(undefined);
  const { files } = scope.host;
  const policy = isFolderBusy(scope) ? 'never' : (files?.policy() ?? 'never');
  const question = { plan: move.plan.changes, when: move.when, otherBranch: move.plan.otherBranch };
  const answer =
    policy === 'never'
      ? 'leave'
      : policy === 'always' && isClear(move)
        ? 'bring'
        : await files?.ask(question);
  if (!answer) throw new CoppiceError('That was cancelled, and nothing has changed.');
  return async () =>
    answer === 'leave' ? leave(move) : bring(scope, session, move, { force: answer === 'overwrite' });
}

async function planMove(scope: Scope, session: Session, target: Move['target']): Promise<Move | undefined> {
  const { host, store } = scope;
  const { tree } = await learnFiles(scope, session);
  const root = ['writer', 'free'].includes(session.access.type) ? ownFolder(host, session) : undefined;
  if (root === undefined) return undefined;
  const { planFiles } = await import('../files/plan/plan');
  const plan = await planFiles(store, session, root, { ...target, way: 'move' });
  for (const change of plan.changes.filter(canBeWritten))
    if (await host.files?.isUnsaved(join(root, change.path)))
      Object.assign(change, { hold: 'conflict', refusal: 'It has unsaved changes.' });
  const node = tree.node(target.at);
  const when = `${node?.type === 'prompt' && node !== tree.leaf ? 'before' : 'at'} ${turnName(tree, target.at)}`;
  return { plan, target, when };
}

const differs = (change: PlannedChange): boolean => change.hold !== undefined || canBeWritten(change);
const isClear = ({ plan }: Move): boolean => !plan.changes.some(({ hold }) => hold);

function leave(move: Move | undefined): FilesOutcome {
  const { changes = [], otherBranch, gap } = move?.plan ?? {};
  const { length } = withoutOldNames(changes).filter(differs);
  const conflicts = withoutOldNames(changes).filter(({ hold }) => hold === 'conflict').length;
  const differ = `${count(length, 'file differs', 'files differ')} from how ${length === 1 ? 'it' : 'they'} stood ${move?.when}`;
  const edited = length === 1 ? ', and has a conflict' : `, ${conflicts} with a conflict`;
  const unknown = changes
    .filter(({ after, refusal }) => after === UNKNOWN && !refusal)
    .map(({ path }) => path);
  const sentences = [
    FILES_UNCHANGED,
    length > 0 && `${differ}${conflicts > 0 ? edited : ''}.`,
    otherBranch,
    unknown.length > 0 ? `Not known there: ${someOf(unknown)}.` : gap,
  ];
  return { said: sentences.filter(Boolean).join(' '), offers: [], reports: [] };
}

async function bring(
  { store }: Scope,
  session: Session,
  move: Move,
  conflicts: Conflicts = {},
): Promise<FilesOutcome> {
  const { plan, target, when } = move;
  const { applyPlan } = await import('../files/restore');
  const reports = await applyPlan(store, session, plan, choiceBy(conflicts), target.at);
  const written = withoutOldNames(reports).filter(wasWritten).length;
  const brought =
    written > 0 && `Brought ${count(written, 'file')} to how ${written === 1 ? 'it' : 'they'} stood ${when}.`;
  return {
    said: [brought, describeReports(reports), plan.otherBranch, plan.gap].filter(Boolean).join(' '),
    offers: offersAfter(reports, bringing(move, target.at === session.tree.leafId)),
    reports,
  };
}
