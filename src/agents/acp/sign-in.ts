// Starts an agent's own sign-in. Coppice sees none of what passes in it.
import * as z from 'zod';
import { CoppiceError } from '../../tree/errors';
import { Connection, type Greeting } from './connection';
import type { Launch } from './launch';
import type { AgentProcesses } from './processes';

export type SignInMethod = Greeting['authMethods'][number];

export interface SignInSurface {
  choose(methods: SignInMethod[]): Promise<SignInMethod | undefined>;
  /** Resolves when the program has ended, with whether it went well. */
  runInTerminal(launch: Launch): Promise<boolean>;
  /** While the agent signs in by itself, mostly through a browser. */
  wait(method: SignInMethod, work: (signal: AbortSignal) => Promise<unknown>): Promise<unknown>;
}

/** Returns whether the sign-in was gone through. */
export async function signIn(
  { program, machine, timeouts }: AgentProcesses,
  surface: SignInSurface,
): Promise<boolean> {
  const connection = new Connection(program, machine, machine.home);
  try {
    const { authMethods } = await connection.greet(timeouts.requestMs);
    if (authMethods.length === 0)
      throw new CoppiceError(
        `${program.name} offers no sign-in here. Start it in a terminal, and sign in there.`,
      );
    const method = authMethods.length === 1 ? authMethods[0] : await surface.choose(authMethods);
    if (!method) return false;
    if (method.type === 'terminal') {
      const { command, args, env } = connection.launch;
      await connection.end();
      return await surface.runInTerminal({
        command,
        args: [...args, ...(method.args ?? [])],
        env: { ...env, ...method.env },
      });
    }
    await surface.wait(method, (signal) => {
      signal.addEventListener('abort', () => void connection.end());
      return connection
        .request('authenticate', { methodId: method.id }, z.unknown())
        .catch((error: unknown) => {
          signal.throwIfAborted();
          const advice = `${program.name} did not sign in. ${method.description ?? 'Start it in a terminal, and sign in there.'}`;
          throw new CoppiceError(advice, { cause: error });
        });
    });
    return true;
  } finally {
    await connection.end();
  }
}
