// What a prompt asks, and where it goes.
import * as z from 'zod';
import type { Session } from '../../sessions/session';
import type { Draft } from '../../tree/draft';
import { attachment } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { findPoint, findTurn } from '../../tree/find-turn';
import type { SessionTree } from '../../tree/tree';
import { divergence, idBefore, type Node, nodesOf, type Turn } from '../../tree/turns';

/** With `insteadOf` it is an Edit of that turn, and with no `text` besides, a Retry. */
export const PROMPT = {
  text: z.string().optional(),
  attachments: z.array(attachment).optional(),
  after: z.string().optional(),
  insteadOf: z.string().optional(),
};

/** Where a prompt goes: after an entry, or in the place of a turn, on the files as that turn found them. */
export type PromptPlace = { at: string | null } | { insteadOf: Turn };

export const parentOfPrompt = (place: PromptPlace): string | null =>
  'at' in place ? place.at : idBefore(place.insteadOf);

/** The entry whose files it should start on. */
export const filesOfPrompt = (place: PromptPlace): string | null =>
  'at' in place ? place.at : (place.insteadOf.prompt?.id ?? idBefore(place.insteadOf));

export async function resolvePrompt(
  session: Session,
  from: string | null,
  { text, attachments = [], after, insteadOf }: z.infer<z.ZodObject<typeof PROMPT>>,
): Promise<Draft & { place: PromptPlace }> {
  const { tree } = session;
  const turn = insteadOf === undefined ? undefined : findTurn(tree, from, insteadOf).turn;
  if (turn && !turn.prompt) throw new CoppiceError('A summary has no prompt to ask again.');
  const place = turn
    ? { insteadOf: turn }
    : placeAt(tree, after === undefined ? from : findPoint(tree, from, after));
  const draft = turn && text === undefined ? await askedIn(session, turn) : { text: text ?? '', attachments };
  if (!draft.text.trim() && draft.attachments.length === 0)
    throw new CoppiceError('The prompt is empty, so nothing was sent.');
  return { ...draft, place };
}

/** Its prompt, and what the user sent into it while it ran. */
async function askedIn(session: Session, turn: Turn): Promise<Draft> {
  const isAsked = ({ head }: Node): boolean =>
    head.type === 'prompt' || (head.type === 'note' && !!head.isSteer);
  const bodies = (await session.read(nodesOf(turn).filter(isAsked))).map(({ body }) => body);
  return {
    text: bodies.map(({ text }) => text).join('\n\n'),
    attachments: bodies.flatMap(({ attachments = [] }) => attachments),
  };
}

/** A prompt further up the path takes the place of the turn that came next, as the editor's own Edit does. */
function placeAt(tree: SessionTree, at: string | null): PromptPlace {
  const next = divergence(tree.leaf, tree.node(at)).left[0]?.turn;
  return next && idBefore(next) === at ? { insteadOf: next } : { at };
}
