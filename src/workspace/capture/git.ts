// The user's own git. It runs programs that a repository's config names, so the folder must be trusted.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { CoppiceError } from '../../tree/errors';

/** Set when Coppice is started from one of git's own hooks, where they would name another repository. */
export const FOREIGN_VARIABLES = [
  ...['DIR', 'WORK_TREE', 'INDEX_FILE', 'PREFIX', 'COMMON_DIR', 'OBJECT_DIRECTORY'],
  ...['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((kind) => `${kind}_PATHSPECS`),
].map((name) => `GIT_${name}`);

/** What git prints, as it comes. Paths given to it are never patterns, and it leaves the index alone. */
export async function* gitOutput(folder: string, args: string[], input = ''): AsyncGenerator<Buffer> {
  const inherited = Object.entries(process.env).filter(([name]) => !FOREIGN_VARIABLES.includes(name));
  const child = spawn('git', ['--no-optional-locks', '--literal-pathspecs', ...args], {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0' },
    windowsHide: true,
  });
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
  const exited = new Promise<number | null>((resolve) => {
    child.on('close', resolve).on('error', () => {
      complaint = 'it cannot be started';
      resolve(null);
    });
  });
  // A git that stops reading says why as it exits.
  child.stdin.on('error', () => undefined).end(input);
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    if ((await exited) !== 0) throw new CoppiceError(`git failed: ${complaint.trim().split('\n').at(-1)}`);
  } finally {
    child.kill();
  }
}

export async function git(folder: string, args: string[], input?: string): Promise<string> {
  return (await buffer(gitOutput(folder, args, input))).toString();
}

export const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The top of the working tree that a folder lies in. */
export function repositoryAround(folder: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (isRepository(top)) return top;
    if (top === dirname(top)) return undefined;
  }
}
