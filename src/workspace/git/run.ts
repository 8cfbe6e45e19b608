// The user's own git. It runs programs that a repository's config names, so the folder must be trusted.
import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { CoppiceError } from '../../tree/errors';
import { decodePaths, encodePaths } from '../byte-paths';

/** Set when Coppice is started from one of git's own hooks, where they would name another repository. */
export const FOREIGN_VARIABLES = [
  ...['DIR', 'WORK_TREE', 'INDEX_FILE', 'PREFIX', 'COMMON_DIR', 'OBJECT_DIRECTORY'],
  ...['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((kind) => `${kind}_PATHSPECS`),
].map((name) => `GIT_${name}`);

const MOST_LINES_SAID = 20;

interface GitOptions {
  input?: string | Buffer;
  /** It runs the user's hooks, which must get git as it is in their terminal, and may have much to say. */
  runsHooks?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** What git prints, as it comes. Paths given to it are never patterns, and it leaves the index alone. */
export async function* gitOutput(
  folder: string,
  args: string[],
  options: GitOptions = {},
): AsyncGenerator<Buffer> {
  const { input = '', env, runsHooks } = options;
  const inherited = Object.entries(process.env).filter(([name]) => !FOREIGN_VARIABLES.includes(name));
  const child = spawn(
    'git',
    ['-C', folder, ...(runsHooks ? [] : ['--no-optional-locks', '--literal-pathspecs']), ...args],
    {
      // Windows looks for a program in the current folder first, and the user's may hold a `git.exe`.
      cwd: dirname(process.execPath),
      env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', ...env },
      windowsHide: true,
    },
  );
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
  const exited = new Promise<number | null>((resolve) => {
    child.on('close', resolve).on('error', () => {
      complaint = 'it cannot be started';
      resolve(null);
    });
  });
  // A git that stops reading says why as it exits.
  child.stdin.on('error', () => undefined).end(typeof input === 'string' ? encodePaths(input) : input);
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    if ((await exited) === 0) return;
    const said = complaint
      .trim()
      .split('\n')
      .slice(runsHooks ? -MOST_LINES_SAID : -1)
      .join('\n');
    const fatal = /^fatal: (.*)/m.exec(complaint)?.[1];
    throw new CoppiceError(
      runsHooks && !fatal ? `Git or one of its hooks refused:\n${said}` : `git failed: ${fatal ?? said}`,
    );
  } finally {
    child.kill();
  }
}

export async function gitBytes(folder: string, args: string[], options?: GitOptions): Promise<Buffer> {
  // `buffer` of `stream/consumers` goes by way of a Blob, which takes milliseconds.
  const chunks: Buffer[] = [];
  for await (const chunk of gitOutput(folder, args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  return decodePaths(await gitBytes(folder, args, options));
}

/** Asked of git with `-z`. */
export const gitList = async (folder: string, args: string[]): Promise<string[]> =>
  (await git(folder, args)).split('\0').filter(Boolean);

/** More paths than this may not fit on a command line. */
const MOST_PATHS_NAMED = 50;

/** Arguments that limit a command to these paths where they can be named, and otherwise do not limit it. */
export const limitedTo = (paths: string[]): string[] =>
  paths.length <= MOST_PATHS_NAMED && paths.every((path) => path.isWellFormed()) ? ['--', ...paths] : [];
