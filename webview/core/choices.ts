import type { Choice } from '../../src/api/page/protocol';

/** The programs that the user has, though one may still need its adapter. */
export const installed = (choices: Choice[]): Choice[] =>
  choices.filter(({ presence }) => presence && presence !== 'not installed');

/** What stands beside a name: where a model comes from, or what a program lacks. */
export const detailOf = ({ group, presence }: Choice): string =>
  presence === 'ready' ? '' : (presence ?? group);
