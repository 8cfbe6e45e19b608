// Other agents' formats change often, so a field of an unexpected type is absent, never fatal.
import * as z from 'zod';

/** Missing, null and mistyped all become undefined. */
export const maybe = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

export const maybeText = maybe(z.string());

/** The items that fit. Anything but an array is an empty list. */
export const listOf = <Schema extends z.ZodType>(item: Schema): z.ZodType<z.output<Schema>[]> =>
  z
    .array(maybe(item))
    .catch([])
    .transform((items) => items.filter((value): value is z.output<Schema> => value !== undefined));

/** No session is older than 1973 in milliseconds, or later than the year 5000 in seconds. */
const SECONDS_BELOW = 1e11;
/** The end of what a `Date` can hold. */
const LAST_DATE = 8.64e15;

/** Milliseconds since 1970, from an ISO date, seconds or milliseconds. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : value;
  if (typeof time !== 'number' || !(time > 0)) return undefined;
  return time > LAST_DATE ? undefined : time < SECONDS_BELOW ? Math.round(time * 1000) : Math.trunc(time);
}

export const maybeTime = z.unknown().optional().transform(timeOf);

export const fits = (schema: z.ZodType, value: unknown): boolean => schema.safeParse(value).success;

const tagged = z.object({ type: maybeText, kind: maybeText });

/** Names a record for a `skipped` event. */
export function kindOf(value: unknown): string {
  const tags = tagged.safeParse(value).data;
  return tags?.type ?? tags?.kind ?? 'unknown';
}
