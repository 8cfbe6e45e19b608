// A user's home folder, with agents' sessions in their usual places.
import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { listEverySession } from '../../../src/ingest/found/every-session';
import { syncSessions } from '../../../src/ingest/found/sync';
import { scratchFolder, scratchStore } from '../../support/sessions';
import { jsonLines, writeFixture } from '../formats/fixtures';
import { FILES } from './files';

export function machine({ home = scratchFolder(), store = scratchStore() } = {}) {
  const surroundings = { workspace: home, home, env: {} };
  return {
    home,
    store,
    surroundings,
    list: () => listEverySession(store, surroundings),
    sync: (options = undefined) => syncSessions(store, surroundings, options),
    add(agent, text, { cwd = '/project', daysOld = 0 } = {}) {
      const [name, records] = FILES[agent](crypto.randomUUID(), cwd, text);
      const path = writeFixture(jsonLines(...records), join(home, name));
      utimesSync(path, new Date(), new Date(Date.now() - daysOld * 86_400_000));
      return path;
    },
    append: (path, ...records) => appendFileSync(path, jsonLines(...records)),
  };
}
