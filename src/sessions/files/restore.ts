// Carries out a plan: save what is there, journal the intent, then write.
import { type FileChange, UNKNOWN } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import { changesNothing } from '../../tree/files';
import type { Checkout } from '../../workspace/checkout';
import type { Session } from '../open/session';
import { canBeWritten, type PlannedChange, stateOnDisk } from './plan';
import { type FileReport, resultOf } from './report';

export type RestoreKind = 'bring' | 'undo';

/** Writes the chosen changes of a plan to the user's folder, and reports on all of them. */
export async function applyRestore(
  session: Session,
  checkout: Checkout,
  kind: RestoreKind,
  plan: PlannedChange[],
  isChosen: (change: PlannedChange) => boolean,
): Promise<FileReport[]> {
  const reports = new Map(plan.map((change) => [change.path, reportOnLeaving(change)]));
  const whereItWorks = async (
    changes: FileChange[],
    work: (change: FileChange) => Promise<void>,
  ): Promise<FileChange[]> => {
    const done: FileChange[] = [];
    for (const change of changes) {
      await work(change).then(
        () => done.push(change),
        (error: unknown) =>
          reports.set(change.path, { path: change.path, result: 'failed', cause: causeOf(error) }),
      );
    }
    return done;
  };
  const journal = async (reason: string, changes: FileChange[]): Promise<void> => {
    if (changes.length > 0)
      await session.append({ type: 'restore', parentId: session.tree.leafId, reason, changes });
  };

  const chosen = plan
    .filter((change) => canBeWritten(change) && (changesNothing(change) || isChosen(change)))
    .map(({ path, before, after, modes }) => ({ path, before, after, modes }));
  const saved = await whereItWorks(inWritingOrder(chosen), async (change) => {
    const bytes = await readUnchanged(checkout, change);
    if (bytes) await session.blobs.put(bytes);
  });

  // With this entry durable, a crash at any later point can be undone. An Undo counts only once it is over.
  await journal(kind === 'bring' ? 'bring' : 'undoing', saved);
  const written = await whereItWorks(saved, async (change) => {
    await readUnchanged(checkout, change);
    await writeChange(session, checkout, change);
    reports.set(change.path, { path: change.path, result: resultOf(change) });
  });
  if (kind === 'undo') await journal('undo', written);
  return [...reports.values()];
}

/** Settles files of an Undo that the user chose to keep, so that the next Undo goes further back. */
export async function passOver(session: Session, kept: FileChange[]): Promise<void> {
  const changes = kept.map(({ path, after }) => ({ path, before: after, after }));
  if (changes.length > 0)
    await session.append({ type: 'restore', parentId: session.tree.leafId, reason: 'undo', changes });
}

/** Deletions first, as a file may give way to a folder, or a folder to a file. */
export const inWritingOrder = <Change extends FileChange>(changes: Change[]): Change[] =>
  changes.toSorted((a, b) => Number(a.after !== null) - Number(b.after !== null));

export async function writeChange(session: Session, checkout: Checkout, change: FileChange): Promise<void> {
  const { path, after, modes } = change;
  await checkout.clearLeftovers(path).catch(() => undefined);
  if (changesNothing(change)) return;
  await checkout.write(
    path,
    after === null ? null : { bytes: await session.blob(after), mode: modes?.after },
  );
}

async function readUnchanged(checkout: Checkout, { path, before }: FileChange): Promise<Buffer | undefined> {
  const file = await checkout.read(path);
  if (stateOnDisk(file).content !== before) throw new CoppiceError('It changed after the preview.');
  return file?.bytes;
}

function reportOnLeaving({ path, after, cause, refusal }: PlannedChange): FileReport {
  if (after === UNKNOWN) return { path, result: 'unknown', cause };
  return refusal ? { path, result: 'failed', cause: refusal } : { path, result: 'kept' };
}
