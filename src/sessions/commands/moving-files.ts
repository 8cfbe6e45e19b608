// What becomes of the files when the conversation moves: the setting decides, and a conflict always asks.
import { UNKNOWN } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { filesBetween } from '../../tree/files';
import { count } from '../../tree/text';
import { divergence } from '../../tree/turns';
import type { Checkout } from '../../workspace/checkout';
import { ranUnrecorded } from '../files/changes';
import { canBeWritten, type Moment, planBringing, type PlannedChange, type Reach } from '../files/plan';
import { describeReports, type FileReport, isUnfinished, wasWritten } from '../files/report';
import { applyRestore } from '../files/restore';
import type { Session } from '../open/session';
import { checkoutFor, isFolderBusy, learnFiles, UNDO_FILES } from './files';
import { FILES_UNCHANGED, someOf, turnName } from './notices';
import type { Offer } from './result';
import type { Scope } from './scope';

export interface FilesOutcome {
  said: string;
  offers: Offer[];
  reports: FileReport[];
}

interface Differing {
  checkout: Checkout;
  plan: PlannedChange[];
  /** Such as “at turn 2” or “before turn 3”. */
  when: string;
}

const BRING_FILES: Offer = { title: 'Bring files along', command: { type: 'bringFiles' } };
const UNCHANGED: FilesOutcome = { said: FILES_UNCHANGED, offers: [], reports: [] };

/** After a move, which has happened whatever the user decides. */
export async function offerFiles(scope: Scope, session: Session, to: string | null): Promise<FilesOutcome> {
  const differing = await findDiffering(scope, session, { at: to });
  if (!differing) return UNCHANGED;
  const policy = scope.host.files?.policy() ?? 'ask';
  const isClear = !differing.plan.some(({ conflict }) => conflict) && !isFolderBusy(scope);
  if (policy === 'always' && isClear) return bring(session, differing, false);
  return { ...leave(differing), offers: policy === 'never' ? [] : [BRING_FILES] };
}

/** After a move that is made for the files, whatever the setting. Conflicts are left for the user to go through. */
export async function bringAll(
  scope: Scope,
  session: Session,
  to: string,
  overwrites: boolean,
): Promise<FilesOutcome> {
  const differing = await findDiffering(scope, session, { at: to });
  if (!differing) return { ...UNCHANGED, said: 'Your files already stand as they did there.' };
  const brought = await bring(session, differing, overwrites);
  const hasConflicts = brought.reports.some(({ result }) => result === 'kept');
  const review = hasConflicts ? [{ ...BRING_FILES, title: 'Review conflicts' }] : [];
  return { ...brought, offers: [...review, ...brought.offers] };
}

/**
 * Before an agent starts from another turn, when a button would come too late. It asks now, and throws if the
 * user backs out. What it returns does the writing. The user did not ask for files, so only turns' work is taken back.
 */
export async function askAboutFiles(
  scope: Scope,
  session: Session,
  moment: Moment,
): Promise<() => Promise<FilesOutcome | undefined>> {
  const differing = await findDiffering(scope, session, moment, 'left behind');
  if (!differing) return () => Promise.resolve(undefined);
  const { files } = scope.host;
  const policy = isFolderBusy(scope) ? 'never' : (files?.policy() ?? 'never');
  const isClear = !differing.plan.some(({ conflict }) => conflict);
  const answer =
    policy === 'never' ? 'leave' : policy === 'always' && isClear ? 'bring' : await files?.ask(differing);
  if (!answer) throw new CoppiceError('That was cancelled, and nothing has changed.');
  return async () =>
    answer === 'leave' ? leave(differing) : bring(session, differing, answer === 'overwrite');
}

/** What a move crosses that Coppice cannot take back, in one line. */
export function gapsCrossed({ tree }: Session, from: string | null, to: string | null): string {
  const { left, entered } = divergence(tree.node(from), tree.node(to));
  const unknown = filesBetween(tree, from, to).flatMap(({ path, after }) => (after === UNKNOWN ? path : []));
  if (unknown.length > 0) return `Not known there: ${someOf(unknown)}.`;
  return ranUnrecorded(tree, [...left, ...entered])
    ? 'What commands changed in between was not recorded.'
    : '';
}

async function findDiffering(
  scope: Scope,
  session: Session,
  moment: Moment,
  reach?: Reach,
): Promise<Differing | undefined> {
  const { host, store } = scope;
  await learnFiles(scope, session);
  const checkout = ['writer', 'free'].includes(session.access.type) ? checkoutFor(host, session) : undefined;
  if (!checkout) return undefined;
  const plan = await planBringing(store, session, checkout, moment, reach);
  for (const change of plan.filter(canBeWritten))
    if (await host.files?.isUnsaved(await checkout.locate(change.path).catch(() => undefined)))
      Object.assign(change, { conflict: true, refusal: 'It has unsaved changes.' });
  const { tree } = session;
  const when =
    'at' in moment ? `at ${turnName(tree, moment.at)}` : `before ${turnName(tree, moment.before.id)}`;
  return plan.some(differs) ? { checkout, plan, when } : undefined;
}

const differs = (change: PlannedChange): boolean => change.conflict || canBeWritten(change);

function leave({ plan, when }: Differing): FilesOutcome {
  const { length } = plan.filter(differs);
  const conflicts = plan.filter(({ conflict }) => conflict).length;
  const differ = `${count(length, 'file differs', 'files differ')} from how ${length === 1 ? 'it' : 'they'} stood ${when}`;
  const edited = length === 1 ? ', and has other edits' : `, ${conflicts} with other edits`;
  return { ...UNCHANGED, said: `${FILES_UNCHANGED} ${differ}${conflicts > 0 ? edited : ''}.` };
}

async function bring(
  session: Session,
  { checkout, plan, when }: Differing,
  overwrites: boolean,
): Promise<FilesOutcome> {
  const reports = await applyRestore(
    session,
    checkout,
    'bring',
    plan,
    ({ conflict }) => overwrites || !conflict,
  );
  const [written, unfinished] = [reports.filter(wasWritten).length, reports.filter(isUnfinished)];
  const brought = `Brought ${count(written, 'file')} to how ${written === 1 ? 'it' : 'they'} stood ${when}.`;
  return {
    said: unfinished.length > 0 ? `${brought} ${describeReports(unfinished)}` : brought,
    offers: written > 0 ? [UNDO_FILES] : [],
    reports,
  };
}
