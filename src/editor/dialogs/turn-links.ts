// A turn of any session on the machine: how a list names it, and the way there.
import { basename } from 'node:path';
import { agentName } from '../../formats/agents';
import { nameOfTurn, type TurnLink } from '../../ingest/found/naming';
import { previewOf } from '../../tree/text';
import { forLabel } from '../inert';
import type { Outcome } from '../window/place';
import type { Choice } from './choose';
import type { EditorContext } from './context';

export const agentOf = ({ source }: TurnLink): string =>
  source === 'coppice' ? 'Coppice' : agentName(source);

export const dateOf = ({ time }: TurnLink): string =>
  new Date(time).toLocaleDateString([], { dateStyle: 'medium' });

export function turnChoice<Link extends TurnLink>(link: Link, label: string): Choice<Link> {
  const { title, workspace } = link;
  const facts = [
    previewOf(title, 40),
    nameOfTurn(link),
    agentOf(link),
    workspace && basename(workspace),
    dateOf(link),
  ];
  return { label: forLabel(label), detail: forLabel(facts.filter(Boolean).join(' · ')), value: link };
}

/** Shows the turn, with the query's words marked. Current stays where it is in that session. */
export async function showTurn(
  context: EditorContext,
  { sessionId, turnId, path }: Pick<TurnLink, 'sessionId' | 'turnId' | 'path'>,
  { query = '', takesFocus = true, message = '' },
): Promise<Outcome | undefined> {
  const { window } = context;
  const outcome = await window.run(
    window.current.session?.id === sessionId
      ? { type: 'cancel' }
      : path
        ? { type: 'follow', sessionId, path }
        : { type: 'resume', target: sessionId },
  );
  if (outcome.type === 'failed') return outcome;
  const turn = window.current.session?.tree.turn(turnId);
  (await context.navigator()).reveal(takesFocus, turn && { turnId: turn.id, query });
  return message ? window.atCurrent({ type: 'done', message }) : undefined;
}
