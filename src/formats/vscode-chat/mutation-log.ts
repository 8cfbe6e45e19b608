// A stored chat as a log of changes to one JSON value.
import * as z from 'zod';
import { maybe, maybeText } from '../common/schemas';

const key = z.union([z.int().nonnegative(), z.string().refine((name) => !UNSAFE_KEYS.has(name))]);
const UNSAFE_KEYS = new Set(['__proto__', 'constructor', 'prototype']);

const [REPLACE, SET, SPLICE, REMOVE] = [0, 1, 2, 3] as const;
const mutation = z.union([
  z.object({ kind: z.literal(REPLACE), v: z.looseObject({}) }),
  z.object({ kind: z.literal([SET, REMOVE]), k: z.array(key).min(1), v: z.unknown().optional() }),
  z.object({
    kind: z.literal(SPLICE),
    k: z.array(key).min(1),
    v: z.array(z.unknown()).nullish(),
    i: z.int().nonnegative().nullish(),
  }),
]);
type Mutation = z.infer<typeof mutation>;

export const logStart = z.object({ kind: z.literal(REPLACE), v: z.looseObject({}) });

export interface PlacedRequest {
  id: string;
  parentId: string | null;
  value: unknown;
}

const identified = maybe(z.object({ requestId: maybeText }));

/** The requests from `start` on, each the child of the one before. */
export function placeRequests(requests: unknown[], start = 0): PlacedRequest[] {
  const idAt = (index: number): string => identified.parse(requests[index])?.requestId ?? `request-${index}`;
  return requests.slice(start).map((value, offset) => {
    const index = start + offset;
    return { id: idAt(index), parentId: index > 0 ? idAt(index - 1) : null, value };
  });
}

export class MutationLog {
  state: Record<string, unknown> = {};
  private readonly removed: PlacedRequest[] = [];

  /** False for a line that is no change, or changes something that is not there. */
  apply(line: unknown): boolean {
    const change = mutation.safeParse(line).data;
    if (!change) return false;
    for (const request of placeRequests(this.requests, firstRemoved(change))) this.removed.push(request);
    if (change.kind === REPLACE) {
      this.state = change.v;
      return true;
    }

    const name = change.k.at(-1) ?? '';
    const holder = change.k.slice(0, -1).reduce<unknown>(member, this.state);
    if (typeof holder !== 'object' || holder === null) return false;
    if (Array.isArray(holder) && (typeof name !== 'number' || name > holder.length)) return false;
    if (change.kind !== SPLICE) return Reflect.set(holder, name, change.kind === SET ? change.v : undefined);

    const current = member(holder, name);
    const list = isList(current) ? current : [];
    list.splice(change.i ?? list.length);
    for (const item of change.v ?? []) list.push(item);
    return Reflect.set(holder, name, list);
  }

  get requests(): unknown[] {
    const { requests } = this.state;
    return isList(requests) ? requests : [];
  }

  /** Those that an edit or a retry cut off too. A request that was written again counts as last written. */
  everyRequest(): PlacedRequest[] {
    const all = [...this.removed, ...placeRequests(this.requests)];
    return [...new Map(all.map((request) => [request.id, request])).values()];
  }
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value);

function member(holder: unknown, name: string | number): unknown {
  const isOwn = typeof holder === 'object' && holder !== null && Object.hasOwn(holder, name);
  return isOwn ? Reflect.get(holder, name) : undefined;
}

function firstRemoved(change: Mutation): number {
  if (change.kind === REPLACE) return 0;
  if (change.k.length !== 1 || change.k[0] !== 'requests') return Infinity;
  return change.kind === SPLICE ? (change.i ?? Infinity) : 0;
}
