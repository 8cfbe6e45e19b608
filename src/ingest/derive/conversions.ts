// How git sees a folder's files: whether at all, and whether byte for byte.
import type { SafeGit } from '../../workspace/git/safe-git';

/** What git changes in a file as it stores it. */
export type Conversion = 'none' | 'line ends' | 'content';

const FILTERS = ['filter', 'ident', 'working-tree-encoding'];
const LINE_ENDS = ['text', 'eol', 'crlf'];

export async function conversionsOf(git: SafeGit, paths: string[]): Promise<Map<string, Conversion>> {
  const asked = paths.map((path) => `${path}\0`).join('');
  const fields = await git.fields(['check-attr', '-z', '--stdin', ...FILTERS, ...LINE_ENDS], asked);
  const values = new Map<string, string | undefined>();
  for (let at = 0; at < fields.length; at += 3) values.set(`${fields[at + 1]} ${fields[at]}`, fields[at + 2]);
  const convertsAll = !/^(false|no|off|0|)$/i.test(git.settings.get('core.autocrlf') ?? '');

  const conversionOf = (path: string): Conversion => {
    const isSet = (name: string): boolean =>
      !['unspecified', 'unset'].includes(values.get(`${name} ${path}`) ?? '');
    if (FILTERS.some(isSet)) return 'content';
    if (values.get(`text ${path}`) === 'unset') return 'none';
    return convertsAll || LINE_ENDS.some(isSet) ? 'line ends' : 'none';
  };
  return new Map(paths.map((path) => [path, conversionOf(path)]));
}

/** Those that are neither ignored nor hidden, as with `--assume-unchanged`. */
export async function seenAmong(git: SafeGit, paths: string[]): Promise<Set<string>> {
  const tagged = await git.fieldsFor(
    ['ls-files', '-z', '-v', '--cached', '--others', '--exclude-standard'],
    paths,
  );
  return new Set(tagged.filter((line) => /^[H?] /.test(line)).map((line) => line.slice(2)));
}
