import { existsSync } from 'node:fs';
import type { FoundSession } from '../../formats/finder';
import { type AgentFile, agentFiles, sessionsIn } from '../../formats/finders';
import type { Surroundings } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import { causeOf } from '../../tree/errors';
import type { ReadOptions } from '../import/incoming';
import { keep, keptIdOf } from './keep';
import { type LedgerRow, readLedger, saveLedger } from './ledger';
import { passOnThread } from './pass-on-thread';
import { type SyncReport, Tally } from './tally';

export interface PassOptions extends ReadOptions {
  /** For a sync that nobody waits for: the files that have failed, which are left until they change. */
  failedStamps?: Map<string, string>;
  /** The bundle of `worker.ts`. Without it, any amount of work is done on this thread. */
  script?: string;
}

/** Of files that are new to the store. More takes seconds, in which the editor has other things to do. */
const MOST_BYTES_HERE = 16 * 1024 * 1024;

/** A hook records a turn's files only after the agent has written the turn. */
const HOOKS_DONE_MS = 60_000;
/** The stamp of what has to be looked at again, changed or not. */
const UNSETTLED = '';

const bytesOf = (files: AgentFile[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

/** One sync's way through the agents' files. Its caller holds the lock. */
export class Pass {
  private readonly tally = new Tally();

  constructor(
    private readonly store: SessionStore,
    private readonly options: PassOptions,
  ) {}

  async run(surroundings: Surroundings): Promise<SyncReport> {
    const { home } = this.store;
    const { onProgress, failedStamps, script } = this.options;
    const [files, ledger, ids] = await Promise.all([
      agentFiles(surroundings),
      readLedger(home),
      home.sessionIds(),
    ]);
    const stored = new Set(ids);
    const changed = files.filter(
      (file) =>
        !this.isKept(file, ledger.get(file.path), stored) && failedStamps?.get(file.path) !== file.stamp,
    );
    if (changed.length === 0) return this.tally.report;

    if (script && bytesOf(changed.filter(({ path }) => !ledger.has(path))) > MOST_BYTES_HERE)
      return passOnThread(script, this.store, surroundings, this.options);

    const total = bytesOf(changed) + 1;
    let done = 0;
    try {
      for (const { file, sessions } of await this.described(changed)) {
        ledger.set(file.path, await this.keepAll(file, sessions, ledger.get(file.path)));
        onProgress?.((done += file.bytes) / total);
      }
    } finally {
      await saveLedger(
        home,
        files.flatMap(({ path }) => ledger.get(path) ?? []),
      );
    }
    return this.tally.report;
  }

  /** A session that was passed over as deleted wants what it missed, if it is brought back. */
  private isKept({ stamp }: AgentFile, row: LedgerRow | undefined, stored: Set<string>): boolean {
    const isKept =
      row?.stamp === stamp &&
      row.kept.every(({ id, stamp }) => (stored.has(id) ? stamp !== UNSETTLED : this.store.wasDeleted(id)));
    if (isKept) for (const { id } of row.kept) if (stored.has(id)) this.tally.count(id, 'unchanged');
    return isKept;
  }

  /** Newest first, but a hand-back comes after the session that it joins. */
  private async described(files: AgentFile[]): Promise<{ file: AgentFile; sessions: FoundSession[] }[]> {
    const described: { file: AgentFile; sessions: FoundSession[] }[] = [];
    for (const file of files.sort((a, b) => b.updatedAt - a.updatedAt)) {
      this.options.signal?.throwIfAborted();
      const sessions = await sessionsIn(file).catch((error: unknown) => this.fail(file, error));
      if (sessions) described.push({ file, sessions });
    }
    return described.sort((a, b) => Number(!!a.sessions[0]?.origin) - Number(!!b.sessions[0]?.origin));
  }

  private async keepAll(file: AgentFile, sessions: FoundSession[], before?: LedgerRow): Promise<LedgerRow> {
    const { store, options } = this;
    const row: LedgerRow = { path: file.path, stamp: file.stamp, kept: [] };
    for (const found of sessions) {
      options.signal?.throwIfAborted();
      const id = keptIdOf(store, found);
      const isKept =
        store.has(id) && before?.kept.some((kept) => kept.id === id && kept.stamp === found.stamp);
      const keeping = isKept
        ? 'unchanged'
        : await keep(store, found, { signal: options.signal }).catch((error: unknown) =>
            this.fail(file, error),
          );
      if (keeping) this.tally.count(id, keeping);

      const awaitsHook = Date.now() - found.updatedAt < HOOKS_DONE_MS && existsSync(store.home.records);
      if (!keeping || keeping === 'held' || awaitsHook) row.stamp = UNSETTLED;
      else if (keeping !== 'none') row.kept.push({ id, stamp: found.stamp });
      else if (store.wasDeleted(id)) row.kept.push({ id, stamp: UNSETTLED });
    }
    return row;
  }

  private fail({ path, stamp }: AgentFile, error: unknown): undefined {
    this.options.signal?.throwIfAborted();
    this.tally.failures.push({ path, message: causeOf(error) });
    this.options.failedStamps?.set(path, stamp);
  }
}
