// The commands to which a window adds something. All others go to the engine as they are.
import type { CommandName, CommandOf } from '../../api/commands';
import { done, type Result } from '../../api/wording/result';
import { ForkError } from '../../engine/commands/moves';
import type { Recipe } from '../../engine/copies/recipe';
import { CoppiceError } from '../../tree/errors';
import { changeOptions, chooseAgent } from './agent-choice';
import type { Dispatch } from './dispatch';
import { deleteSession, follow, openSample, resume, startNew, undeleteSession } from './entering';

const MOST_CHECKS_REMEMBERED = 20;

export const HANDLERS = {
  resume,
  follow,
  openSample,
  new: startNew,
  delete: deleteSession,
  undelete: undeleteSession,

  async deleteForever(dispatch, command) {
    const isCurrent = dispatch.current.session?.id === command.sessionId;
    const result = await dispatch.perform<'deleteForever'>(command);
    if (isCurrent) await dispatch.current.enter(undefined);
    return { ...result, type: isCurrent ? 'moved' : 'done' };
  },

  worktree(dispatch, command) {
    remember(dispatch, { ...command.recipe, check: dispatch.state.values.trying?.recipe.check });
    return dispatch.perform<'worktree'>(command);
  },

  chooseAgent({ state, current }, { agent }) {
    if (agent !== undefined) chooseAgent(state, current.session, agent);
    return done();
  },

  setAgentOption({ state, current }, { agent, kind, value }) {
    for (const id of new Set([current.session?.id, undefined]))
      changeOptions(state, id, agent, { [kind]: value });
    return done();
  },

  fork: (dispatch, command) =>
    dispatch.perform<'fork'>(command).catch((error: unknown) => {
      const { session } = dispatch.current;
      throw error instanceof ForkError && session
        ? new CoppiceError(`${error.message} You are still in “${session.tree.title}”.`)
        : error;
    }),

  checkSessions(dispatch, command) {
    const check = (): Promise<Result> => dispatch.perform<'checkSessions'>(command);
    return command.repair ? dispatch.current.whileClosed(check) : check();
  },

  try(dispatch, command) {
    remember(dispatch, { ...command.recipe }, command.agents);
    return dispatch.perform<'try'>(command);
  },

  bisect(dispatch, command) {
    remember(dispatch, { ...command.recipe, check: command.check });
    return dispatch.perform<'bisect'>(command);
  },

  openInWindow(dispatch, command) {
    remember(dispatch, { ...command.recipe, check: dispatch.state.values.trying?.recipe.check });
    return dispatch.perform<'openInWindow'>(command);
  },

  followUp(dispatch, command) {
    const { recipe, seenChecks } = dispatch.state.values.trying ?? {};
    return dispatch.perform<'followUp'>({ ...command, recipe, trustedChecks: seenChecks });
  },
} satisfies {
  [Name in CommandName]?: (dispatch: Dispatch, command: CommandOf<Name>) => Promise<Result> | Result;
};

/** For the next form, and to know which checks the user has run here. */
function remember({ state }: Dispatch, recipe: Recipe, agents = state.values.trying?.agents ?? []): void {
  const seen = new Set([recipe.check ?? [], state.values.trying?.seenChecks ?? []].flat());
  state.update({ trying: { recipe, agents, seenChecks: [...seen].slice(0, MOST_CHECKS_REMEMBERED) } });
}
