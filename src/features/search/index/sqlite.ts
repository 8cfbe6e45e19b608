// The little of `node:sqlite` that the index uses. Node has it from version 22.13.

export type Value = string | number | Uint8Array | null;

export interface Statement {
  run(...values: Value[]): unknown;
  get(...values: Value[]): unknown;
  all(...values: Value[]): unknown[];
}

export interface Database {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

export type OpenDatabase = (path: string) => Database;

/** Undefined where Node has no SQLite, or one without full-text search. */
export function findSqlite(): OpenDatabase | undefined {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is only put back
  const { emitWarning } = process;
  // Node calls the module experimental, on standard error, where our own messages go.
  process.emitWarning = () => undefined;
  try {
    const { DatabaseSync } = process.getBuiltinModule('node:sqlite') as {
      DatabaseSync: new (path: string) => Database;
    };
    const probe = new DatabaseSync(':memory:');
    probe.exec(`CREATE VIRTUAL TABLE probe USING fts5(text, content='', contentless_delete=1)`);
    probe.close();
    return (path) => new DatabaseSync(path);
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}
