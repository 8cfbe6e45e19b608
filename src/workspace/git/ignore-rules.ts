// What git would ignore, read from its files. So it holds where git is missing, refuses the folder or may not be
// run in it, and for a file that no longer exists.
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { pathWithin } from '../paths';
import { smallText } from '../small-text';
import { commonFolderOf, isRepository, repositoryAround } from './layout';

/** Where git looks for the user's own rules, unless its settings name another file. */
export const usualIgnoreFile = (userHome = homedir()): string =>
  join(process.env.XDG_CONFIG_HOME || join(userHome, '.config'), 'git', 'ignore');

export class IgnoreRules {
  private readonly byFolder = new Map<string, Ignore>();

  private constructor(
    readonly top: string,
    private readonly usersFile: string,
  ) {}

  static of(folder: string, usersFile = usualIgnoreFile()): IgnoreRules {
    const rules = new IgnoreRules(repositoryAround(folder) ?? folder, usersFile);
    // A repository that ignores the whole project, as one of a home folder does, is not the project's.
    return rules.ignoredPart(folder, true) ? new IgnoreRules(folder, usersFile) : rules;
  }

  /** The path itself, or the outermost ignored folder that it lies in. */
  ignoredPart(path: string, isFolder = false): string | undefined {
    const names = this.namesIn(path);
    const parts = names.map((_, depth) => join(this.top, ...names.slice(0, depth + 1)));
    return parts.find((part, depth) => this.ignores(part, isFolder || depth < names.length - 1));
  }

  /** By a rule for the path itself. The nearest folder that speaks of it decides. */
  ignores(path: string, isFolder: boolean): boolean {
    const names = this.namesIn(path);
    for (let depth = 1, folder = dirname(path); depth <= names.length; depth++, folder = dirname(folder)) {
      const below = names.slice(-depth).join('/');
      const { ignored, unignored } = this.patternsOf(folder).test(isFolder ? `${below}/` : below);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private namesIn(path: string): string[] {
    return pathWithin(this.top, path)?.split('/').filter(Boolean) ?? [];
  }

  private patternsOf(folder: string): Ignore {
    let patterns = this.byFolder.get(folder);
    if (!patterns) {
      const files = [
        ...(folder === this.top ? [this.usersFile] : []),
        ...(isRepository(folder) ? [join(commonFolderOf(folder), 'info', 'exclude')] : []),
        join(folder, '.gitignore'),
      ];
      patterns = ignore({ allowRelativePaths: true }).add(files.map(smallText).join('\n'));
      this.byFolder.set(folder, patterns);
    }
    return patterns;
  }
}
