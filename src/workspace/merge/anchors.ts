// The lines by which two texts are held against each other.

/** Where a line is in two texts. */
export type Anchor = [from: number, to: number];

/** Two texts whose lines are equal where they can be the same line. */
export interface Comparable {
  from: string[];
  to: string[];
  anchors: Anchor[];
}

/** The lines with a word that each text has just once, in the order of the first. */
export function anchorsOf(from: string[], to: string[]): Anchor[] {
  const placesIn = (lines: string[]): Map<string, number> => {
    const places = new Map<string, number>();
    for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? -1 : at);
    return places;
  };
  const [inTo, anchors] = [placesIn(to), [] as Anchor[]];
  for (const [line, at] of placesIn(from)) {
    const other = inTo.get(line) ?? -1;
    if (at >= 0 && other >= 0 && /\w/.test(line)) anchors.push([at, other]);
  }
  return anchors;
}
