// A folder at one moment: its commits, and a copy of only what differs from them.
import { join, posix } from 'node:path';
import { pMapIterable } from 'p-map';
import type { Blobs } from '../../store/blobs';
import { CoppiceError } from '../../tree/errors';
import { asItStood, checkedOut, type CommittedFile } from './committed';
import { isRepository } from './git';
import { type Committed, Repository } from './repository';
import { checkCount, FILES_AT_ONCE, lookAt, OVER_LIMIT, type Sighting, type Sightings } from './sightings';
import { isWithin, Survey } from './survey';

export interface Snapshot {
  /** By folder, each repository's commit. The root is the empty path. */
  heads: Map<string, string | null>;
  files: Sightings;
  ignored: Set<string>;
}

export interface SeenChange {
  path: string;
  before: Sighting | null;
  after: Sighting | null;
}

export interface Subject {
  /** With every link followed. */
  root: string;
  blobs: Blobs;
  /** Folders in it that stay out, as ignored ones do. */
  leftOut: string[];
}

const OTHER_LINE_ENDS = 'git converts its line ends, so its bytes before the turn are not known';

/** `earlier` spares reading the files that have not changed since. */
export async function takeSnapshot(subject: Subject, earlier: Sightings = new Map()): Promise<Snapshot> {
  const survey = await Survey.of(subject.root, subject.leftOut);
  const heads = new Map([...survey.repositories].map(([folder, { head }]) => [folder, head]));
  const files = await lookAt(subject.root, survey.paths, subject.blobs, earlier);
  return { heads, files, ignored: survey.ignored };
}

/** Everything that differs now, however it came to. What was ignored then or is now stays out. */
export async function changesSince(subject: Subject, start: Snapshot): Promise<SeenChange[]> {
  const { root, blobs } = subject;
  const survey = await Survey.of(root, subject.leftOut);
  const { byRepository, lost } = await cleanAtStart(root, start, survey);
  const listed = new Set([...start.files.keys(), ...survey.paths]);
  const committed = [...byRepository.values()].flat().map(({ path }) => path);
  const ignored = new Set([...start.ignored, ...survey.ignored]);
  const paths = [...new Set([...listed, ...committed])].filter((path) => !isWithin(ignored, path)).sort();
  checkCount(paths.length);
  const looking = lookAt(root, paths, blobs, start.files);

  const recall = async (): Promise<Sightings> => {
    const then = new Map(start.files);
    for (const [folder, files] of byRepository) {
      const wanted: Clean[] = [];
      for (const file of files) {
        const { path, committed, isKept } = file;
        if (!committed || then.has(path) || isWithin(ignored, path)) continue;
        // A sparse checkout lacks committed files, and git does not miss them.
        if (listed.has(path) || !isKept || (await looking).get(path) !== null) wanted.push(file);
      }
      for await (const [path, seen] of fromCommit(subject, folder, wanted, looking)) then.set(path, seen);
    }
    return then;
  };
  const [now, then] = await Promise.all([looking, recall()]);

  const gone = { cause: 'the repository that held it is gone' };
  const changes = paths.map((path) => ({
    path,
    before: then.get(path) ?? (!then.has(path) && isWithin(lost, path) ? gone : null),
    after: now.get(path) ?? null,
  }));
  const emptied = [...lost].filter((folder) => !paths.some((path) => path.startsWith(`${folder}/`)));
  return [...changes.filter(differs), ...emptied.map((path) => ({ path, before: gone, after: gone }))];
}

/** A file that may have changed, with what the commit of the start holds. */
interface Clean {
  path: string;
  committed: Committed | null;
  /** The commit of now has it too. */
  isKept?: boolean;
  /** Git sees no change of mode. Where it ignores modes, the commit's says nothing of the disk's. */
  hasSameMode: boolean;
}

async function cleanAtStart(
  root: string,
  start: Snapshot,
  survey: Survey,
): Promise<{ byRepository: Map<string, Clean[]>; lost: Set<string> }> {
  if (start.heads.has('') && !survey.repositories.has(''))
    throw new CoppiceError('git can no longer read the repository');
  const heads = new Map(start.heads);
  const byRepository = new Map<string, Clean[]>();
  const lost = new Set<string>();
  // Submodules join this as they are found.
  const folders = new Set([...heads.keys(), ...survey.repositories.keys()].sort());
  for (const folder of folders) {
    if (!survey.repositories.has(folder) && isRepository(join(root, folder))) await survey.askGit(folder);
    const status = survey.repositories.get(folder);
    if (!status) {
      if (heads.get(folder)) lost.add(folder);
      continue;
    }
    const files = new Map<string, Omit<Clean, 'path'>>();
    for (const [path, { committed, mode }] of status.differing)
      files.set(path, { committed, hasSameMode: mode === committed?.mode });
    const moved = await new Repository(join(root, folder)).between(heads.get(folder) ?? null, status.head);
    for (const [path, [committed = null, next]] of moved) {
      const mode = status.differing.get(path)?.mode ?? next?.mode;
      files.set(path, { committed, isKept: !!next, hasSameMode: mode === committed?.mode });
      if (next?.mode === 'repository') folders.add(posix.join(folder, path));
    }

    const clean = [...files].map(([path, file]) => ({ ...file, path: posix.join(folder, path) }));
    for (const { path, committed } of clean) {
      if (committed?.mode !== 'repository') continue;
      if (!heads.has(path)) heads.set(path, committed.id);
      folders.add(path);
    }
    byRepository.set(
      folder,
      clean.filter(({ committed }) => committed?.mode !== 'repository'),
    );
  }
  return { byRepository, lost };
}

async function* fromCommit(
  { root, blobs }: Subject,
  folder: string,
  wanted: Clean[],
  now: Promise<Sightings>,
): AsyncGenerator<[string, Sighting]> {
  if (wanted.length === 0) return;
  const repository = new Repository(join(root, folder));
  const byPath = new Map(wanted.map((file) => [posix.relative(`/${folder}`, `/${file.path}`), file]));
  const files = [...byPath].flatMap(([path, { committed }]): CommittedFile[] =>
    committed ? [{ ...committed, path }] : [],
  );
  const sizes = repository.indexedSizes([...byPath.keys()]).catch(() => new Map<string, number>());

  const keep = async ([file, bytes]: [CommittedFile, Buffer | undefined]): Promise<[string, Sighting]> => {
    const path = posix.join(folder, file.path);
    const current = (await now).get(path);
    const committedMode = file.mode === 'repository' ? undefined : file.mode;
    const mode = current && byPath.get(file.path)?.hasSameMode ? current.mode : committedMode;
    const size = (await sizes).get(`${file.id} ${file.path}`);
    const currentBytes = !size && current?.blob ? await blobs.find(current.blob) : undefined;
    const stood = bytes && asItStood(bytes, size, currentBytes);
    const cause = bytes ? OTHER_LINE_ENDS : OVER_LIMIT;
    return [path, stood ? { blob: await blobs.put(stood), mode } : { cause, mode }];
  };
  yield* pMapIterable(checkedOut(repository, files), keep, { concurrency: FILES_AT_ONCE });
}

export function differs({ before, after }: SeenChange): boolean {
  if (!before || !after) return before !== after;
  if (before.blob && after.blob) return before.blob !== after.blob || before.mode !== after.mode;
  return before.stamp === undefined || before.stamp !== after.stamp;
}
