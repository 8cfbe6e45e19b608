// The states that follow from a stated text or a commit. Nothing stands beyond a gap or an unsure crossing,
// unless it then arrives at a state that is known.
import { MISFIT, type Text, withoutLastEnd } from '../../formats/edits/edit';
import { across, type ChainLink, type Direction, fits, type Stage, type State } from './chain';

type Found = [State, Text | undefined][];

/** By each text that the file may have now, those that led to it. One is undefined where several did. */
type Trails = Map<Text, (Text | undefined)[]>;

export function prove(stages: Stage[]): void {
  const found = stages.flatMap(({ state, isAfterCommit }, index): Found => {
    const { text, committed, outline } = state;
    if (text !== undefined) return [...follow(stages, index, 1, text), ...follow(stages, index, -1, text)];
    return isAfterCommit && committed !== undefined && !outline ? follow(stages, index, 1, committed) : [];
  });
  const texts = new Map<State, Text | undefined>();
  for (const [state, text] of found.filter(([, text]) => text !== undefined))
    texts.set(state, texts.has(state) && texts.get(state) !== text ? undefined : text);
  for (const [state, text] of texts) state.text = text;
}

function follow(stages: Stage[], start: number, step: Direction, first: Text): Found {
  const origin = stages[start]?.state;
  const confirmed: Found = [];
  let waiting = origin && origin.text === undefined ? [origin] : [];
  let trails: Trails = new Map([[first, waiting.map(() => first)]]);
  let [isPastGap, isUnsure] = [waiting.length > 0, false];
  /** Those reached before any doubt. They stand too, unless a misfit also comes before any. */
  let undoubted: Found = [];
  const confirm = (text: Text | undefined): boolean => {
    const trail = text === undefined ? undefined : trails.get(text);
    if (text === undefined || !trail) return false;
    for (const [index, state] of waiting.entries()) confirmed.push([state, trail[index]]);
    [waiting, undoubted, trails, isPastGap, isUnsure] = [[], [], new Map([[text, []]]), false, false];
    return true;
  };

  for (let index = start + step; ; index += step) {
    const [stage, link] = [stages[index], stages[step === 1 ? index : index + 1]?.link];
    if (!stage || !link) return [...confirmed, ...undoubted];
    const { state, isAfterCommit } = stage;
    // The commit was made in the time that this link stands for.
    if (step === 1 && isAfterCommit) confirm(state.committed);
    const crossed = crossAll(trails, link, state, step);
    if (!crossed) return [...confirmed, ...undoubted];
    trails = crossed;
    waiting.push(state);
    isPastGap ||= link.between === 'gap';
    isUnsure ||= isUnsureOf(link, step);
    if (confirm(state.text)) return confirmed;
    const [text] = trails.keys();
    if (text === undefined || state.text !== undefined)
      return isPastGap || isUnsure ? [...confirmed, ...undoubted] : confirmed;

    if (!isPastGap && !isUnsure) undoubted.push([state, text]);
    if (state.outline && isPastGap && !isUnsure) confirm(text);
    if (step === -1 && (isAfterCommit || !isUnsure)) confirm(state.committed);
  }
}

const isUnsureOf = ({ unsure }: ChainLink, step: Direction): boolean =>
  !!unsure?.includes(step === 1 ? 'after' : 'before');

/** Undefined where what lies across cannot be told. */
function crossAll(trails: Trails, link: ChainLink, far: State, step: Direction): Trails | undefined {
  const next: Trails = new Map();
  for (const [near, trail] of trails) {
    const crossed = across(link, near, step);
    if (crossed === undefined) return undefined;
    if (crossed === MISFIT) continue;
    const texts = crossed && isUnsureOf(link, step) ? [crossed, withOtherEnd(crossed)] : [crossed];
    for (const text of texts.filter((it) => fits(far, it))) {
      const other = next.get(text);
      const agreed = other ? trail.map((it, index) => (it === other[index] ? it : undefined)) : trail;
      next.set(text, [...agreed, text]);
    }
  }
  return next;
}

const withOtherEnd = (text: string): string => (text.endsWith('\n') ? withoutLastEnd(text) : `${text}\n`);
