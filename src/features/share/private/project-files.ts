// The files of a project's folder, with those that git ignores. Installed packages and caches are not among them.
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { count } from '../../../tree/text';
import type { PrivateFiles } from './private-files';

const MOST_FOLDERS = 5000;
/** Other ignored folders often hold what is built. */
const SECRET_FOLDER =
  /^\.?(?:secrets?|credentials?|keys?|certs?|private|config|local|envs?|aws|kube|ssh|docker|streamlit)$/i;
/** A Python environment may have any name, and so may a cache. */
const NOT_THE_PROJECTS = /^(?:pyvenv\.cfg|CACHEDIR\.TAG)$/;

export const isInstalled = (path: string): boolean =>
  /(?:^|[\\/])(?:node_modules|site-packages)(?:[\\/]|$)/.test(path);

export interface ProjectFile {
  path: string;
  isIgnored: boolean;
  /** It lies in an ignored folder that is not named for secrets. */
  mayBeBuilt: boolean;
}

export interface ProjectFiles {
  all: ProjectFile[];
  /** What could not be looked at. */
  notes: string[];
}

/** The nearest first. The folders above the session's, up to the repository's top, count without those in them. */
export async function projectFilesOf({ rules, folder: root }: PrivateFiles): Promise<ProjectFiles> {
  const all: ProjectFile[] = [];
  if (!rules) return { all, notes: [] };
  const above: string[] = [];
  for (let folder = root; folder !== rules.top;) above.push((folder = dirname(folder)));
  const first = [root, ...above].map((path) => ({ path, isIgnored: false, mayBeBuilt: false }));
  const last: ProjectFile[] = [];
  let visited = 0;
  for (const folders of [first, last]) {
    for (const folder of folders) {
      if (visited++ === MOST_FOLDERS)
        return {
          all,
          notes: [`Private files were looked for only in the nearest ${count(MOST_FOLDERS, 'folder')}.`],
        };
      const items = await readdir(folder.path, { withFileTypes: true }).catch(() => []);
      if (items.some(({ name }) => NOT_THE_PROJECTS.test(name))) continue;
      for (const item of items) {
        const [path, isFolder] = [join(folder.path, item.name), item.isDirectory()];
        if (item.name === '.git' || isInstalled(item.name)) continue;
        const isIgnored = folder.isIgnored || rules.ignores(path, isFolder);
        const mayBeBuilt = folder.mayBeBuilt || (isFolder && isIgnored && !SECRET_FOLDER.test(item.name));
        if (!isFolder) all.push({ path, isIgnored, mayBeBuilt });
        else if (!above.includes(folder.path))
          (mayBeBuilt ? last : first).push({ path, isIgnored, mayBeBuilt });
      }
    }
  }
  return { all, notes: [] };
}
