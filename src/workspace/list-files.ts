import { globby } from 'globby';
import { NEVER_LISTED, requireInside } from './globs';

/** The folder's files that git would not ignore, sorted, with forward slashes. It needs no git, and follows no link. */
export async function listFiles(root: string, glob = '**'): Promise<string[]> {
  requireInside(glob);
  const paths = await globby(glob, {
    cwd: root,
    dot: true,
    gitignore: true,
    ignore: NEVER_LISTED,
    baseNameMatch: !glob.includes('/'),
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  return paths.sort();
}
