// The command line's engine, which lives for one command.
import type { AgentDirectory } from '../agents/agent';
import { NoAgentError } from '../agents/errors';
import type { Caller, SessionContext, Use } from '../engine/command';
import { Engine } from '../engine/engine';
import type { Session } from '../sessions/session';
import { repositoryAround } from '../workspace/git/layout';
import { pathWithin } from '../workspace/paths';
import { store, surroundings, withSession } from './command';

const NO_AGENTS: AgentDirectory = {
  find: () => Promise.reject(new NoAgentError('Name a model with --with.')),
};

/** Does some work in the session with this name. A command that starts sessions takes `new` for one. */
export function inSession<T>(
  name: string,
  use: Use,
  work: (context: SessionContext) => Promise<T>,
  { agents = NO_AGENTS, ...caller }: Caller & { agents?: AgentDirectory } = {},
): Promise<T> {
  const start = (session?: Session): Promise<T> => {
    const engine = new Engine(store, {
      workspace: workspaceFor(session),
      isTrusted: () => true,
      surroundings,
      agents,
    });
    return engine.within({ sessionId: session?.id ?? null }, use, caller, work).finally(() => engine.close());
  };
  return name === 'new' && use === 'starts' ? start() : withSession(name, start);
}

/** As git does, it works from a subfolder. A journal may name any folder, so not beyond the repository. */
function workspaceFor(session: Session | undefined): string {
  const [here, own] = [process.cwd(), session?.header.workspace];
  const top = repositoryAround(here);
  const isAbove = own && top && pathWithin(top, own) !== undefined && pathWithin(own, here) !== undefined;
  return isAbove ? own : here;
}
