// What has become of each turn's lines.
import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { linesOf } from '../../engine/authorship/lines';
import type { TurnWork } from '../../engine/authorship/work';
import { addedIn } from '../../engine/authorship/writing';
import { repositoryAround } from '../../workspace/git/layout';
import { limitedTo } from '../../workspace/git/run';
import { SafeGit } from '../../workspace/git/safe-git';
import { statusOf } from '../../workspace/git/status';
import { pathWithin, real } from '../../workspace/paths';
import { comparable, Matcher } from './matcher';
import {
  commitsIn,
  type FilePatch,
  type Patch,
  PATCH_OPTIONS,
  patchesIn,
  renamesSince,
  sinceOption,
  uncommitted,
} from './patches';

export interface Fate {
  /** Undefined where that cannot be told. A turn is `uncommitted` while any of it is. */
  state?: 'committed' | 'uncommitted' | 'gone';
  commits: { id: string; subject: string }[];
  /** Its lines are no longer on disk, whether or not they were committed. */
  isOffDisk?: boolean;
}

/** A turn of which less than this is left on disk counts as gone. */
const LEAST_LEFT = 0.2;

/** By turn id, for the turns of one session. Git compares its `folder`, so that has to be trusted. */
export async function fatesOf(folder: string, work: TurnWork[]): Promise<Map<string, Fate>> {
  const repository = repositoryAround(real(folder));
  const top = repository ?? real(folder);
  const turns = work
    .filter(({ files }) => files.length > 0)
    .map((it) => ({ ...it, folder: pathWithin(top, real(folder)) ?? '' }));
  const fates = new Map<string, Fate>(turns.map(({ turnId }) => [turnId, { commits: [] }]));
  const matcher = new Matcher(turns);
  const git = repository === undefined || turns.length === 0 ? undefined : await SafeGit.in(top);
  const earliest = Math.min(...turns.map(({ time }) => time));
  if (git) matcher.follow(await renamesSince(git, earliest, matcher.paths));
  const paths = matcher.paths.filter((path) => !path.startsWith('../'));
  if (paths.length === 0) return fates;
  const texts = new Map<string, string>();
  for (const path of paths) texts.set(path, await readFile(join(top, path), 'utf8').catch(() => ''));
  const whole = (path: string): FilePatch => ({
    paths: [path],
    hunks: [{ added: texts.get(path)?.split('\n') ?? [], removed: [] }],
  });
  const credit = (patch: Patch, isWanted: (fate: Fate) => boolean = () => true): void => {
    // Commits come first, so a turn that none of them holds is most likely still on disk.
    const isExpected = ({ turnId }: TurnWork): boolean => !patch.commit && !fates.get(turnId)?.state;
    for (const { turnId } of matcher.turnsBehind(patch, isExpected)) {
      const fate = fates.get(turnId);
      if (!fate || !isWanted(fate)) continue;
      if (patch.commit) fate.commits.unshift({ id: patch.commit, subject: patch.subject });
      fate.state = patch.commit ? (fate.state ?? 'committed') : 'uncommitted';
    }
  };

  const status = git && (await statusOf(top));
  if (git && status?.commit) {
    const since = sinceOption(earliest);
    for await (const patch of commitsIn(git, [since, 'HEAD', ...limitedTo(paths)], matcher.knows))
      credit(patch);
    const elsewhere = [since, '--branches', '--not', 'HEAD', ...limitedTo(paths)];
    for await (const patch of commitsIn(git, elsewhere, matcher.knows)) credit(patch, ({ state }) => !state);
    const diff = git.output([
      '-c',
      'core.quotePath=false',
      'diff-index',
      ...PATCH_OPTIONS,
      'HEAD',
      ...limitedTo(paths),
    ]);
    for await (const patch of patchesIn(diff, matcher.knows)) credit(patch);
    const tracked = new Set(await git.fieldsFor(['ls-files', '-z'], paths));
    credit(uncommitted(status.differing.filter((path) => texts.has(path) && !tracked.has(path)).map(whole)));
  } else credit(uncommitted(paths.map(whole)));

  const onDisk = new Map<string, Set<string>>();
  for (const [path, text] of texts)
    for (const name of text ? matcher.namesOf(path) : [])
      onDisk.set(name, new Set(linesOf(text).map(comparable)));
  for (const { turnId, files, folder } of turns) {
    const fate = fates.get(turnId);
    const areLeft = files.flatMap(({ path, writings }) =>
      writings.flatMap(addedIn).map((line) => onDisk.get(posix.join(folder, path))?.has(comparable(line))),
    );
    if (fate && areLeft.filter(Boolean).length < areLeft.length * LEAST_LEFT)
      Object.assign(fate, { state: fate.state ?? 'gone', isOffDisk: true });
  }
  return fates;
}
