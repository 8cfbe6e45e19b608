// What earlier releases left in the store's folders. Entries are upgraded in `tree/upgrade.ts`, as they are read.
import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ifMissing } from '../tree/errors';
import { SESSION_ID } from '../tree/ids';
import { writeWhole } from './durable';
import type { Home } from './home';

/** Only a file in `owners` knew that an agent's session was part of a deleted one. A mark of its own says so now. */
export async function upgradeStore(home: Home): Promise<void> {
  const owners = join(home.sources, 'owners');
  for (const id of (await readdir(owners).catch(ifMissing)) ?? []) {
    const ownerId = await readFile(join(owners, id), 'utf8');
    if (
      SESSION_ID.test(ownerId) &&
      !existsSync(home.journal(ownerId)) &&
      existsSync(home.deletionMark(ownerId))
    )
      await writeWhole(home.deletionMark(id), []);
  }
  for (const path of [owners, join(home.sources, 'synced-3.json')].filter(existsSync))
    await rm(path, { force: true, recursive: true });
}
