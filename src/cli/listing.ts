// The commands that list sessions.
import type { Command } from 'commander';
import pMap from 'p-map';
import { describeUsage, nameOfAgent } from '../api/wording/status';
import { latestFactsOf, statesOf, urgencyOf } from '../features/status/status';
import { listCaughtUp, unreadable } from '../ingest/found/catch-up';
import { type KnownSession, listEverySession } from '../ingest/found/every-session';
import { ownUsage, type SessionSummary, startOfToday, summaryOf, usageSince } from '../ingest/found/usage';
import { DEFAULT_MAX_SESSIONS } from '../sessions/listing';
import { causeOf } from '../tree/errors';
import { count, minuteOf, previewOf } from '../tree/text';
import { taskFolderOf } from '../workspace/copies/task-folder';
import { inProjectAround } from '../workspace/projects';
import { fromOneUp, type Options, store, subcommand, surroundings } from './command';
import { print, say } from './output';
import { withProgress } from './progress';

export function addListing(program: Command): void {
  subcommand(program, 'list', 'list the stored and kept sessions of every workspace')
    .option('--all', 'include archived sessions')
    .option('--max-sessions <n>', 'sessions per workspace before older ones count as archived', fromOneUp)
    .action(list);
  subcommand(program, 'status', "list this project's sessions, those that need you first").action(status);
}

/** Columns as wide as their widest cell. The last is left as it is. */
function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

async function list(options: Options & { all?: boolean; maxSessions?: string }): Promise<void> {
  const maxSessions = Number(options.maxSessions ?? DEFAULT_MAX_SESSIONS);
  const all = (await listEverySession(store, surroundings(), { maxSessions })).filter(
    (it) => it.stored ?? it.isKept,
  );
  const states = await statesOf(store.home, all);
  const newer = new Map<string | null, number>();
  const listed: { session: KnownSession; archived: boolean }[] = [];
  for (const session of all) {
    const { workspace, stored } = session;
    const rank = newer.get(workspace) ?? 0;
    newer.set(workspace, rank + 1);
    const archived = stored?.archived ?? rank >= maxSessions;
    if (!archived || options.all) listed.push({ session, archived });
  }
  const rows = await pMap(
    listed,
    async ({ session, archived }) => {
      const { id, title, workspace, updatedAt, stored } = session;
      const { turns, forkedFrom } = stored ?? (await summaryOf(store, session));
      const {
        pinned = false,
        spawnDepth = forkedFrom ? 1 : 0,
        damaged = false,
        error,
        holder,
      } = stored ?? {};
      const state = states.get(id)?.state ?? 'idle';
      return {
        id,
        title,
        turns,
        workspace,
        spawnDepth,
        forkedFrom,
        pinned,
        archived,
        updatedAt,
        damaged,
        error,
        holder,
        state,
        ...latestFactsOf(session),
      };
    },
    { concurrency: 1 },
  );
  print(options, rows, () =>
    table(
      rows.map(({ id, updatedAt, agent = '', state, turns, title, archived, damaged, error }) => [
        ...[id, minuteOf(updatedAt), previewOf(nameOfAgent(agent), 24), state, count(turns, 'turn')],
        [previewOf(title)]
          .concat(archived ? '(archived)' : [], error ?? (damaged ? '(damaged)' : []))
          .join('  '),
      ]),
    ),
  );
  const readable = new Set(all.map(({ id }) => id));
  for (const { id } of await store.home.keptFolders())
    if (!readable.has(id)) say(`The kept files of ${id} cannot be read. \`coppice doctor\` says why.`);
  const hidden = all.length - rows.length;
  if (hidden > 0)
    say(
      `${count(hidden, 'archived session is', 'archived sessions are')} left out. \`--all\` lists every one.`,
    );
  else if (all.length === 0 && !options.json)
    say(
      "No sessions yet. `coppice sync` keeps your agents' sessions, and `coppice import FILE` brings one in.",
    );
}

async function status(options: Options): Promise<void> {
  const all = (await listCaughtUp(store, surroundings(), say)).filter(
    await inProjectAround(store.home, process.cwd()),
  );
  const states = await statesOf(store.home, all);
  const sessions = all
    .filter(({ id, stored }, rank) => states.has(id) || !(stored?.archived ?? rank >= DEFAULT_MAX_SESSIONS))
    .sort((a, b) => urgencyOf(states.get(a.id)) - urgencyOf(states.get(b.id)));
  const summaries = new Map<string, SessionSummary>();
  await withProgress('Reading sessions', async (onProgress) => {
    for (const [done, session] of sessions.entries()) {
      onProgress(done / sessions.length);
      await summaryOf(store, session).then(
        (summary) => summaries.set(session.id, summary),
        (error: unknown) => say(unreadable(session.id, causeOf(error))),
      );
    }
  });
  const rows = sessions.map((session) => {
    const { id, title, updatedAt } = session;
    const [{ state = 'idle', detail } = {}, { agent = null, branch = null }, summary] = [
      states.get(id),
      latestFactsOf(session),
      summaries.get(id),
    ];
    return {
      id,
      title,
      state,
      detail,
      agent,
      branch,
      updatedAt,
      usage: (summary && ownUsage(summary)) ?? null,
      worktree: taskFolderOf(store.home, id)?.root,
    };
  });
  print(options, rows, () =>
    table(
      rows.map(({ id, state, updatedAt, agent, branch, worktree, title, detail }) => [
        ...[
          id,
          state,
          minuteOf(updatedAt),
          previewOf(nameOfAgent(agent ?? ''), 24),
          worktree ? 'worktree' : (branch ?? ''),
        ],
        previewOf(title, 60) + (detail ? `: ${previewOf(detail, 80)}` : ''),
      ]),
    ),
  );
  const today = usageSince([...summaries.values()], startOfToday());
  if (!options.json)
    say(
      ...(rows.length === 0
        ? ['This project has no session yet.']
        : today
          ? [`Today: ${describeUsage(today)}.`]
          : []),
    );
}
