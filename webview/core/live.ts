// Replies that are streaming, or have just ended and are not yet among their turn's steps.
import type { Piece } from '../../src/api/page/views';

/** A longer block is shown in parts until the reply has ended. */
const LONGEST_TAIL = 10_000;

export interface LiveReply {
  id: string;
  reasoning: string;
  /** Markdown that later text cannot change, so that it is parsed once however long the reply grows. */
  blocks: readonly string[];
  tail: string;
  /** From this revision on, its turn's steps hold it. */
  heldFrom?: number;
}

export function withPieces(replies: readonly LiveReply[], id: string, pieces: Piece[]): LiveReply[] {
  const before = replies.find((reply) => reply.id === id) ?? { id, reasoning: '', blocks: [], tail: '' };
  const added = (type: Piece['type']): string =>
    pieces.reduce((all, it) => (it.type === type ? all + it.text : all), '');
  const [finished, tail] = splitBlocks(before.tail + added('text'));
  const blocks = finished.length > 0 ? [...before.blocks, ...finished] : before.blocks;
  const after = { id, reasoning: before.reasoning + added('reasoning'), blocks, tail };
  return [...replies.filter((reply) => reply.id !== id).slice(-1), after];
}

/** A block ends at a blank line outside a fence, unless what follows is indented and so may belong to it. */
export function splitBlocks(markdown: string): [finished: string[], tail: string] {
  const finished: string[] = [];
  let start = 0;
  let fence: string | undefined;
  let openedAt = 0;
  for (const { 0: match, 1: marks, index } of markdown.matchAll(/^ *(`{3,}|~{3,})|\n\n(?=\S)/gm)) {
    if (marks && fence === undefined) openedAt = index;
    if (marks) fence = fence === undefined ? marks : marks.startsWith(fence) ? undefined : fence;
    else if (fence === undefined) finished.push(markdown.slice(start, (start = index + match.length)));
  }
  const cut = markdown.lastIndexOf('\n', markdown.length - 2) + 1;
  const openingEnd = fence === undefined ? openedAt : markdown.indexOf('\n', openedAt) + 1;
  const isInOpening = fence !== undefined && cut <= openedAt;
  if (cut - start <= LONGEST_TAIL || isInOpening || /^ *(```|~~~)/.test(markdown.slice(cut)))
    return [finished, markdown.slice(start)];
  return [
    [...finished, markdown.slice(start, cut)],
    markdown.slice(openedAt, openingEnd) + markdown.slice(cut),
  ];
}
