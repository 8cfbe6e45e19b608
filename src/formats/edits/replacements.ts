// Edits that put one text in the place of another.
import { structuredPatch } from 'diff';
import { type Crossing, MISFIT, type Side } from './edit';

export interface Replacement {
  old: string;
  new: string;
  isEverywhere?: boolean;
}

/** Whether two texts agree with the numbered lines that the tool showed of them. */
export type Witness = (before: string, after: string) => boolean;

const MOST_PLACES = 200;

/** Tools that match loosely do so only where nothing matches exactly, so one exact match is what they did. */
export function replacing(replacements: Replacement[], agrees: Witness = () => true): Crossing {
  return (before) => {
    let text = before;
    for (const replacement of replacements) {
      const parts = replacement.old ? text.split(replacement.old) : [text];
      if (parts.length === 1 || (parts.length > 2 && !replacement.isEverywhere)) return MISFIT;
      text = parts.join(replacement.new);
    }
    return agrees(before, text) ? text : MISFIT;
  };
}

/** Tries each place where the new text stands. The witness has to rule out a loose match, and all places but one. */
export function unreplacing(replacements: Replacement[], agrees: Witness = () => true): Crossing {
  return (after) => {
    let candidates = [after];
    for (const { old, new: inserted, isEverywhere } of replacements.toReversed()) {
      if (!inserted || isEverywhere) return undefined;
      const places = candidates.flatMap((text) => placesOf(inserted, text).map((at) => ({ text, at })));
      if (places.length > MOST_PLACES) return undefined;
      candidates = places.map(({ text, at }) => text.slice(0, at) + old + text.slice(at + inserted.length));
    }
    const fitting = new Set(candidates.filter((before) => replacing(replacements, agrees)(before) === after));
    return fitting.size > 1 ? undefined : ([...fitting][0] ?? MISFIT);
  };
}

function placesOf(part: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(part); at !== -1; at = text.indexOf(part, at + 1)) places.push(at);
  return places;
}

export interface ShownLine {
  side: Side;
  number: number;
  text: string;
}

export function witnessOf(shown: ShownLine[], asShown = (line: string): string => line): Witness {
  return (before, after) => {
    const lines = { before: before.split('\n'), after: after.split('\n') };
    return shown.every(({ side, number, text }) => {
      const line = lines[side][number - 1];
      return line !== undefined && asShown(line) === asShown(text);
    });
  };
}

/** They have no line numbers, as a replacement does not say where it was made. */
export function hunksOf(replacements: Replacement[]): string {
  const hunks = replacements.flatMap(
    (it) =>
      structuredPatch('', '', `${it.old}\n`, `${it.new}\n`, '', '', { maxEditLength: 2000 })?.hunks ?? [],
  );
  return hunks.map(({ lines }) => `@@\n${lines.join('\n')}\n`).join('');
}
