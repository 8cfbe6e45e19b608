import { listTrash, TRASH_DAYS } from '../../store/trash';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import { forLabel } from '../inert';
import { ageOf } from '../sessions-view/item';
import { choose } from './choose';
import type { Dialog } from './context';

/** Where the asker is does not matter, and may be the very session that has gone. */
export const undelete: Dialog<'undelete'> = async ({ window }, command) => {
  if (command.sessionId !== undefined) return window.run(command);
  const trashed = await listTrash(window.engine.store.home);
  if (trashed.length === 0)
    throw new CoppiceError(`The trash is empty. It keeps deleted sessions for ${TRASH_DAYS} days.`);
  const sessionId = await choose(
    'Restore which session?',
    'Search by title or id',
    trashed.map(({ id, title, turns, deletedAt }) => ({
      label: forLabel(title),
      description: `${count(turns, 'turn')} · deleted ${ageOf(deletedAt)} · ${id}`,
      value: id,
    })),
  );
  return sessionId === undefined ? undefined : window.run({ ...command, sessionId });
};
