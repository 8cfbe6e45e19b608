// The part of a repository's config that decides whether a commit gives a file as it was on disk.
import { gitList } from './run';

export interface GitSettings {
  seesExecutableBit: boolean;
  filters: string[];
  /** Those that strip something and never put it back, such as a notebook's outputs. */
  lossyFilters: string[];
}

export async function settingsOf(folder: string): Promise<GitSettings> {
  const asked = ['config', '-z', '--get-regexp', '^(filter\\.|core\\.filemode$)'];
  const lines = await gitList(folder, asked).catch(() => []);
  const values = new Map(lines.map((line) => [line.replace(/\n[^]*/, ''), line.replace(/^.*\n?/, '')]));
  const filters = new Set([...values.keys()].flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []));
  const isLossy = (name: string): boolean =>
    !values.get(`filter.${name}.process`) && ['', 'cat'].includes(values.get(`filter.${name}.smudge`) ?? '');
  return {
    seesExecutableBit: values.get('core.filemode') !== 'false',
    filters: [...filters],
    lossyFilters: [...filters].filter(isLossy),
  };
}

/** Arguments that make git take files as they are. */
export const withoutFilters = ({ filters }: GitSettings): string[] =>
  filters.flatMap((name) =>
    ['clean=', 'smudge=', 'process=', 'required=false'].flatMap((set) => ['-c', `filter.${name}.${set}`]),
  );

export async function pathsFilteredBy(folder: string, filters: string[]): Promise<string[]> {
  const patterns = filters.map((name) => `:(attr:filter=${name})`);
  if (patterns.length === 0) return [];
  return gitList(folder, ['--no-literal-pathspecs', 'ls-files', '-z', '--', ...patterns]);
}
