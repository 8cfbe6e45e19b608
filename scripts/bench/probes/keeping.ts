// Finding, keeping and following other agents' sessions.
import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { updateFiles } from '../../../src/ingest/update-files';
import { listEverySession } from '../../../src/ingest/found/every-session';
import { syncSessions } from '../../../src/ingest/found/sync';
import { takeInNew } from '../../../src/ingest/import/take-in-new';
import { importFile } from '../../../src/ingest/import/import';
import { SessionStore } from '../../../src/sessions/session-store';
import { agentFiles } from '../../../src/formats/finders';
import type { Surroundings } from '../../../src/formats/reader';
import { Home } from '../../../src/store/home';
import { historyOf } from '../../../src/tree/file-history';
import { isExact } from '../../../src/tree/file-change';
import { median } from '../statistics';
import type { AgentName } from '../transcript-files';
import { Transcript } from '../transcripts';
import { costOf, medianTime } from './meter';
import { brotliCompressSync, constants } from 'node:zlib';

const REPEATS = 15;

const storeIn = (home: string): SessionStore => new SessionStore(new Home(home), 'the benchmark');
const surroundingsIn = (home: string): Surroundings => ({ workspace: home, home, env: {} });

export const keeping = {
  /** `peakBytes` is the whole process's resident memory. */
  sync: async (home: string, user: string) => ({
    ...(await costOf(
      () => syncSessions(storeIn(home), surroundingsIn(user)),
      ({ added, updated, unchanged }) => added + updated + unchanged,
    )),
    peakBytes: process.resourceUsage().maxRSS * 1024,
  }),

  /** As a window does it, time after time. */
  syncAgain: (home: string, user: string) => {
    const store = storeIn(home);
    return medianTime(REPEATS, () => syncSessions(store, surroundingsIn(user)));
  },

  parse: async (user: string) => {
    const files = await agentFiles(surroundingsIn(user));
    return medianTime(1, () => {
      for (const { path } of files)
        for (const line of readFileSync(path, 'utf8').split('\n')) if (line) JSON.parse(line);
    });
  },

  brotliBytes: async (user: string) => {
    const params = { [constants.BROTLI_PARAM_QUALITY]: 3 };
    const files = await agentFiles(surroundingsIn(user));
    return files.reduce(
      (all, { path }) => all + brotliCompressSync(readFileSync(path), { params }).length,
      0,
    );
  },

  stat: async (user: string) => {
    const files = await agentFiles(surroundingsIn(user));
    return medianTime(REPEATS, () => files.map(({ path }) => statSync(path)));
  },

  list: (home: string, user: string) =>
    costOf(
      () => listEverySession(storeIn(home), surroundingsIn(user)),
      ({ length }) => length,
    ),

  /** One more turn at the end of a file of this size, taken into the session that a window has open. */
  follow: async (home: string, agent: AgentName, bytes: number) => {
    const [store, transcript] = [storeIn(home), new Transcript(home, agent, 1)];
    await transcript.write(bytes);
    mkdirSync(transcript.cwd, { recursive: true });
    const [report] = await importFile(store, transcript.path);
    const session = await store.open(report?.id ?? '');
    const [durations, onDisk] = [[] as number[], new Map<string, string>()];
    for (let turn = 0; turn < 2 * REPEATS; turn++) {
      // The turn is dated after its edit reaches the disk.
      appendFileSync(transcript.path, transcript.nextTurn(Date.now() + 1000));
      for (const [path, text] of transcript.files) {
        if (onDisk.get(path) !== text) writeFileSync(join(transcript.cwd, path), text);
        onDisk.set(path, text);
      }
      const start = performance.now();
      await takeInNew(store, session, transcript.path);
      await updateFiles(store, session, { ownFolder: transcript.cwd });
      durations.push(performance.now() - start);
    }
    const edits = [...historyOf(session.tree).steps.values()].flat().slice(-REPEATS);
    // The first ones warm the engine, as the larger file's import has already.
    return {
      ms: median(durations.slice(REPEATS)),
      missing: (report?.turns ?? 0) + 2 * REPEATS - session.tree.prompts,
      inexact: REPEATS - edits.filter(isExact).length,
    };
  },
};
