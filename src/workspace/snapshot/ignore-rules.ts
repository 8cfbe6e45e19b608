// Git's ignore rules, for a folder where git cannot be asked.
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Ignore } from 'ignore';
import { commonFolderOf, readGitFile, repositoryAround } from '../git/layout';
import { pathWithin } from '../paths';

/** The nearest first. Each speaks of the paths below its folder. */
export type IgnoreRules = { folder: string; patterns: Ignore }[];

export async function rulesIn(folder: string, file = join(folder, '.gitignore')): Promise<IgnoreRules> {
  const text = readGitFile(file);
  if (!text) return [];
  const { default: ignore } = await import('ignore');
  return [{ folder, patterns: ignore({ allowRelativePaths: true }).add(text) }];
}

/** Those that the repository around a folder has for it, less the folder's own. */
export async function rulesAbove(folder: string): Promise<IgnoreRules> {
  const top = repositoryAround(folder);
  if (!top) return [];
  const rules: IgnoreRules = [];
  for (let above = folder; above !== top;) rules.push(...(await rulesIn((above = dirname(above)))));
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  for (const file of [join(commonFolderOf(top), 'info', 'exclude'), usual])
    rules.push(...(await rulesIn(top, file)));
  return rules;
}

export function isIgnored(rules: IgnoreRules, absolute: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(`${pathWithin(folder, absolute)}${isFolder ? '/' : ''}`);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Whether a file of a folder is ignored, or lies in a folder that is. No program is started to tell. */
export async function isIgnoredAnywhere(root: string, file: string): Promise<boolean> {
  const names = pathWithin(root, file)?.split('/') ?? [];
  let [rules, path] = [await rulesAbove(root), root];
  for (const [depth, name] of names.entries()) {
    rules = [...(await rulesIn(path)), ...rules];
    path = join(path, name);
    if (['.git', 'node_modules'].includes(name) || isIgnored(rules, path, depth < names.length - 1))
      return true;
  }
  return false;
}
