// A session as the pieces that are searched: each is a turn, or a stretch of a long one.
import { programOf } from '../../../ingest/found/naming';
import type { ConversationEntry } from '../../../tree/entries';
import { historyOf } from '../../../tree/file-history';
import { previewOfTurn } from '../../../tree/summary';
import type { SessionTree } from '../../../tree/tree';
import type { Turn } from '../../../tree/turns';
import { type Field, textOf } from './entry-text';
import { comparablePath } from './folding';

export interface Passage {
  turnId: string;
  number: number;
  time: number;
  /** The program that answered the turn. */
  source: string;
  /** Folded for the filter, one to a line. */
  files: string;
  texts: Record<Field, string>;
}

/** This bounds what one hit costs to read, and what a turn that grows costs to index again. */
export const PASSAGE_LENGTH = 200_000;
/** A text that is cut repeats this much, so that no phrase is lost in the cut. */
const OVERLAP = 2000;

export type SearchedEntry = Pick<ConversationEntry, 'id' | 'type' | 'body'>;

interface Draft {
  turn: Turn;
  texts: Record<Field, string>;
  files: Set<string>;
  length: number;
}

/** The tree has to know each entry by the time that it comes, but may still be growing. */
export async function* passagesOf(
  tree: SessionTree,
  entries: AsyncIterable<SearchedEntry>,
): AsyncGenerator<Passage> {
  const { effects } = historyOf(tree);
  const named = new Map<string, string>();
  const sources = new Map<Turn, string>();
  const start = (turn: Turn, prompt = ''): Draft => ({
    turn,
    texts: { name: '', prompt, reply: '', call: '', output: '' },
    files: new Set(),
    length: 0,
  });
  const finish = ({ turn, texts, files }: Draft): Passage => {
    const name = nameOf(tree, turn);
    if (name) named.set(turn.id, name);
    const paths = comparablePath([...files].join('\n'));
    const { id: turnId, number, first } = turn;
    const source = sources.get(turn) ?? '';
    return { turnId, number, time: first.head.time, source, files: paths, texts: { ...texts, name } };
  };

  let draft: Draft | undefined;
  for await (const entry of entries) {
    const turn = tree.turn(entry.id);
    if (!turn) continue;
    if (draft?.turn !== turn) {
      if (draft) yield finish(draft);
      draft = start(
        turn,
        turn.first.head.id === entry.id && turn.kind !== 'retry' ? '' : previewOfTurn(turn),
      );
    }
    if (entry.type === 'reply' || !sources.has(turn)) sources.set(turn, programOf(entry.body));
    const { texts, files } = textOf(entry);
    for (const path of effects.has(entry.id) ? new Set(effects.get(entry.id)?.map(({ path }) => path)) : []) {
      if (!draft.files.has(path)) texts.push(['call', path]);
      files.push(path);
    }
    for (const [field, text] of texts) {
      for (let from = 0; from === 0 || from + OVERLAP < text.length; from += PASSAGE_LENGTH - OVERLAP) {
        const piece = text.slice(from, from + PASSAGE_LENGTH);
        if (draft.length > 0 && draft.length + piece.length > PASSAGE_LENGTH) {
          yield finish(draft);
          draft = { ...start(turn, draft.texts.prompt.slice(0, OVERLAP)), files: draft.files };
        }
        draft.texts[field] += draft.texts[field] ? `\n${piece}` : piece;
        draft.length += piece.length;
      }
    }
    for (const path of files) draft.files.add(path);
  }
  if (draft) yield finish(draft);

  // Another agent's title and labels come after its entries.
  for (const turn of tree.turns)
    if (nameOf(tree, turn) !== (named.get(turn.id) ?? '')) yield finish(start(turn, previewOfTurn(turn)));
}

function nameOf(tree: SessionTree, turn: Turn): string {
  return [turn === tree.turns[0] && tree.name, tree.labels.get(turn.id)].filter(Boolean).join('\n');
}
