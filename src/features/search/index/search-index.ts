// The full-text index: a cache of passages, which any number of processes read and one at a time writes, on several threads.
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { SessionFacts } from '../../../ingest/found/naming';
import { PRIVATE_FILE } from '../../../store/durable';
import { DAY_MS } from '../../../tree/durations';
import { FIELDS } from './entry-text';
import { findHits, findTurnIds } from './index-reader';
import { INDEX_VERSION, rowOf, SAID, SCHEMA, SETTINGS } from './index-schema';
import type { Passage } from './passages';
import type { Query } from './query';
import type { Hit } from './ranking';
import type { Database, OpenDatabase, Statement } from './sqlite';

/** Each commit makes a segment that has to be merged, so commits are few. A crash loses only this much work. */
const BATCH = { ms: 2000, characters: 3_000_000 };

const IDS_PER_DAY = 4096;
/** A file may give any number for a time. */
const LAST_DAY = 100_000;

const lastId = z.object({ id: z.number().nullable() });
const known = z.array(z.object({ sessionId: z.string(), stamp: z.string(), summary: z.string() }));
const hashes = z.array(z.object({ id: z.number(), hash: z.string() }));

/** What is known of a session only once it has been read to its end. */
const summary = z.object({
  problem: z.string().optional(),
  /** The turns whose number another has too. */
  ambiguousIds: z.array(z.string()).optional(),
  /** How many entries its journal had. */
  size: z.number().optional(),
});

export type ReadSummary = z.infer<typeof summary>;
export type IndexedSession = ReadSummary & { stamp: string };

export class SearchIndex {
  private readonly database: Database;
  private readonly statements = new Map<string, Statement>();
  private batch: { writes: (() => unknown)[]; characters: number; begunAt: number } | undefined;

  constructor(open: OpenDatabase, folder: string) {
    const path = join(folder, `index-${INDEX_VERSION}.sqlite`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(path)) SearchIndex.discard(folder, INDEX_VERSION);
    // SQLite gives its other files the mode of this one.
    closeSync(openSync(path, 'a', PRIVATE_FILE));
    this.database = open(path);
    try {
      this.database.exec(SETTINGS);
      // Making it writes, and would have to wait for a window that is indexing.
      if (!this.sql(`SELECT 1 FROM sqlite_schema WHERE name = 'said'`).get()) this.database.exec(SCHEMA);
    } catch (error) {
      this.database.close();
      throw error;
    }
  }

  /** Removes the index of every version, or of those before one. */
  static discard(folder: string, before = Infinity): void {
    for (const name of readdirSync(folder))
      if (Number(/^index-(\d+)\.sqlite/.exec(name)?.[1]) < before)
        rmSync(join(folder, name), { force: true });
  }

  sessions(): Map<string, IndexedSession> {
    const rows = known.parse(this.sql('SELECT sessionId, stamp, summary FROM sessions').all());
    return new Map(
      rows.map((row) => [row.sessionId, { ...summary.parse(JSON.parse(row.summary)), stamp: row.stamp }]),
    );
  }

  find(query: Query, limit: number): Hit[] {
    return findHits(this.database, query, limit);
  }

  turnIdsIn(sessionId: string, query: Query): string[] {
    return findTurnIds(this.database, sessionId, query);
  }

  /** Makes these the session's passages. Those that it has already cost no writing. */
  async replace(facts: SessionFacts, passages: AsyncIterable<Passage>): Promise<void> {
    const { sessionId, title, workspace, path } = facts;
    const rows = this.passagesOf(sessionId);
    const had = new Set(rows.map(({ hash }) => hash));
    const wanted = new Set<string>();
    this.later(() =>
      this.sql(`REPLACE INTO sessions VALUES (?, '', ?, ?, ?, '{}')`).run(sessionId, title, workspace, path),
    );
    for await (const passage of passages) {
      const row = rowOf(passage);
      if (!had.has(row.hash) && !wanted.has(row.hash)) this.add(sessionId, passage, row);
      wanted.add(row.hash);
    }
    for (const { id, hash } of rows) if (!wanted.has(hash)) this.drop(id);
  }

  /** Marks the session as indexed. One whose `replace` was cut short has no stamp, and is read again. */
  stamp(sessionId: string, stamp: string, read: ReadSummary): void {
    const update = this.sql('UPDATE sessions SET stamp = ?, summary = ? WHERE sessionId = ?');
    this.later(() => update.run(stamp, JSON.stringify(read), sessionId));
  }

  remove(sessionId: string): void {
    for (const { id } of this.passagesOf(sessionId)) this.drop(id);
    this.later(() => this.sql('DELETE FROM sessions WHERE sessionId = ?').run(sessionId));
  }

  commit(): void {
    const writes = this.batch?.writes;
    this.batch = undefined;
    if (!writes) return;
    this.database.exec('BEGIN IMMEDIATE');
    for (const write of writes) write();
    this.database.exec('PRAGMA incremental_vacuum; COMMIT');
  }

  /** A window keeps the index open, and with it a log as large as its last writes. */
  emptyLog(): void {
    this.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.database.close();
  }

  private passagesOf(sessionId: string): z.infer<typeof hashes> {
    return hashes.parse(this.sql('SELECT id, hash FROM passages WHERE sessionId = ?').all(sessionId));
  }

  private drop(id: number): void {
    for (const table of ['passages', 'texts', 'words', 'said'])
      this.later(() => this.sql(`DELETE FROM ${table} WHERE rowid = ?`).run(id));
  }

  private add(sessionId: string, passage: Passage, row: ReturnType<typeof rowOf>): void {
    const { turnId, number, time, source, files } = passage;
    const facts = [sessionId, row.hash, turnId, number, time, source, files];
    const { packed, columns: values } = row.content();
    this.later(
      () => {
        const id = this.freeId(time);
        this.sql('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(id, ...facts);
        this.sql('INSERT INTO texts VALUES (?, ?)').run(id, packed);
        for (const [table, columns] of Object.entries({ words: [...FIELDS, 'parts'], said: SAID })) {
          // Node binds a number as a real, and FTS5 takes only an integer.
          this.sql(
            `INSERT INTO ${table} (rowid, ${columns.join()}) VALUES (CAST(? AS INTEGER)${', ?'.repeat(columns.length)})`,
          ).run(id, ...values.slice(0, columns.length));
        }
      },
      values.reduce((sum, { length }) => sum + length, 0),
    );
  }

  /** Ids go by the day, since FTS5 lists its matches by id and can stop after the newest few. */
  private freeId(time: number): number {
    const last = this.sql('SELECT max(id) AS id FROM passages WHERE id BETWEEN ? AND ?');
    for (let day = Math.min(Math.max(0, Math.floor(time / DAY_MS)), LAST_DAY); ; day++) {
      const [from, to] = [day * IDS_PER_DAY, (day + 1) * IDS_PER_DAY - 1];
      const { id } = lastId.parse(last.get(from, to));
      if (id !== to) return id === null ? from : id + 1;
    }
  }

  /** Writes wait in memory, so that other threads can write while this one reads. */
  private later(write: () => unknown, characters = 0): void {
    const batch = (this.batch ??= { writes: [], characters: 0, begunAt: Date.now() });
    batch.writes.push(write);
    batch.characters += characters;
    if (batch.characters > BATCH.characters || Date.now() - batch.begunAt > BATCH.ms) this.commit();
  }

  private sql(text: string): Statement {
    const statement = this.statements.get(text) ?? this.database.prepare(text);
    this.statements.set(text, statement);
    return statement;
  }
}
