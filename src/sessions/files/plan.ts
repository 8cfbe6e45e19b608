// What bringing files along would do. It is worked out against the disk, which others share.
import pLimit from 'p-limit';
import { hashOf } from '../../store/blobs';
import { type FileChange, UNKNOWN } from '../../tree/entries';
import { causeOf } from '../../tree/errors';
import { conflictTest, leftBehindTest } from '../../tree/file-conflicts';
import type { FileState } from '../../tree/file-history';
import { lastBrought } from '../../tree/file-undo';
import { changeBetween, changesNothing, filesAt, filesBefore, stateBefore } from '../../tree/files';
import type { SessionTree } from '../../tree/tree';
import { divergence, idBefore, nodesOf, type Turn } from '../../tree/turns';
import type { Checkout, FileOnDisk } from '../../workspace/checkout';
import type { Session } from '../open/session';
import type { SessionStore } from '../open/session-store';

/** `before` is what the disk holds now. */
export interface PlannedChange extends FileChange {
  /** Someone else's edit would be overwritten, so the user decides. */
  conflict: boolean;
  /** Why it cannot be restored at all. */
  refusal?: string;
}

/** The files as they stood at an entry, or as a turn found them. */
export type Moment = { at: string | null } | { before: Turn };

/** All files of the session, or those that turns changed which a move from the leaf leaves behind. */
export type Reach = 'all' | 'left behind';

const fewAtOnce = pLimit(8);

export const entryOf = (moment: Moment): string | null =>
  'at' in moment ? moment.at : idBefore(moment.before);

export const canBeWritten = ({ after, refusal }: PlannedChange): boolean => after !== UNKNOWN && !refusal;

export const stateOnDisk = (file: FileOnDisk | null): FileState => ({
  content: file && hashOf(file.bytes),
  mode: file?.mode,
});

/** Every file that differs from the moment, or is unknown at it. */
export async function planBringing(
  store: SessionStore,
  session: Session,
  checkout: Checkout,
  moment: Moment,
  reach: Reach = 'all',
): Promise<PlannedChange[]> {
  const { tree } = session;
  const wanted = 'at' in moment ? filesAt(tree, moment.at) : filesBefore(tree, moment.before);
  const planned = await Promise.all(
    [...wanted].map(([path, state]) => fewAtOnce(plan, checkout, path, state)),
  );
  const changes = planned.filter((change) => change.refusal ?? !changesNothing(change));
  const judged = (relatives: SessionTree[]): PlannedChange[] => {
    const isConflict = conflictTest(tree, entryOf(moment), relatives);
    return changes.map((change) => ({ ...change, conflict: canBeWritten(change) && isConflict(change) }));
  };
  const alone = changes.length > 0 ? judged([]) : [];
  const relatives = alone.some(({ conflict }) => conflict) ? await relativesOf(store, session) : [];
  const all = relatives.length > 0 ? judged(relatives) : alone;
  if (reach === 'all' || all.length === 0) return all;

  const { left, entered } = divergence(tree.leaf, tree.node(entryOf(moment)));
  const crossed = [...left, ...entered, ...('before' in moment ? nodesOf(moment.before) : [])];
  return all.filter(leftBehindTest(tree, entryOf(moment), crossed, relatives));
}

export function planUndo({ tree }: Session, checkout: Checkout): Promise<PlannedChange[]> {
  const planBack = async (brought: FileChange): Promise<PlannedChange> => {
    const change = await fewAtOnce(plan, checkout, brought.path, stateBefore(brought));
    return {
      ...change,
      conflict: !change.refusal && ![brought.before, brought.after].includes(change.before),
    };
  };
  return Promise.all(lastBrought(tree).map(planBack));
}

async function plan(checkout: Checkout, path: string, wanted: FileState): Promise<PlannedChange> {
  const unread: PlannedChange = { ...changeBetween(path, { content: UNKNOWN }, wanted), conflict: false };
  if (wanted.content === UNKNOWN) return unread;
  try {
    const found = stateOnDisk(await checkout.read(path));
    if (found.mode === 'link' && !wanted.mode) return { ...unread, refusal: 'It has become a link.' };
    return { ...changeBetween(path, found, wanted), conflict: false };
  } catch (error) {
    return { ...unread, refusal: causeOf(error) };
  }
}

/** The sessions of the same folder that forks join it to. */
async function relativesOf(store: SessionStore, { id, header }: Session): Promise<SessionTree[]> {
  const rows = (await store.rows()).filter((row) => row.workspace === header.workspace && !row.error);
  const family = new Set([id]);
  for (const member of family) {
    const sourceId = rows.find((row) => row.id === member)?.forkedFrom?.sessionId;
    for (const row of rows)
      if (row.id === sourceId || row.forkedFrom?.sessionId === member) family.add(row.id);
  }
  family.delete(id);
  const treeOf = (id: string): Promise<SessionTree[]> =>
    // One that cannot be read vouches for nothing.
    store.using(id, ({ tree }) => Promise.resolve([tree])).catch(() => []);
  return (await Promise.all([...family].map(treeOf))).flat();
}
