// The command line as a real process, for tests whose own process has to keep serving a model meanwhile.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { Home } from '../../../src/store/home';
import { SessionStore } from '../../../src/sessions/session-store';
import { scratchEnvironment } from '../../support/scratch-home';
import { scratchFolder } from '../../support/sessions';
import { bundle } from '../store/processes';

let bundled: Promise<string> | undefined;

export async function openShell(more = {}, folder = scratchFolder()) {
  const script = await (bundled ??= bundle(join(import.meta.dirname, '../../../src/cli/main.ts')));
  const home = scratchFolder();
  const env = { ...scratchEnvironment(home), ...more };
  const start = (args: string[], input?: string | Buffer) => {
    const child = spawn(process.execPath, [script, ...args], { cwd: folder, env });
    child.stdin.end(input);
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { child, ended: ended.then(([stdout, stderr]) => ({ status: child.exitCode, stdout, stderr })) };
  };
  const run = (...args: string[]) => start(args).ended;
  const json = async (...args: string[]) => {
    const { status, stdout, stderr } = await run(...args, '--json');
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  return {
    script,
    home,
    folder,
    env,
    store: new SessionStore(new Home(env.COPPICE_HOME), 'a test'),
    start,
    run,
    json,
  };
}
