// One file's states in a row, with the edits and the times between them.
import { type Edit, MISFIT, type Outline, type Text, withLf } from '../../formats/edits/edit';

export interface State {
  text: Text | undefined;
  /** It differs from the other side of its edit in the right lines, and no more is known. */
  isGuess?: boolean;
  outline?: Outline;
  /** The file in the commit that was checked out then. It stood so at some time before. */
  committed?: string;
}

/** An edit, or the time between two. */
export interface ChainLink extends Pick<
  Edit,
  'forwards' | 'backwards' | 'backwardsAnywhere' | 'unsure' | 'movedTo'
> {
  /** In a `gap` the user or a command may have changed the file. In a `pause` nothing has. */
  between?: 'gap' | 'pause';
}

/** A state, with the link that leads to it. */
export interface Stage {
  link: ChainLink;
  state: State;
  /** The file has not been edited since that commit, as far as the transcript tells. */
  isAfterCommit: boolean;
}

/** Forwards or backwards in time. */
export type Direction = 1 | -1;

export class Chain {
  readonly stages: Stage[] = [];
  private committed: string | undefined;

  add(link: ChainLink, state: State): State {
    const { committed } = state;
    const isAfterCommit = committed !== undefined && committed !== this.committed;
    if (isAfterCommit && state.outline && fits(state, committed)) state.text ??= committed;
    this.committed = committed ?? this.committed;
    this.stages.push({ link, state, isAfterCommit });
    return state;
  }
}

export const fits = ({ outline }: State, text: Text): boolean =>
  !outline || (text !== null && outline.texts.some((it) => withLf(it) === withLf(text)));

export function across(link: ChainLink, text: Text, step: Direction): Text | typeof MISFIT | undefined {
  if (link.between) return text;
  const cross = step === 1 ? link.forwards : link.backwards;
  return cross && (text === null ? MISFIT : cross(text));
}
