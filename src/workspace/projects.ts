// A project is its repository, not its path. The store remembers which repository each folder was a clone of, so
// that a session is still found once its folder has been moved, removed or cloned again.
import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../store/durable';
import type { Home } from '../store/home';
import { keyFor } from '../store/json-folder';
import { CoppiceError } from '../tree/errors';
import type { Project } from '../tree/header';
import { parseJson } from '../tree/json';
import { commonFolderOf, isRepository, readGitFile, repositoryAround, worktreesOf } from './git/layout';
import { SafeGit } from './git/safe-git';
import { pathWithin, real } from './paths';

/** Oldest first: a path may be given to another repository. `stamp` tells one git folder from another. */
const clones = z.array(z.object({ marks: z.array(z.string()), since: z.number(), stamp: z.string() }));
type Clone = z.infer<typeof clones>[number];

/** As much of a session as says where it belongs. */
export interface SessionFolder {
  workspace: string | null;
  project?: Project;
  updatedAt?: number;
}

const notePath = (home: Home, top: string): string => join(home.projects, `${keyFor(comparable(top))}.json`);

const clonesAt = (home: Home, top: string): Clone[] =>
  clones.safeParse(parseJson(readGitFile(notePath(home, top)))).data ?? [];

/** Call it for a folder in which sessions run. Never rejects: without the note, a project is only its path. */
export async function learnProject(home: Home, folder: string | null): Promise<void> {
  try {
    const top = folder !== null && isAbsolute(folder) && existsSync(folder) && repositoryAround(real(folder));
    if (!top) return;
    const { ino, birthtimeMs } = statSync(commonFolderOf(top));
    const [stamp, known] = [`${ino} ${birthtimeMs}`, clonesAt(home, top)];
    if (known.at(-1)?.stamp === stamp) return;
    const marks = await marksOf(top);
    if (marks.length === 0) return;
    const same = known.at(-1)?.marks.some((it) => marks.includes(it)) ? known.pop() : undefined;
    const since = same?.since ?? (birthtimeMs || Date.now());
    const clone = { marks: [...new Set([...(same?.marks ?? []), ...marks])], since, stamp };
    await writeWhole(notePath(home, top), [JSON.stringify([...known, clone])]);
  } catch {
    // The next command tries again.
  }
}

/** Its first commits, and for a shallow clone's sake its origin. That is hashed, since it may hold a password. */
async function marksOf(top: string): Promise<string[]> {
  const git = await SafeGit.in(top);
  const roots = await git.bytes(['rev-list', '--max-parents=0', '--ignore-missing', 'HEAD', '--']);
  const origin = git.settings
    .get('remote.origin.url')
    ?.replace(/^\w+:\/\/|[^/@]*@|\.git\/?$|\/$/g, '')
    .replace(':', '/');
  const commits = roots.toString().match(/\w+/g) ?? [];
  return [...commits, ...(origin && commits.length > 0 ? [keyFor(origin.toLowerCase())] : [])];
}

/** A session's, or that of a folder as it is now. */
export function projectOf(
  home: Home,
  { workspace, project, updatedAt = Infinity }: SessionFolder,
): (Project & { top?: string }) | undefined {
  if (project || workspace === null || !isAbsolute(workspace)) return project;
  const folder = real(workspace);
  for (let top = folder; ; top = dirname(top)) {
    const known = clonesAt(home, top);
    const clone = known.findLast(({ since }) => since <= updatedAt) ?? known[0];
    if (clone) return { marks: clone.marks, below: pathWithin(top, folder) ?? '', top };
    if (top === dirname(top) || isRepository(top)) return undefined;
  }
}

/** Gives the place in the repository around `folder` that answers to a session's folder, if it is of that project. */
export function twinFinder(home: Home, folder: string): (session: SessionFolder) => string | undefined {
  const top = repositoryAround(real(folder));
  const [marks, worktrees] = [
    projectOf(home, { workspace: folder })?.marks ?? [],
    top ? worktreesOf(top) : [],
  ];
  const twinOf = (session: SessionFolder): string | undefined => {
    const { workspace } = session;
    const ownTop = workspace && isAbsolute(workspace) && repositoryAround(real(workspace));
    if (!top) return undefined;
    if (!session.project && ownTop && worktrees.includes(ownTop))
      return join(top, relative(ownTop, real(workspace)));
    const own = projectOf(home, session);
    // A journal may name any path.
    const twin = own?.marks.some((it) => marks.includes(it)) ? join(top, own.below) : undefined;
    return twin && pathWithin(top, twin) !== undefined && !/(^|[\\/])\.git\b/i.test(own?.below ?? '')
      ? twin
      : undefined;
  };
  // Thousands of sessions share a few folders, and a folder seldom had two repositories.
  const known = new Map<string | null, { twin: string | undefined; isForAll: boolean }>();
  return (session) => {
    const { workspace, project } = session;
    const earlier = project ? undefined : known.get(workspace);
    if (earlier?.isForAll) return earlier.twin;
    const twin = twinOf(session);
    const isForAll = clonesAt(home, projectOf(home, session)?.top ?? '').length < 2;
    if (!project) known.set(workspace, { twin, isForAll });
    return twin;
  };
}

/** Tells whether a session began in or below one of these folders, in this clone or any other. */
export function inProjectOf(home: Home, folders: string[]): (session: SessionFolder) => boolean {
  const places = folders.map((folder) => ({
    names: [folder, real(folder)],
    twinOf: twinFinder(home, folder),
  }));
  return (session) =>
    places.some(({ names, twinOf }) => {
      const isBelow = (path: string | null | undefined): boolean =>
        !!path && isAbsolute(path) && names.some((name) => pathWithin(name, path) !== undefined);
      return isBelow(session.workspace) || isBelow(twinOf(session));
    });
}

function comparable(folder: string): string {
  return process.platform === 'win32' ? folder.toLowerCase() : folder;
}

/** The same for all of the repository that a folder lies in. */
export async function inProjectAround(
  home: Home,
  folder: string,
): Promise<(session: SessionFolder) => boolean> {
  await learnProject(home, folder);
  return inProjectOf(home, [repositoryAround(real(folder)) ?? folder, folder]);
}

export async function requireProject(home: Home, folder: string | null): Promise<Project> {
  await learnProject(home, folder);
  const { marks, below = '' } =
    (folder !== null && repositoryAround(real(folder)) && projectOf(home, { workspace: folder })) || {};
  if (marks) return { marks, below };
  throw new CoppiceError(
    'A project is known by its git repository, and this folder is in none that has a commit.',
  );
}
