import fc from 'fast-check';
import type { Row } from '../../../src/api/page/views';
import { type Choices, lensFor } from '../../../webview/core/filters';
import { fold, type Piece } from '../../../webview/core/fold';
import { layOut } from '../../../webview/core/layout';
import { Outline } from '../../../webview/core/outline';

/** Turn `tN` has the parent `parents[N]`. */
export function outlineOf(parents: number[], leaf = parents.length - 1): Outline {
  const numbers: number[] = [];
  const outline = new Outline();
  outline.add(
    parents.map((parent, at): Row => [
      `t${at}`,
      parent,
      'prompt',
      (numbers[at] = (numbers[parent] ?? 0) + 1),
    ]),
  );
  outline.moveLeaf(`t${leaf}`);
  return outline;
}

export const chain = (length: number) => Array.from({ length }, (_, at) => at - 1);

/** Mostly chains, as real sessions are, with a branch or a new root now and then. */
export const anyParents = fc
  .array(fc.option(fc.nat(), { freq: 2 }), { minLength: 1, maxLength: 120, size: 'max' })
  .map((jumps) => jumps.map((jump, at) => (jump === null || jump % 3 ? at - 1 : (jump % (at + 1)) - 1)));

export const anyOutline = fc
  .tuple(anyParents, fc.nat())
  .map(([parents, leaf]) => outlineOf(parents, leaf % parents.length));

export function draw(outline: Outline, choices: Partial<Choices> & { labels?: string[] } = {}) {
  const labels = new Map(choices.labels?.map((id) => [id, id]));
  const { spine = outline.path } = choices;
  const lens = lensFor(outline, labels, {
    filter: 'all',
    opened: new Set(),
    unfolded: false,
    ...choices,
    spine,
  });
  return layOut(fold(lens, []), spine);
}

export function turnsIn({ content }: Piece) {
  if (content.type === 'fold') return content.turns;
  return content.type === 'turn' ? [content.turn] : [];
}
