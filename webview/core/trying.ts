import type { TryLimits } from '../../src/api/page/views';

/** Importing them would bring the engine into the page, but this type allows only the host's figures. */
export const TRY_LIMITS: TryLimits = { fewestWays: 2, mostWays: 6, usualSeconds: 600, mostSeconds: 86_400 };

/** What was typed as a time limit. Undefined leaves the usual one. */
export const secondsIn = (text: string): number | undefined =>
  Math.min(Number(text.replace(/\D/g, '')), TRY_LIMITS.mostSeconds) || undefined;
