import type { Choice } from '../../src/api/page/views';

/** The programs that the user has, though one may still need its adapter. */
export const installed = (choices: Choice[]): Choice[] =>
  choices.filter(({ presence }) => presence && presence !== 'not installed');

/** What stands beside a name: where a model comes from, or what a program lacks. */
export const detailOf = ({ group, presence }: Choice): string =>
  presence === 'ready' ? '' : (presence ?? group);

/** An attempt's agent is an id, or for a program `ID:MODEL`. */
export function entrantOf(agent: string, choices: Choice[]): { id: string; model: string } {
  const [id = '', ...rest] = agent.split(':');
  const isProgram =
    !choices.some((it) => it.id === agent) && choices.some((it) => it.id === id && it.presence);
  return isProgram ? { id, model: rest.join(':') } : { id: agent, model: '' };
}
