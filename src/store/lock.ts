// One writer per session. The kernel lock decides; two small files beside it only carry messages.
import { existsSync, fstatSync, statSync, writeFileSync } from 'node:fs';
import { type FileHandle, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { BusyError } from '../tree/errors';
import { parseJson } from '../tree/json';
import { previewOf } from '../tree/text';
import { PRIVATE_FILE } from './durable';
import { lockFile } from './file-lock';
import type { Home } from './home';

/** Long enough to outlast someone looking at the lock, or a command line's single write. */
const ATTEMPTS = 12;
const ATTEMPT_PAUSE_MS = 20;
/** A request is renewed while its sender waits, so an older one is from a sender that has gone. */
const REQUEST_LIFETIME_MS = 3000;

const holder = z.object({
  name: z.string(),
  pid: z.number(),
  host: z.string(),
  /** The turn whose reply is streaming. */
  runningTurnId: z.string().optional(),
  /** Those that are being answered in scratch copies. */
  copyTurnIds: z.array(z.string()).optional(),
});
export type Holder = z.infer<typeof holder>;

export class HeldError extends BusyError {
  constructor(readonly holder: Holder | undefined) {
    super(`This session is held by ${describeHolder(holder)}.`);
  }
}

export function describeHolder(holder: Holder | undefined): string {
  if (!holder) return 'another process';
  return previewOf(`${holder.name} (process ${holder.pid} on ${holder.host})`, 200);
}

export class SessionLock {
  private constructor(
    private readonly home: Home,
    readonly id: string,
    private readonly name: string,
    private readonly file: FileHandle,
  ) {}

  static async acquire(home: Home, id: string, name: string): Promise<SessionLock> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const file = await lockFile(home.lockFile(id, 'lock'));
      const lock = file && new SessionLock(home, id, name, file);
      if (lock?.isIntact) {
        lock.announce();
        // The request may be this process's own, and anyone else's is renewed.
        const request = home.lockFile(id, 'wanted');
        if (existsSync(request)) await rm(request, { force: true }).catch(ignore);
        return lock;
      }
      await file?.close();
      await sleep(ATTEMPT_PAUSE_MS);
    }
    throw new HeldError(await readHolder(home, id));
  }

  /** Tells others who holds the session. */
  announce(running: Pick<Holder, 'runningTurnId' | 'copyTurnIds'> = {}): void {
    const note: Holder = { name: this.name, pid: process.pid, host: hostname(), ...running };
    try {
      writeFileSync(this.home.lockFile(this.id, 'holder'), JSON.stringify(note), { mode: PRIVATE_FILE });
    } catch {
      // The lock holds without it.
    }
  }

  /** False once someone has deleted the lock's file: another process could then lock a new one. */
  get isIntact(): boolean {
    return isNamed(this.file, this.home.lockFile(this.id, 'lock'));
  }

  async isWanted(): Promise<boolean> {
    const request = await stat(this.home.lockFile(this.id, 'wanted')).catch(ignore);
    return request !== undefined && Date.now() - request.mtimeMs < REQUEST_LIFETIME_MS;
  }

  async release(): Promise<void> {
    try {
      if (this.isIntact) await rm(this.home.lockFile(this.id, 'holder'), { force: true });
    } catch {
      // A note without a lock counts for nothing.
    }
    // The lock goes with its descriptor whatever `close` says, and the work under it is done.
    await this.file.close().catch(ignore);
  }
}

/** Who holds the session now. A note left by a dead process does not count. */
export async function holderOf(home: Home, id: string): Promise<Holder | undefined> {
  if (!existsSync(home.lockFile(id, 'holder'))) return undefined;
  try {
    const probe = await lockFile(home.lockFile(id, 'lock'), { shared: true });
    await probe?.close();
    return probe ? undefined : await readHolder(home, id);
  } catch {
    // Where nobody can lock, nobody holds.
    return undefined;
  }
}

/** Removes the notes of dead processes, and the lock files of sessions that are gone. */
export async function sweepLocks(home: Home): Promise<void> {
  const stored = new Set(await home.sessionIds());
  const gone = (await home.lockedIds('lock')).filter((id) => !stored.has(id));
  for (const id of new Set([
    ...gone,
    ...(await home.lockedIds('holder')),
    ...(await home.lockedIds('wanted')),
  ])) {
    const file = await lockFile(home.lockFile(id, 'lock'));
    if (!file) continue;
    try {
      // Another sweep may have removed the file that was just locked.
      if (!isNamed(file, home.lockFile(id, 'lock'))) continue;
      for (const kind of ['holder', 'wanted'] as const) await rm(home.lockFile(id, kind), { force: true });
      if (!existsSync(home.journal(id))) await rm(home.lockFile(id, 'lock'), { force: true });
    } finally {
      await file.close();
    }
  }
}

function isNamed(file: FileHandle, path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(file.fd).ino;
}

/** Keeps asking the holder to let go until `claim` gets the lock. */
export async function requestTakeOver(
  home: Home,
  id: string,
  claim: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const request = home.lockFile(id, 'wanted');
  try {
    for (;;) {
      try {
        return await claim();
      } catch (error) {
        if (!(error instanceof HeldError) || signal.aborted) throw error;
      }
      await writeFile(request, String(process.pid), { mode: PRIVATE_FILE });
    }
  } finally {
    await rm(request, { force: true });
  }
}

async function readHolder(home: Home, id: string): Promise<Holder | undefined> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const bytes = await readFile(home.lockFile(id, 'holder')).catch(ignore);
    // An empty note is one that its holder is rewriting.
    if (bytes?.length !== 0) return bytes && holder.safeParse(parseJson(bytes.toString())).data;
    await sleep(ATTEMPT_PAUSE_MS);
  }
  return undefined;
}

const ignore = (): undefined => undefined;
