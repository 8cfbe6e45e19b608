// The turns behind each commit of a range, from every session of the project.
import { notedWork, type TurnWork } from '../../engine/authorship/work';
import type { Surroundings } from '../../formats/reader';
import { listCaughtUp, unreadable } from '../../ingest/found/catch-up';
import type { KnownSession } from '../../ingest/found/every-session';
import { factsOf, type SessionFacts } from '../../ingest/found/naming';
import type { ReadOptions } from '../../ingest/import/incoming';
import type { SessionStore } from '../../sessions/session-store';
import { paced } from '../../store/pace';
import { causeOf, CoppiceError } from '../../tree/errors';
import { repositoryAround } from '../../workspace/git/layout';
import { SafeGit } from '../../workspace/git/safe-git';
import { pathWithin, real } from '../../workspace/paths';
import { learnProject, twinFinder } from '../../workspace/projects';
import { Matcher, type Placed } from './matcher';
import { commitsIn, type Patch, renamesSince } from './patches';

export type ProjectTurn = Placed<TurnWork & SessionFacts>;

export interface LoggedCommit extends Omit<Patch, 'files'> {
  turns: ProjectTurn[];
}

/** A repository, with what turns have written in it. */
export interface ProjectWork {
  git: SafeGit;
  sessions: KnownSession[];
  turns: ProjectTurn[];
  matcher: Matcher<ProjectTurn>;
  problems: string[];
}

export async function projectAround(
  store: SessionStore,
  surroundings: Surroundings,
  { signal, onProgress }: ReadOptions = {},
): Promise<ProjectWork> {
  const top = repositoryAround(real(surroundings.workspace));
  if (!top) throw new CoppiceError(`${surroundings.workspace} is in no git repository.`);
  await learnProject(store.home, top);
  const problems: string[] = [];
  const all = await listCaughtUp(store, surroundings, (problem) => problems.push(problem));
  const twinOf = twinFinder(store.home, top);
  const sessions = all.filter((session) => twinOf(session) !== undefined);

  const byTurn = new Map<string, ProjectTurn>();
  for await (const [done, session] of paced([...sessions.entries()], signal)) {
    onProgress?.(done / sessions.length);
    const twin = twinOf(session) ?? top;
    const work = await notedWork(store, session, twin).catch((error: unknown) => {
      problems.push(unreadable(session.id, causeOf(error)));
      return [];
    });
    for (const turn of work) {
      // A fork has its source's turns too. One that either has kept is not discarded.
      const key = `${turn.turnId} ${turn.time}`;
      const [own, other] = [
        { ...factsOf(session), ...turn, folder: pathWithin(top, twin) ?? '' },
        byTurn.get(key),
      ];
      const first = other && (own.isInFork || !other.isInFork) ? other : own;
      byTurn.set(key, other ? { ...first, discarded: own.discarded && other.discarded } : own);
    }
  }
  const turns = [...byTurn.values()];
  const [git, matcher] = [await SafeGit.in(top), new Matcher(turns)];
  const earliest = turns.reduce((least, { time }) => Math.min(least, time), Date.now());
  matcher.follow(await renamesSince(git, earliest, matcher.paths));
  return { git, sessions, turns, matcher, problems };
}

/** Newest first, as git lists them. */
export async function logOf(
  { git, matcher }: ProjectWork,
  range: string,
  most?: number,
): Promise<LoggedCommit[]> {
  const revisions = [...(most ? [`--max-count=${most}`] : []), '--end-of-options', range, '--'];
  const commits: LoggedCommit[] = [];
  for await (const patch of commitsIn(git, revisions, matcher.knows)) {
    const { files, ...commit } = patch;
    commits.push({ ...commit, turns: matcher.turnsBehind(patch) });
  }
  return commits;
}
