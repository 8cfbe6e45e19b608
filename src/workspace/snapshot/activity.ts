// Who is at work in which folder, and what they have written, across processes. Paths here are whole.
import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { JsonFolder } from '../../store/json-folder';
import { isAlive } from '../../store/process';
import type { FileChange } from '../../tree/entries';
import { pathWithin } from '../paths';
import { storedChange } from './stored';

const worker = z.object({
  path: z.string(),
  /** While a call that may write is running: when that began. */
  since: z.optional(z.number()),
  /** Either may end without a word. A process works while it lives, and an agent while its transcript grows. */
  pid: z.optional(z.number()),
  transcript: z.optional(z.string()),
});
export type Worker = z.infer<typeof worker>;

/** `by` is a worker's key, `USER` or `RESTORE`. */
const writing = z.object({ by: z.string(), changes: z.array(storedChange) });
export type NotedWrite = z.infer<typeof writing>;

export const [USER, RESTORE] = ['user', 'restore'];
/** A worker's note that stays is that of a run which was killed, and waits to be settled. */
const KEPT_DAYS = { workers: 90, writings: 3 };

const overlap = (a: string, b: string): boolean => (pathWithin(a, b) ?? pathWithin(b, a)) !== undefined;

export class FolderActivity {
  private readonly workers: JsonFolder<Worker>;
  private readonly writings: JsonFolder<NotedWrite>;

  constructor(home: Home) {
    this.workers = new JsonFolder(home, 'workers', worker);
    this.writings = new JsonFolder(home, 'writes', writing);
  }

  noteWorker(key: string, worker: Worker): Promise<void> {
    return this.workers.write(key, worker);
  }

  worker(key: string): Promise<Worker | undefined> {
    return this.workers.read(key);
  }

  async removeWorker(key: string): Promise<void> {
    await Promise.all([this.workers.remove(key), rm(this.deathMarkOf(key), { force: true })]);
  }

  /** A file for a worker's watchdog to make, if its process is killed. */
  deathMarkOf(key: string): string {
    return join(this.workers.folder, `${key}.killed`);
  }

  /** Those who are at work in a place, or were when they were last heard of. */
  async workersAround(path: string, but?: string): Promise<Worker[]> {
    const keys = (await this.workers.keys()).filter((key) => key !== but);
    const all = await Promise.all(keys.map((key) => this.workers.read(key)));
    return all.filter((it) => it !== undefined).filter((it) => overlap(it.path, path));
  }

  /** Whether another's call may have been writing there since then, and has not said what. */
  async hadCompany(key: string, path: string, since: number): Promise<boolean> {
    const others = await this.workersAround(path, key);
    return others.some((it) => it.since !== undefined && lastActive(it) > since);
  }

  async noteWriting(by: string, root: string, changes: FileChange[]): Promise<void> {
    if (changes.length === 0) return;
    const whole = changes.map((change) => ({ ...change, path: join(root, change.path) }));
    await this.writings.write(`${Date.now()}-${process.hrtime.bigint()}-${process.pid}`, {
      by,
      changes: whole,
    });
  }

  /** Oldest first, with paths from the folder. */
  async writingsSince(root: string, time: number, but?: string): Promise<NotedWrite[]> {
    const keys = (await this.writings.keys()).filter((key) => parseInt(key) >= time).sort();
    const all = await Promise.all(keys.map((key) => this.writings.read(key)));
    const inFolder = (change: FileChange): FileChange[] => {
      const path = pathWithin(root, change.path);
      return path ? [{ ...change, path }] : [];
    };
    return all.flatMap((it) =>
      it && it.by !== but ? { by: it.by, changes: it.changes.flatMap(inFolder) } : [],
    );
  }

  async forgetOld(): Promise<void> {
    await this.workers.removeOlderThan(KEPT_DAYS.workers);
    await this.writings.removeOlderThan(KEPT_DAYS.writings);
  }
}

function lastActive({ since = 0, pid, transcript }: Worker): number {
  try {
    if (transcript) return Math.max(since, statSync(transcript).mtimeMs);
  } catch {
    return since;
  }
  return pid && isAlive(pid) ? Date.now() : since;
}
