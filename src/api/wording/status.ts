// How a session's state, its agent and its tokens are put.
import { knownAgent } from '../../formats/agents';
import type { ActivityState } from '../../store/states';
import type { Usage } from '../../tree/entries';
import { grouped, inDollars, rounded } from '../../tree/text';

export const STATE_WORDS: Record<ActivityState, string> = {
  waiting: 'waiting for you',
  failed: 'failed',
  unread: 'done, unread',
  running: 'running',
  idle: 'idle',
};

/** A model of an endpoint has its endpoint's name before its own. */
export const nameOfAgent = (id: string): string => knownAgent(id)?.name ?? id.replace(/^.*\//, '');

export function describeUsage({ input, output, cost }: Usage): string {
  const short = (tokens: number): string => (tokens < 10_000 ? grouped(tokens) : rounded(tokens));
  return `${short(input)} tokens in, ${short(output)} out${cost ? `, ${inDollars(cost)}` : ''}`;
}
