// Who answers in a session, and in which mode. A choice holds in its session, and is the default for new ones.
import type { AgentDirectory } from '../../agents/agent';
import type { AgentOptions } from '../../agents/shown';
import { lastAgentIdOf } from '../../engine/runs/answerer';
import type { Session } from '../../sessions/session';
import type { WindowState } from './window-state';

const MOST_REMEMBERED = 500;

const withNewest = <T>(list: [string, T][], id: string, value: T): [string, T][] => [
  ...list.filter(([other]) => other !== id).slice(1 - MOST_REMEMBERED),
  [id, value],
];

/** The one chosen in the session, or else the one that last answered there, or else the window's last choice. */
export async function usualAgentId(
  agents: AgentDirectory,
  { values }: WindowState,
  session: Session | undefined,
): Promise<string | undefined> {
  const chosen = session && new Map(values.sessionAgents).get(session.id);
  if (chosen !== undefined || !session) return chosen ?? values.agentId;
  return (await lastAgentIdOf(agents, session)) ?? values.agentId;
}

export function chooseAgent(state: WindowState, session: Session | undefined, agentId: string): void {
  const { sessionAgents } = state.values;
  state.update({
    agentId,
    ...(session && { sessionAgents: withNewest(sessionAgents, session.id, agentId) }),
  });
}

/** With no session, those that a new one would get. */
export function optionsOf(
  { values }: WindowState,
  sessionId: string | undefined,
  program: string,
): AgentOptions {
  return (
    (sessionId === undefined ? values.defaultOptions : new Map(values.sessionOptions).get(sessionId))?.[
      program
    ] ?? {}
  );
}

export function changeOptions(
  state: WindowState,
  sessionId: string | undefined,
  program: string,
  change: AgentOptions,
): void {
  const { defaultOptions, sessionOptions } = state.values;
  const changed = { [program]: { ...optionsOf(state, sessionId, program), ...change } };
  if (sessionId === undefined) return state.update({ defaultOptions: { ...defaultOptions, ...changed } });
  const options = { ...new Map(sessionOptions).get(sessionId), ...changed };
  return state.update({ sessionOptions: withNewest(sessionOptions, sessionId, options) });
}

/** A new session begins with the defaults, and a fork with what its source has. */
export function inheritChoices(state: WindowState, id: string, sourceId?: string): void {
  const { defaultOptions, sessionOptions, sessionAgents } = state.values;
  const options = sourceId === undefined ? defaultOptions : new Map(sessionOptions).get(sourceId);
  const agentId = sourceId === undefined ? undefined : new Map(sessionAgents).get(sourceId);
  if (options && Object.keys(options).length > 0)
    state.update({ sessionOptions: withNewest(sessionOptions, id, options) });
  if (agentId !== undefined) state.update({ sessionAgents: withNewest(sessionAgents, id, agentId) });
}
