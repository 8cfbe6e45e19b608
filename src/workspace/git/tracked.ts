// What git's index knows and `git status` does not say.
import * as z from 'zod/mini';
import { git, limitedTo } from './run';
import { pathsFilteredBy, settingsOf } from './settings';

/** To look at each of more files than this would take longer than `git status`. docs/recording.md has it for users. */
const MOST_SCANNED = 5000;
/** More are a sparse checkout's, which are not on disk. */
const MOST_HIDDEN = 1000;

const paths = z.array(z.string());
export const tracked = z.object({
  /** Left out where they are too many. */
  all: z.optional(paths),
  /** By `--skip-worktree` or `--assume-unchanged`. */
  hidden: paths,
  submodules: paths,
  /** A filter keeps part of each out of its commits. */
  stripped: paths,
  seesExecutableBit: z.boolean(),
});
export type Tracked = z.infer<typeof tracked>;

export async function trackedIn(folder: string): Promise<Tracked> {
  const [output, { lossyFilters, seesExecutableBit }] = await Promise.all([
    git(folder, ['ls-files', '-z', '-v', '--stage']),
    settingsOf(folder),
  ]);
  const lines = output.split('\0', MOST_SCANNED + 2);
  const matching = (start: string): string[] =>
    [...`\0${output}`.matchAll(new RegExp(`\0${start}[^\t]*\t([^\0]+)`, 'g'))].map(([, path = '']) => path);
  const hidden = matching('[Sa-z] ');
  return {
    all: lines.length > MOST_SCANNED + 1 ? undefined : matching('H 1'),
    hidden: hidden.length > MOST_HIDDEN ? [] : hidden,
    submodules: [...new Set(matching('. 160000'))],
    stripped: await pathsFilteredBy(folder, lossyFilters),
    seesExecutableBit,
  };
}

/** By `ID PATH`, the size that each file had on disk when git took it into an index: its own, or a copy. */
export async function indexedSizes(
  folder: string,
  paths: string[],
  index?: string,
): Promise<Map<string, number>> {
  const env = index ? { GIT_INDEX_FILE: index } : {};
  const output = await git(folder, ['ls-files', '-z', '--stage', '--debug', ...limitedTo(paths)], { env });
  const entries = output.matchAll(/^\d+ (\w+) \d\t([^\0]+)\0[^\0]*?size: (\d+)/gm);
  return new Map([...entries].map(([, id, path, size]) => [`${id} ${path}`, Number(size)]));
}
