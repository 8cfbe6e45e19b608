import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { errorCode } from '../../src/tree/errors';
import { type CodeServerProgram, ensureCodeServer } from './install-code-server';

export interface Profile {
  /** Settings, state and logs. */
  userData: string;
  extensions: string;
  env: NodeJS.ProcessEnv;
}

export interface CodeServer {
  /** `http://127.0.0.1:PORT/`, on a port that was free. */
  url: string;
  output(): string;
  stop(): Promise<void>;
}

function invocation(
  { node, entry }: CodeServerProgram,
  profile: Profile,
): { args: string[]; env: NodeJS.ProcessEnv } {
  return {
    args: [
      entry,
      ...['--config', join(profile.userData, 'config.yaml')],
      ...['--user-data-dir', profile.userData],
      ...['--extensions-dir', profile.extensions],
    ],
    env: {
      ...profile.env,
      PATH: [dirname(node), profile.env.PATH].join(delimiter),
      EXTENSIONS_GALLERY: '{}',
      // These would override the address, or hand the folder to the editor whose terminal this is.
      PORT: undefined,
      CODE_SERVER_HOST: undefined,
      VSCODE_IPC_HOOK_CLI: undefined,
    },
  };
}

export async function installExtension(vsix: string, profile: Profile): Promise<void> {
  const program = await ensureCodeServer();
  const { args, env } = invocation(program, profile);
  await promisify(execFile)(program.node, [...args, '--install-extension', vsix, '--force'], { env });
}

export async function startCodeServer(profile: Profile, extraArgs: string[], port = 0): Promise<CodeServer> {
  const program = await ensureCodeServer();
  const { args, env } = invocation(program, profile);
  args.push(
    '--bind-addr',
    `127.0.0.1:${port}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    ...extraArgs,
  );
  // Its children outlive it, with any lock they hold, so it gets a process group that can be ended whole.
  const child = spawn(program.node, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch (error) {
      if (errorCode(error) !== 'ESRCH') throw error;
    }
  };
  process.once('exit', endGroup);

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output += text;
        const address = /HTTP server listening on (\S+\/)/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });

  return {
    url,
    output: () => output,
    async stop() {
      process.off('exit', endGroup);
      endGroup();
      await exited;
    },
  };
}
