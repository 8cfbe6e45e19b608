// What git would ignore, read from its files. So it holds where git is missing, refuses the folder or may not be
// run in it, and for a file that no longer exists.
import { join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { repositoryAround } from '../../../workspace/git/layout';
import { git } from '../../../workspace/git/run';
import { pathWithin } from '../../../workspace/paths';
import { smallText } from './small-text';

export class IgnoreRules {
  private readonly byFolder = new Map<string, Ignore>();

  private constructor(
    readonly top: string,
    /** The user's own, for every repository. */
    private readonly general: string,
  ) {}

  static async of(folder: string, userHome: string): Promise<IgnoreRules> {
    const named = await git(userHome, ['config', '--path', 'core.excludesFile']).catch(() => '');
    const usual = join(process.env.XDG_CONFIG_HOME || join(userHome, '.config'), 'git', 'ignore');
    const general = smallText(resolve(userHome, named.trim() || usual)) ?? '';
    const rules = new IgnoreRules(repositoryAround(folder) ?? folder, general);
    // A repository that ignores the whole project, as one of a home folder does, is not the project's.
    return rules.ignoredPart(folder, true) ? new IgnoreRules(folder, general) : rules;
  }

  /** The path itself, or the outermost ignored folder that it lies in. */
  ignoredPart(path: string, isFolder = false): string | undefined {
    const names = pathWithin(this.top, path)?.split('/').filter(Boolean) ?? [];
    for (let depth = 1; depth <= names.length; depth++) {
      const ending = depth < names.length || isFolder ? '/' : '';
      if (this.ignores(names.slice(0, depth), ending)) return join(this.top, ...names.slice(0, depth));
    }
    return undefined;
  }

  /** The nearest folder that speaks of a path decides. */
  private ignores(names: string[], ending: string): boolean {
    for (let depth = names.length - 1; depth >= 0; depth--) {
      const patterns = this.patternsOf(join(this.top, ...names.slice(0, depth)));
      const { ignored, unignored } = patterns.test(names.slice(depth).join('/') + ending);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private patternsOf(folder: string): Ignore {
    let patterns = this.byFolder.get(folder);
    if (!patterns) {
      const general = folder === this.top ? this.general : '';
      const texts = [general, smallText(excludeFileOf(folder)), smallText(join(folder, '.gitignore'))];
      patterns = ignore({ allowRelativePaths: true }).add(texts.join('\n'));
      this.byFolder.set(folder, patterns);
    }
    return patterns;
  }
}

/** The `.git` of a worktree or a submodule is a file that points to the folder. */
function excludeFileOf(folder: string): string {
  const pointer = smallText(join(folder, '.git'))?.replace(/^gitdir:/, '');
  const own = resolve(folder, pointer?.trim() ?? '.git');
  return resolve(own, smallText(join(own, 'commondir'))?.trim() ?? '', 'info', 'exclude');
}
