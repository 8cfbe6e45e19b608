import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TranscriptSurvey } from '../../src/ingest/found/survey';
import { Home } from '../../src/store/home';

/** The sessions in the agents' folders, newest first, as a new store sees them. */
export async function findSessions(surroundings) {
  const found = await TranscriptSurvey.of(new Home(join(tmpdir(), crypto.randomUUID()))).sessions(
    surroundings,
  );
  return [...found.values()].sort((a, b) => b.updatedAt - a.updatedAt);
}
