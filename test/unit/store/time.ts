import { renameSync } from 'node:fs';
import type { SessionStore } from '../../../src/sessions/session-store';
import { TRASH_DAYS } from '../../../src/store/trash';

/** Makes all that is in the trash older by some days. */
export async function ageTrash({ home }: SessionStore, days = TRASH_DAYS + 1) {
  for (const { id, time, path } of await home.trashedFiles()) {
    renameSync(path, home.trashed(id, time - days * 24 * 60 * 60 * 1000));
  }
}
