import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import * as z from 'zod';
import { knownAgent } from '../../formats/agents';
import type { FoundSession } from '../../formats/finder';
import { type AgentFile, agentFiles, logsIn, sessionsIn } from '../../formats/finders';
import { originMark } from '../../formats/hand-back/origin';
import type { Surroundings } from '../../formats/reader';
import { writeWhole } from '../../store/durable';
import type { Home } from '../../store/home';
import { paced } from '../../store/pace';
import { groupBy } from '../../tree/collections';
import { causeOf } from '../../tree/errors';
import { SESSION_ID } from '../../tree/ids';
import { parseJson } from '../../tree/json';
import { READERS_EDITION } from '../import/edition';
import { importedSessionId } from '../import/ids';

const FILES_AT_ONCE = 4;
const ROWS_PER_WRITE = 500;
/** A working agent changes its file all the time, and describing one file again is quick. */
const SAVE_AFTER_CHANGES = 20;

const row = z.object({
  path: z.string(),
  stamp: z.string(),
  sessions: z.array(
    z.object({
      agent: z.string(),
      id: z.string(),
      /** Its id here. To derive it would load Node's `crypto`, which takes as long as a search does. */
      sessionId: z.string().regex(SESSION_ID),
      path: z.string(),
      title: z.string(),
      workspace: z.string().optional(),
      branch: z.string().optional(),
      isMidTurn: z.boolean().optional(),
      origin: originMark,
      stamp: z.string(),
      updatedAt: z.number(),
      bytes: z.number(),
    }),
  ),
});
type Row = z.infer<typeof row>;
type Surveyed = FoundSession & { sessionId: string };

/** What each of the other agents' files holds. A file is looked into again only when it has changed. */
export class TranscriptSurvey {
  private static readonly byHome = new WeakMap<Home, TranscriptSurvey>();
  /** By path: why a file could not be read the last time. */
  readonly failures = new Map<string, string>();
  private readonly rows = new Map<string, Row>();
  private readonly describing = new Map<string, Promise<Surveyed[]>>();
  private readonly limit = pLimit(FILES_AT_ONCE);
  private readonly loading: Promise<void>;
  private unsaved = 0;

  private constructor(private readonly home: Home) {
    // A garbled cache is as good as none.
    this.loading = this.load().catch(() => undefined);
  }

  static of(home: Home): TranscriptSurvey {
    const survey = this.byHome.get(home) ?? new TranscriptSurvey(home);
    this.byHome.set(home, survey);
    return survey;
  }

  /** How many files it has still to look into. */
  get unread(): number {
    return this.describing.size;
  }

  private get cache(): string {
    return join(this.home.sources, `found-${READERS_EDITION}.jsonl`);
  }

  /**
   * By the id that each has here: the sessions in the agents' folders, and those of which only the kept files are
   * left. After `waitMs` it answers with what it has, and goes on looking for the next time.
   */
  async sessions(
    surroundings: Surroundings | undefined,
    waitMs?: number,
  ): Promise<Map<string, FoundSession>> {
    await this.loading;
    const late = waitMs === undefined ? [] : [sleep(waitMs, undefined, { ref: false })];
    const [seen, newest] = [new Set<string>(), new Map<string, FoundSession>()];
    const sessionsOf = async (file: AgentFile): Promise<Surveyed[]> => {
      seen.add(file.path);
      const known = this.rows.get(file.path);
      if (known?.stamp === file.stamp) return known.sessions;
      return (await Promise.race([this.describe(file), ...late])) ?? known?.sessions ?? [];
    };

    const files = surroundings
      ? (await agentFiles(surroundings)).sort((a, b) => b.updatedAt - a.updatedAt)
      : [];
    for (const [agent, own] of groupBy(files, (file) => file.agent)) {
      const complete = surroundings && (await knownAgent(agent)?.complete?.(surroundings));
      for await (const file of paced(own)) {
        for (const { sessionId: id, ...session } of await sessionsOf(file)) {
          if ((newest.get(id)?.updatedAt ?? -1) < session.updatedAt)
            newest.set(id, complete?.(session) ?? session);
        }
      }
    }
    for (const { id, agent, path } of await this.home.keptFolders()) {
      for (const file of newest.has(id) ? [] : await logsIn(agent, path)) {
        for (const { sessionId, ...session } of await sessionsOf(file))
          if (sessionId === id) newest.set(id, session);
      }
    }

    for (const path of this.failures.keys()) if (!seen.has(path)) this.failures.delete(path);
    if (surroundings && this.describing.size === 0 && this.unsaved >= SAVE_AFTER_CHANGES)
      await this.save(seen);
    return newest;
  }

  /** So that no title of a session outlasts its deletion. */
  forget(): Promise<void> {
    this.unsaved = this.rows.size;
    return rm(this.cache, { force: true });
  }

  private describe(file: AgentFile): Promise<Surveyed[]> {
    const { path, stamp } = file;
    const describing =
      this.describing.get(path) ??
      this.limit(async () => {
        this.failures.delete(path);
        const sessions = await sessionsIn(file).then(
          (found) => found.map((it) => ({ ...it, sessionId: importedSessionId(it.agent, it.id) })),
          (error: unknown) => void this.failures.set(path, causeOf(error)),
        );
        const before = this.rows.get(path);
        // One that could be read before keeps its row, and is tried again: a database may only be busy.
        this.rows.set(path, sessions || !before ? { path, stamp, sessions: sessions ?? [] } : before);
        this.describing.delete(path);
        this.unsaved++;
        return sessions ?? before?.sessions ?? [];
      });
    this.describing.set(path, describing);
    return describing;
  }

  private async load(): Promise<void> {
    for await (const line of paced((await readFile(this.cache, 'utf8')).split('\n'))) {
      const saved = row.safeParse(parseJson(line)).data;
      if (saved) this.rows.set(saved.path, saved);
    }
  }

  /** A file with no sessions is left out, since another process may be able to read it. */
  private async save(paths: Set<string>): Promise<void> {
    this.unsaved = 0;
    const isDeleted = ({ sessionId }: Surveyed): boolean => existsSync(this.home.deletionMark(sessionId));
    const rows = [...this.rows.values()].filter(
      ({ path, sessions }) => paths.has(path) && sessions.length > 0 && !sessions.some(isDeleted),
    );
    function* chunks(): Generator<string> {
      while (rows.length > 0)
        yield rows
          .splice(0, ROWS_PER_WRITE)
          .map((row) => `${JSON.stringify(row)}\n`)
          .join('');
    }
    // The list is right without the cache, so failing to save it is no failure.
    await writeWhole(this.cache, chunks()).catch(() => undefined);
  }
}
