// For an edit whose sides cannot be proved, two texts that differ as they did. Those serve to merge it.
import type { Text } from '../../formats/edits/edit';
import { across, type ChainLink, type Direction, type Stage, type State } from './chain';

export function guess(stages: Stage[]): void {
  for (const [index, { state }] of stages.entries()) {
    // To put back what an edit replaced whole takes its very bytes.
    const next = stages[index + 1]?.link;
    const isReplaced = next && !next.between && !next.forwards;
    if (state.outline && !isReplaced) fill(state, state.outline.texts[0]);
  }
  // Backwards first, since a guess that began at the disk merges onto it best.
  carry(stages, -1);
  carry(stages, 1);
}

function fill(state: State, text: Text | undefined): void {
  if (state.text !== undefined || text === undefined) return;
  state.text = text;
  state.isGuess = true;
}

/** Across any gap, for as long as the edits fit. Both sides of an edit come from one text. */
function carry(stages: Stage[], step: Direction): void {
  const indices = [...stages.keys()];
  let carried: Text | undefined;
  for (const index of step === 1 ? indices : indices.reverse()) {
    const [near, far] = [stages[index]?.state, stages[index + step]?.state];
    const link = stages[step === 1 ? index + 1 : index]?.link;
    if (!near || !far || !link) return;
    if (link.between) {
      carried = near.text === undefined ? (near.outline?.texts[0] ?? carried) : near.text;
      continue;
    }
    const starts = near.text === undefined ? [carried, step === 1 ? near.committed : undefined] : [near.text];
    for (const text of starts) {
      const crossed = far.text === undefined && typeof text === 'string' && looselyAcross(link, text, step);
      // An edit of the last line end alone is lost on a text that has the wrong one.
      if (typeof crossed !== 'string' || (crossed === text && !link.movedTo)) continue;
      fill(near, text);
      fill(far, crossed);
    }
    carried = undefined;
  }
}

function looselyAcross(link: ChainLink, text: string, step: Direction): ReturnType<typeof across> {
  const crossed = across(link, text, step);
  return typeof crossed === 'string' || step === 1 ? crossed : link.backwardsAnywhere?.(text);
}
