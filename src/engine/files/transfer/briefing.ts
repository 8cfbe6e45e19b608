// What a transfer says: a headline for people, and all that the agent needs to go on. No model is asked.
import type { Session } from '../../../sessions/session';
import type { Blobs } from '../../../store/blobs';
import type { Body, FileChange } from '../../../tree/entries';
import { isSideQuestion } from '../../../tree/side-questions';
import { previewOfTurn } from '../../../tree/summary';
import { clip, codeBlock, count, previewOf } from '../../../tree/text';
import { droppedOn, type Transfer } from '../../../tree/transfers';
import { turnName } from '../../../tree/turn-name';
import type { Node } from '../../../tree/turns';
import { patchFor } from '../patch';

/** The turns share what is `answered`, but each gets as much as is `said` of a prompt. */
const MOST = { turns: 30, said: 2000, answered: 24_000, patch: 8000, paths: 40 };

export interface Briefed {
  transfer: Transfer;
  source: Session;
  turns: Node[][];
  changes: FileChange[];
  blobs: Blobs;
}

export function headlineOf({
  transfer,
  source,
  turns,
}: Pick<Briefed, 'transfer' | 'source' | 'turns'>): string {
  const { kind, isPartial, isDrop, sessionId } = transfer;
  const told = kind === 'merge' ? withPrompts(source, turns) : [];
  const last = (told.at(-1) ?? turns.at(-1))?.at(-1);
  const name = turnName(source.tree, last?.id ?? null);
  const part = isPartial ? 'part of ' : '';
  // What is dropped must not come back by being quoted.
  if (isDrop) return `Reverted ${part}${name}, and dropped it from the conversation`;
  const quoted = `“${previewOf(last ? previewOfTurn(last.turn) : '', 60)}”`;
  if (kind === 'revert') return `Reverted ${part}${name}${last?.turn.prompt ? `, ${quoted}` : ''}`;
  if (kind === 'merge' && last && isSideQuestion(last.turn)) return `Merged the side question ${quoted}`;
  const where = sessionId ? `the session “${previewOf(source.tree.title, 40)}”` : 'another branch';
  return kind === 'pick'
    ? `Picked ${part}${name}${sessionId ? ` of ${where}` : ''}, ${quoted}`
    : `Merged ${part}${count(told.length || turns.length, 'turn')} of ${where}, up to ${quoted}`;
}

/** What a branch has dropped must not come back by being quoted. */
function undroppedTurns({ tree }: Session, turns: Node[][]): Node[][] {
  const dropped = droppedOn(tree, turns.flatMap(([first]) => first?.turn ?? []).reverse());
  return turns.filter(([first]) => first && !dropped.has(first.turn));
}

const withPrompts = (source: Session, turns: Node[][]): Node[][] =>
  undroppedTurns(source, turns).filter(([first]) => first?.turn.prompt);

export async function briefingOf(briefed: Briefed): Promise<Body> {
  const { transfer, source, turns, changes, blobs } = briefed;
  const paths = changes.map(({ path }) => path);
  const named = `${paths.slice(0, MOST.paths).join(', ')}${paths.length > MOST.paths ? ' and more' : ''}`;
  const patches = await Promise.all(
    changes.slice(0, MOST.paths).map((it) => patchFor(blobs, { ...it, steps: [] })),
  );
  const patch = codeBlock(clip(patches.join(''), MOST.patch), 'diff');
  const paragraphs =
    transfer.kind === 'revert'
      ? [
          paths.length > 0 &&
            `The user took changes out of these files on purpose. Do not put them back unasked, and read the files before you edit them: ${named}`,
          paths.length > 0 && !transfer.isDrop && patch,
        ]
      : [
          `The user brought in ${transfer.isPartial ? 'some of the ' : ''}work that was done outside this conversation. It is quoted here, and needs no answer.`,
          ...(await Promise.all(
            undroppedTurns(source, turns)
              .slice(-MOST.turns)
              .map((nodes, _, { length }) =>
                exchangeOf(source, nodes, Math.max(MOST.said, Math.floor(MOST.answered / length))),
              ),
          )),
          paths.length > 0
            ? `These files now have its changes: ${named}\n\n${patch}`
            : 'No file had to be changed for it.',
        ];
  return { text: headlineOf(briefed), notice: paragraphs.filter(Boolean).join('\n\n') || undefined };
}

async function exchangeOf(source: Session, nodes: Node[], longestAnswer: number): Promise<string> {
  const turn = nodes[0]?.turn;
  const quote = async (label: string, node: Node | undefined, longest = MOST.said): Promise<string> => {
    const text = await source.textOf(node);
    return text && `${label}:\n${codeBlock(clip(text, longest))}`;
  };
  const quotes = await Promise.all([
    quote(turn?.prompt ? 'Asked' : 'Done', turn?.prompt ?? turn?.first),
    ...nodes
      .filter(({ head }) => head.type === 'note' && head.isSteer)
      .map((it) => quote('Added meanwhile', it)),
    quote(
      'Answered',
      nodes.findLast(({ head }) => head.type === 'reply' && head.preview),
      longestAnswer,
    ),
  ]);
  return quotes.filter(Boolean).join('\n');
}
