const FIRST = Number(process.env.SEED ?? 1);
export const SEEDS = Number(process.env.SEEDS ?? (process.env.MODE === 'thorough' ? 2000 : 8));

/** Each of `telling` once found a fault. */
export const seedsWith = (telling: number[]) => [
  ...new Set([
    ...Array.from({ length: SEEDS }, (_, index) => FIRST + index),
    ...(process.env.SEED ? [] : telling),
  ]),
];
