// What is said after the leaf has moved, or is about to.
import type { AnswerOf } from '../../engine/command';
import type { Forked, Moved, rewind } from '../../engine/commands/moves';
import type { Host } from '../../engine/host';
import type { Rewind } from '../../tree/rewind';
import { count, previewOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import { divergence } from '../../tree/turns';
import { movedFiles } from './files';
import { type Offer, type Result, sentences } from './result';
import { firstOf } from './sessions';

function moved({ session, from, to, files }: Moved, headline: string): Result & { type: 'moved' } {
  const { tree } = session;
  const about = movedFiles(session, files);
  const carry: Offer[] =
    from !== null && divergence(tree.node(from), tree.node(to)).left.length > 0
      ? [{ title: 'Carry a summary along', command: { type: 'carry', turn: from } }]
      : [];
  return {
    ...about,
    type: 'moved',
    message: `${headline} ${about.message}`,
    offers: [...about.offers, ...carry],
  };
}

export const branched = (move: Moved): Result =>
  moved(
    move,
    `Moved to ${turnName(move.session.tree, move.to)}. The next prompt grows a branch there; every other turn stays in the tree.`,
  );

export const retraced = (move: Moved, { type }: { type: 'undo' | 'redo' }): Result =>
  moved(
    move,
    `${type === 'undo' ? 'Undid' : 'Redid'} the move: you are at ${turnName(move.session.tree, move.to)}.`,
  );

const landing = ({ kept }: Rewind): string => (kept === 0 ? 'the start' : `turn ${kept}`);

/** `howToConfirm` stands between what it does to the conversation and what it does to the files. */
export const rewindPreview = (plan: Rewind, { files }: Host, howToConfirm?: string): string =>
  sentences(
    plan.by === 0
      ? 'Rewinding leaves only a summary behind.'
      : `Rewinding ${count(plan.by, 'turn')} goes back to ${landing(plan)}.`,
    howToConfirm,
    files?.policy() === 'always'
      ? 'Your files come along, unless one has a conflict.'
      : 'Your files will not be changed.',
  );

export function rewound({ plan, draft, ...move }: AnswerOf<typeof rewind>): Result {
  const { by } = plan;
  const headline =
    by === 0
      ? 'Rewound to before the summary. It stays in the tree.'
      : `Rewound ${count(by, 'turn')}, to ${landing(plan)}. ${by === 1 ? 'It stays' : 'They stay'} in the tree.`;
  return { ...moved(move, headline), draft };
}

export function forked({ source, session, to, notes, files, gap }: Forked): Result {
  const about = movedFiles(session, files);
  const headline = `Forked “${previewOf(source.tree.title, 60)}” at ${turnName(source.tree, to)} into a new session. The source is as it was.`;
  return { ...about, type: 'moved', message: sentences(headline, ...firstOf(notes), about.message, gap) };
}
