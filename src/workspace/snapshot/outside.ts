// A folder that is only part of a repository is all that is recorded, so what changes beside it is at least named.
import { posix } from 'node:path';
import { DiskReader } from '../disk-reader';
import { prefixOf, repositoryAround } from '../git/layout';
import { statusOf } from '../git/status';

const MOST_NAMED = 20;

/** Paths are from the folder. */
export async function changedOutside(folder: string, since: number): Promise<string[] | undefined> {
  const [top, prefix] = [repositoryAround(folder), prefixOf(folder)];
  const status = top && prefix ? await statusOf(top).catch(() => undefined) : undefined;
  if (!top || !status) return undefined;
  const disk = new DiskReader(top);
  const paths = status.differing.filter((path) => !path.startsWith(prefix) && disk.changedAt(path) >= since);
  const named = paths.slice(0, MOST_NAMED).map((path) => posix.relative(`/${prefix}`, `/${path}`));
  return named.length > 0 ? named : undefined;
}
