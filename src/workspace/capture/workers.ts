// Who is at work in which folder, across processes. Where two overlap, neither's changes can be told apart.
import { statSync } from 'node:fs';
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { errorCode } from '../../tree/errors';
import { pathWithin } from '../paths';
import { keyFor, Shelf } from './shelf';

const worker = z.object({
  path: z.string(),
  since: z.number(),
  until: z.optional(z.number()),
  /** Either may end without a word. A process works while it lives, and an agent while its transcript grows. */
  pid: z.optional(z.number()),
  transcript: z.optional(z.string()),
});
export type Worker = z.infer<typeof worker>;

const GIVEN_UP_MS = 24 * 60 * 60_000;

const overlap = (a: string, b: string): boolean => (pathWithin(a, b) ?? pathWithin(b, a)) !== undefined;

export class Workers {
  private readonly shelf: Shelf<Worker>;

  constructor(home: Home) {
    this.shelf = new Shelf(home, 'workers', worker);
  }

  note(key: string, worker: Worker): Promise<void> {
    return this.shelf.write(key, worker);
  }

  /** The user saved a file. That matters only to those at work around it now. */
  async noteEditByHand(path: string): Promise<void> {
    const isWatched = [...(await this.all()).values()].some((it) => !it.until && overlap(it.path, path));
    if (isWatched) await this.note(keyFor(path), { path, since: Date.now(), until: Date.now() });
  }

  /** Whether another has worked in the same place since this one began. Those who no longer matter are forgotten. */
  async hadCompany(key: string, { path, since }: Worker): Promise<boolean> {
    const all = [...(await this.all())].map(([key, it]) => ({ key, ...it, last: lastActive(it) }));
    const atWork = all.filter(({ until, last }) => !until && Date.now() - last < GIVEN_UP_MS);
    const horizon = Math.min(since, ...atWork.map((it) => it.since));
    for (const it of all) if (it.last < horizon && !atWork.includes(it)) await this.shelf.remove(it.key);
    return all.some((it) => it.key !== key && it.last > since && overlap(it.path, path));
  }

  private async all(): Promise<Map<string, Worker>> {
    const all = new Map<string, Worker>();
    for (const key of await this.shelf.keys()) {
      const found = await this.shelf.read(key);
      if (found) all.set(key, found);
    }
    return all;
  }
}

function lastActive({ since, until, pid, transcript }: Worker): number {
  if (until) return until;
  try {
    if (transcript) return Math.max(since, statSync(transcript).mtimeMs);
    return pid && process.kill(pid, 0) ? Date.now() : since;
  } catch (error) {
    return errorCode(error) === 'EPERM' ? Date.now() : since;
  }
}
