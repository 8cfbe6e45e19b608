// The search of every session: by the index where there can be one, and otherwise by reading them all.
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Surroundings } from '../../formats/reader';
import { listCaughtUp, unreadable } from '../../ingest/found/catch-up';
import type { KnownSession } from '../../ingest/found/every-session';
import { factsOf } from '../../ingest/found/naming';
import type { SessionStore } from '../../sessions/session-store';
import { causeOf } from '../../tree/errors';
import { inProjectOf, learnProject } from '../../workspace/projects';
import type { Proposal } from './in-session';
import type { Query } from './index/query';
import { BestHits, type Hit, inWantedProject, judge } from './index/ranking';
import { type IndexedSession, type ReadSummary, SearchIndex } from './index/search-index';
import { findSqlite } from './index/sqlite';
import { type Progress, updateIndex } from './indexing';

const SHOW_EVERY_MS = 700;
/** An update with little to do ends within this, and then the first results are the last. */
const WAIT_MS = 30;

export interface Results {
  hits: Hit[];
  /** How far the reading of sessions has come, while more results may follow. */
  progress?: Progress;
  /** What could not be searched, and why. */
  problems: string[];
  /** Why the sessions could not be listed. The hits are then only those that the index had before. */
  failure?: string;
}

export class Searcher {
  private open = findSqlite();
  private index: SearchIndex | undefined;
  private sources: Promise<KnownSession[]> = Promise.resolve([]);
  private listed: KnownSession[] = [];
  private indexed = new Map<string, IndexedSession>();
  private progress: Progress | undefined;
  private updating = Promise.resolve();
  private surroundings: Surroundings | undefined;
  private wasRebuilt = false;
  private problems: string[] = [];
  private failure: string | undefined;

  /** With `dist`, the folder of the build, a large index is built on several threads. */
  constructor(
    private readonly store: SessionStore,
    private readonly dist?: string,
  ) {}

  /** Looks for what is new, also in other agents' folders if told where. Searches may go on meanwhile. */
  refresh(surroundings: Surroundings | undefined): Promise<void> {
    this.surroundings = surroundings;
    this.progress ??= { done: 0, total: 0 };
    const updating = this.updating.then(() => this.update());
    return (this.updating = updating).finally(() => {
      if (this.updating === updating) this.progress = undefined;
    });
  }

  /** The results so far, again and again. The last has no `progress`. */
  async *search(typed: Query, limit: number, signal?: AbortSignal): AsyncGenerator<Results> {
    const { project } = typed.filters;
    const folder = project && isAbsolute(project) ? project : null;
    await learnProject(this.store.home, folder);
    const located = (): Query => {
      if (folder === null) return typed;
      const sessionIds = this.listed.filter(inProjectOf(this.store.home, [folder])).map(({ id }) => id);
      return { ...typed, filters: { ...typed.filters, sessionIds } };
    };
    for (let wait = WAIT_MS; this.open && !signal?.aborted; wait = SHOW_EVERY_MS) {
      if (this.progress) await Promise.race([this.updating, sleep(wait, undefined, { ref: false })]);
      const hits = this.lookUp(located(), limit);
      if (!hits) continue;
      const { progress, problems, failure } = this;
      yield { hits, progress, problems, failure };
      if (!progress) return;
    }
    await this.updating;
    yield* this.scan(located(), limit, signal);
  }

  /** The turns of a stored session that have these words, as of the `size` that it had when it was indexed. */
  turnsIn(sessionId: string, query: Query): Proposal | undefined {
    const size = this.indexed.get(sessionId)?.size;
    if (!this.index || size === undefined || query.terms.length === 0) return undefined;
    return { turnIds: this.index.turnIdsIn(sessionId, query), size };
  }

  close(): void {
    this.index?.close();
    this.index = undefined;
  }

  private async update(): Promise<void> {
    const { store, dist } = this;
    const behind: string[] = [];
    const list = async (): Promise<KnownSession[]> =>
      (this.listed = await (this.sources = listCaughtUp(store, this.surroundings, (it) => behind.push(it))));
    // An earlier list's failure is not to be taken for this update's.
    [this.failure, this.sources] = [undefined, Promise.resolve([])];
    while (this.open) {
      try {
        const index = (this.index ??= new SearchIndex(this.open, store.home.search));
        this.indexed = await updateIndex(store.home, index, {
          list,
          dist,
          onProgress: (it) => (this.progress = it),
        });
        this.problems = [
          ...behind,
          ...[...this.indexed].flatMap(([id, { problem }]) => (problem ? unreadable(id, problem) : [])),
        ];
        return;
      } catch (error) {
        // A list that cannot be had is no fault of the index, which still answers for what it has.
        const isListed = await this.sources.then(Boolean, () => false);
        if (isListed) this.giveUpIndex(error);
        else return void (this.failure = `The sessions cannot be listed: ${causeOf(error)}.`);
      }
    }
    // The scan reports a list that cannot be had.
    await list().catch(() => undefined);
  }

  /** Undefined when the index has failed. It is then on its way to being replaced, or has been given up. */
  private lookUp(query: Query, limit: number): Hit[] | undefined {
    if (!this.open) return undefined;
    try {
      const hits = this.index?.find(query, limit) ?? [];
      return toldApart(hits, this.indexed).filter(({ sessionId }) => !this.store.wasDeleted(sessionId));
    } catch (error) {
      // An update that is under way may be about to mend it.
      if (!this.progress) {
        this.giveUpIndex(error);
        void this.refresh(this.surroundings);
      }
      return undefined;
    }
  }

  /** An index that fails is built afresh. If that one fails too, the fault is the disk's. */
  private giveUpIndex(error: unknown): void {
    try {
      this.close();
      SearchIndex.discard(this.store.home.search);
      if (this.wasRebuilt) throw error;
      this.wasRebuilt = true;
    } catch {
      this.open = undefined;
      this.problems = [`The search index cannot be kept (${causeOf(error)}), so every session is read.`];
    }
  }

  private async *scan(query: Query, limit: number, signal?: AbortSignal): AsyncGenerator<Results> {
    const [sources, { readPassages }] = await Promise.all([this.sources, import('./reading')]);
    const best = new BestHits(limit);
    const problems = [...this.problems];
    const [summaries, isWanted] = [new Map<string, ReadSummary>(), inWantedProject(query.filters)];
    let shownAt = Date.now();
    for (const [done, source] of sources.entries()) {
      const facts = factsOf(source);
      if (!isWanted(facts)) continue;
      const summary: ReadSummary = {};
      summaries.set(source.id, summary);
      for await (const passage of readPassages(this.store.home, source, summary)) {
        if (signal?.aborted) return;
        best.add(judge(passage, facts, query));
      }
      if (summary.problem) problems.push(unreadable(source.id, summary.problem));
      if (Date.now() - shownAt < SHOW_EVERY_MS) continue;
      yield { hits: best.ranked(), progress: { done, total: sources.length }, problems };
      shownAt = Date.now();
    }
    if (!signal?.aborted) yield { hits: toldApart(best.ranked(), summaries), problems };
  }
}

const toldApart = (hits: Hit[], summaries: Map<string, ReadSummary>): Hit[] =>
  hits.map((hit) =>
    summaries.get(hit.sessionId)?.ambiguousIds?.includes(hit.turnId) ? { ...hit, isAmbiguous: true } : hit,
  );
