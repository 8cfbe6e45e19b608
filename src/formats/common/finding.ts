import { join } from 'node:path';
import type { Surroundings } from '../reader';
import { itemsIn } from '../source/listing';

/** The full paths of a folder's items whose names match. */
export async function pathsIn(folder: string, pattern = /^/): Promise<string[]> {
  return (await itemsIn(folder)).filter(({ name }) => pattern.test(name)).map(({ path }) => path);
}

export async function pathsInEach(folders: string[], name?: RegExp): Promise<string[]> {
  return (await Promise.all(folders.map((folder) => pathsIn(folder, name)))).flat();
}

/** Resuming a `.json` writes a `.jsonl` beside it, which takes its place. */
export function withoutSuperseded(paths: string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !all.has(`${path}l`));
}

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium'];

/** The folders that hold `globalStorage` and `workspaceStorage`: this editor's, and those of the usual ones. */
export function editorFolders({ home, env, editorGlobalStorage }: Surroundings): string[] {
  const settings =
    process.platform === 'win32'
      ? env.APPDATA || join(home, 'AppData', 'Roaming')
      : process.platform === 'darwin'
        ? join(home, 'Library', 'Application Support')
        : env.XDG_CONFIG_HOME || join(home, '.config');
  return [
    ...new Set([
      ...(editorGlobalStorage ? [join(editorGlobalStorage, '..')] : []),
      ...EDITORS.map((name) => join(settings, name, 'User')),
      join(home, '.vscode-server', 'data', 'User'),
    ]),
  ];
}
