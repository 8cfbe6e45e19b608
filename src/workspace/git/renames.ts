// Asking git which files were renamed.

/** For `git log` and the diff commands. */
export const RENAMES = ['-r', '-z', '--name-status', '--find-renames', '--diff-filter=R'];

export const renamesIn = (output: string): [from: string, to: string][] =>
  [...output.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => [from, to]);
