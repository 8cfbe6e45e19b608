// One file's states in a row. Some are stated, and the rest follow from those, or stay unknown.
import { type Crossing, MISFIT, type Text } from '../../../formats/edits/edit';
import { GAP, type Gap } from './timeline';

export interface State {
  text: Text | undefined;
}

/** An edit, or the time between two, in which the file is taken to stay as it is. */
export interface Link {
  forwards?: Crossing;
  backwards?: Crossing;
  gap?: Gap;
}

export class Chain {
  private readonly states: State[] = [];
  /** Each leads to the state of the same index. */
  private readonly links: Link[] = [];

  /** `isCut`: there may be earlier states, which might have shown that the user was at work in between. */
  constructor(private readonly isCut: boolean) {}

  add(link: Link, text: Text | undefined): State {
    const state = { text };
    this.links.push(link);
    this.states.push(state);
    return state;
  }

  solve(): void {
    const stated = [...this.states.keys()].filter((index) => this.states[index]?.text !== undefined);
    const found = stated.flatMap((index) => [...this.follow(index, 1), ...this.follow(index, -1)]);
    const texts = new Map<State, Text | undefined>();
    for (const { state, text } of found)
      texts.set(state, texts.has(state) && texts.get(state) !== text ? undefined : text);
    for (const [state, text] of texts) state.text = text;
  }

  /**
   * What follows from one stated text. All of it stands if it arrives at the next stated one. Otherwise
   * nothing stands beyond a command, and after a misfit, nothing beyond the likeliest gap that it crossed.
   */
  private follow(start: number, step: 1 | -1): { state: State; text: Text }[] {
    const reached: { state: State; text: Text; gap: Gap }[] = [];
    const nearerThan = (limit: Gap): typeof reached => reached.filter(({ gap }) => gap < limit);
    let text = this.states[start]?.text;
    let gap: Gap = GAP.none;
    for (let index = start + step; ; index += step) {
      const [state, link] = [this.states[index], this.links[step === 1 ? index : index + 1]];
      if (index < 0 && this.isCut) return nearerThan(GAP.user);
      if (!state || !link || text === undefined) return nearerThan(GAP.command);
      const crossed = across(link, text, step);
      gap = Math.max(gap, link.gap ?? GAP.none) as Gap;
      if (crossed === undefined) return nearerThan(GAP.command);
      if (crossed === state.text) return reached;
      if (crossed === MISFIT || state.text !== undefined) return nearerThan(gap);
      reached.push({ state, text: (text = crossed), gap });
    }
  }
}

function across(link: Link, text: Text, step: 1 | -1): Text | ReturnType<Crossing> {
  if (link.gap !== undefined) return text;
  const cross = step === 1 ? link.forwards : link.backwards;
  return cross && (text === null ? MISFIT : cross(text));
}
