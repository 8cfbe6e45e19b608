// The command line's engine, which lives for one command.
import type { AgentDirectory } from '../agents/agent';
import { NoAgentError } from '../agents/errors';
import type { Caller, CommandUse, SessionContext } from '../engine/command';
import { Engine } from '../engine/engine';
import { folderFrom, ownFolder } from '../engine/host';
import type { Session } from '../sessions/session';
import { requestTakeOver } from '../store/lock';
import { taskFolderOf } from '../workspace/copies/task-folder';
import { isInOtherWorktree, repositoryAround } from '../workspace/git/layout';
import { pathWithin, real } from '../workspace/paths';
import { learnProject } from '../workspace/projects';
import { store, surroundings, withSession } from './command';
import { hasFlag, TAKE_OVER } from './failure';
import { say } from './output';

const NO_AGENTS: AgentDirectory = {
  find: () => Promise.reject(new NoAgentError('Name a model with --with.')),
};

/** A window looks for a request more often than this. */
const TAKE_OVER_MS = 3000;

export async function withEngine<T>(
  work: (engine: Engine) => Promise<T>,
  { agents = NO_AGENTS, workspace = process.cwd() }: { agents?: AgentDirectory; workspace?: string } = {},
): Promise<T> {
  const engine = new Engine(store, {
    workspace,
    isTrusted: () => true,
    surroundings,
    agents,
    printsReplies: true,
  });
  return work(engine).finally(() => engine.close());
}

/** Does some work in the session with this name. A command that starts sessions takes `new` for one. */
export function inSession<T>(
  name: string,
  use: CommandUse,
  work: (context: SessionContext) => Promise<T>,
  { agents, ...caller }: Caller & { agents?: AgentDirectory } = {},
): Promise<T> {
  const start = async (session?: Session): Promise<T> => {
    if (session?.isSaved && use !== 'reads' && hasFlag(TAKE_OVER)) await takeOverFor(session);
    const within = (engine: Engine): Promise<T> => {
      const folder = (use !== 'reads' && session && ownFolder(engine.host, session)) || null;
      if (isInOtherWorktree(folder, process.cwd())) say(`This session works in ${folder}.`);
      return engine.within({ sessionId: session?.id ?? null }, use, caller, work);
    };
    return withEngine(within, { agents, workspace: await workspaceFor(session) });
  };
  return name === 'new' && use === 'starts' ? start() : withSession(name, start);
}

/** A window that is answering does not let go, and the command then ends as it would have. */
export const takeOverFor = (session: Session): Promise<void> =>
  requestTakeOver(store.home, session.id, () => session.claim(), AbortSignal.timeout(TAKE_OVER_MS));

/** As git does, it works from a subfolder. A journal may name any folder, so not beyond the repository. */
async function workspaceFor(session: Session | undefined): Promise<string> {
  const [here, top] = [process.cwd(), repositoryAround(process.cwd())];
  if (!session || !top) return here;
  await learnProject(store.home, top);
  const task = taskFolderOf(store.home, session.id)?.root;
  const own = task && pathWithin(real(task), here) !== undefined ? task : folderFrom(top, session);
  return own && pathWithin(real(own), here) !== undefined
    ? own
    : own && !folderFrom(here, session)
      ? top
      : here;
}
