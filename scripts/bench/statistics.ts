export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

type Measure = () => Promise<object>;
type Medians<Measures extends Record<string, Measure>> = {
  [Name in keyof Measures]: Awaited<ReturnType<Measures[Name]>>;
};

/** Runs the measures in turn, round after round, so that a slow spell hits all alike. Gives each figure's median. */
export async function alternate<Measures extends Record<string, Measure>>(
  rounds: number,
  measures: Measures,
): Promise<Medians<Measures>> {
  const runs = Object.entries(measures).map(([name, measure]) => ({
    name,
    measure,
    results: [] as object[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { measure, results } of runs) results.push(await measure());
  }
  return Object.fromEntries(runs.map(({ name, results }) => [name, mediansOf(results)])) as Medians<Measures>;
}

function mediansOf(results: object[]): Record<string, number> {
  const figures = results as Record<string, number>[];
  return Object.fromEntries(
    Object.keys(figures[0] ?? {}).map((key) => [key, median(figures.map((result) => result[key] ?? NaN))]),
  );
}
