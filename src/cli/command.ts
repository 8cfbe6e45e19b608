// What every subcommand is made of.
import { homedir } from 'node:os';
import { type Command as Subcommand, InvalidArgumentError } from 'commander';
import type { AgentDirectory } from '../agents/agent';
import { NoAgentError } from '../agents/errors';
import type { Surroundings } from '../formats/reader';
import type { Outcome } from '../api/wording/notice';
import type { Origin } from '../engine/commands/scope';
import type { Command } from '../api/commands';
import type { Session } from '../sessions/session';
import { SessionStore } from '../sessions/session-store';
import { SessionService } from '../editor/window/window';
import { WindowState } from '../editor/window/window-state';
import { Home } from '../store/home';
import { CoppiceError } from '../tree/errors';
import { findTurn } from '../tree/find-turn';
import { repositoryAround } from '../workspace/git/layout';
import { pathWithin } from '../workspace/paths';

export interface Options {
  json?: boolean;
  at?: string;
}

export const TURN = 'a number on the path, a label, or an id or unique prefix';

/** Ctrl+C, `kill`, and a terminal that closes. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export const store = new SessionStore(new Home(), 'the coppice command line');

export const surroundings = (): Surroundings => ({
  workspace: process.cwd(),
  home: homedir(),
  env: process.env,
});

export function subcommand(program: Subcommand, usage: string, description: string): Subcommand {
  return program.command(usage).description(description).option('--json', 'print the result as JSON');
}

/** For a command that only reads. */
export async function withSession(name: string, work: (session: Session) => Promise<void>): Promise<void> {
  await store.using(await store.findId(name), work);
}

const NO_AGENTS: AgentDirectory = {
  find: () => Promise.reject(new NoAgentError('Name a model with --with.')),
};

type Run = (command: Command, origin?: Origin) => Promise<Outcome>;

/** Runs commands of the table in one session, or with no name in a new one. A refusal is thrown. */
export async function withService<T>(
  name: string | undefined,
  work: (run: Run, service: SessionService, origin: Origin) => Promise<T>,
  agents = NO_AGENTS,
): Promise<T> {
  const at = { sessionId: name === undefined ? null : await store.findId(name) };
  const start = (session?: Session): Promise<T> => {
    const host = {
      workspace: workspaceFor(session),
      isTrusted: () => true,
      surroundings,
      agents,
    };
    const service = new SessionService(store, host, new WindowState());
    const run: Run = async (command, origin) => {
      const outcome = await service.run(command, { at, ...origin });
      if (outcome.type === 'failed')
        throw outcome.error instanceof Error ? outcome.error : new CoppiceError(outcome.message);
      return outcome;
    };
    return work(run, service, { at }).finally(() => service.close());
  };
  // Held open, so that several commands read the journal once.
  return at.sessionId === null ? start() : store.using(at.sessionId, start);
}

/** As git does, it works from a subfolder. A journal may name any folder, so not beyond the repository. */
function workspaceFor(session: Session | undefined): string {
  const [here, own] = [process.cwd(), session?.header.workspace];
  const top = repositoryAround(here);
  const isAbove = own && top && pathWithin(top, own) !== undefined && pathWithin(own, here) !== undefined;
  return isAbove ? own : here;
}

export function entryAt({ tree }: Session, turn: string | undefined): string | null {
  return turn === undefined ? tree.leafId : findTurn(tree, tree.leafId, turn).head.id;
}

export function wholeNumber(value: string): string {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return value;
}

export function fromOneUp(value: string): string {
  if (Number(wholeNumber(value)) < 1) throw new InvalidArgumentError('It must be a number from 1 up.');
  return value;
}
