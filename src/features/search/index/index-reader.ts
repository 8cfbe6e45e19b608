// Answers a query from the index.
import * as z from 'zod';
import { comparablePath } from './folding';
import { expressionFor, unpack } from './index-schema';
import type { Query } from './query';
import { BestHits, comparableAgent, type Hit, inWantedProject, judge } from './ranking';
import type { Database, Value } from './sqlite';
import { type Tier, tiersOf } from './tiers';

const session = z.object({
  sessionId: z.string(),
  title: z.string(),
  workspace: z.string().nullable(),
  path: z.string().nullable(),
});
const stored = session.extend({
  turnId: z.string(),
  number: z.number(),
  time: z.number(),
  source: z.string(),
  files: z.string(),
  packed: z.instanceof(Uint8Array),
});
const candidates = z.array(z.object({ id: z.number() }));

/** Even for one hit, so that there are some to choose from. */
const FEWEST_JUDGED = 30;
const FIRST_BATCH = 120;
/** So many are judged sooner than the index is asked for the start of a word. */
const FEW = 24;

export function findHits(database: Database, query: Query, limit: number): Hit[] {
  const read = database.prepare(
    'SELECT * FROM passages JOIN texts USING (id) JOIN sessions USING (sessionId) WHERE id = ?',
  );
  const best = new BestHits(limit);
  const seen = new Set<number>();
  for (const id of proposed(database, query)) {
    const row = seen.has(id) ? undefined : read.get(id);
    seen.add(id);
    if (!row) continue;
    const { turnId, number, time, source, files, packed, ...facts } = stored.parse(row);
    best.add(judge({ turnId, number, time, source, files, texts: unpack(packed) }, facts, query));
    if (best.size >= limit && seen.size >= FEWEST_JUDGED) break;
  }
  return best.ranked();
}

/** Those of one session that have every word, in no order. */
export function findTurnIds(database: Database, sessionId: string, { terms }: Query): string[] {
  const rows = database
    .prepare(
      'SELECT turnId FROM words CROSS JOIN passages ON id = words.rowid WHERE words MATCH ? AND sessionId = ?',
    )
    .all(expressionFor(terms), sessionId);
  return z
    .array(stored.pick({ turnId: true }))
    .parse(rows)
    .map(({ turnId }) => turnId);
}

/** Tier by tier, and in each the newest first. */
function* proposed(database: Database, query: Query): Generator<number> {
  const conditions = conditionsOf(database, query);
  const where = conditions.map(([sql]) => `AND ${sql}`).join(' ');
  const values = conditions.map(([, value]) => value);
  const select = (tier: Tier | undefined, most: number): number[] => {
    const table = tier?.table ?? 'passages';
    const joined = tier && where && `CROSS JOIN passages ON passages.id = ${table}.rowid`;
    const from = tier ? `${table} ${joined} WHERE ${table} MATCH ?` : `${table} WHERE true`;
    const rows = database
      .prepare(`SELECT ${table}.rowid AS id FROM ${from} ${where} ORDER BY ${table}.rowid DESC LIMIT ?`)
      .all(...(tier ? [tier.match] : []), ...values, most);
    return candidates.parse(rows).map(({ id }) => id);
  };

  for (const tier of query.terms.length > 0 ? tiersOf(query) : [undefined]) {
    const few = tier?.wider && select({ ...tier, match: tier.wider }, FEW + 1);
    const first = few && few.length <= FEW ? few : select(tier, FIRST_BATCH);
    yield* first;
    const isAll = first.length < FIRST_BATCH;
    if (isAll && tier?.isLoose) return;
    if (!isAll && !tier?.isLoose) yield* select(tier, -1);
  }
}

function conditionsOf(database: Database, { filters }: Query): [sql: string, value: Value][] {
  const { agent, project, file, since, until } = filters;
  const conditions: [string, Value][] = [];
  if (agent) conditions.push([`instr(replace(source, '-', ''), ?)`, comparableAgent(agent)]);
  if (project) {
    const all = z.array(session).parse(database.prepare('SELECT * FROM sessions').all());
    const ids = all.filter(inWantedProject(filters)).map(({ sessionId }) => sessionId);
    conditions.push(['sessionId IN (SELECT value FROM json_each(?))', JSON.stringify(ids)]);
  }
  if (file) conditions.push(['instr(files, ?)', comparablePath(file)]);
  if (since !== undefined) conditions.push(['time >= ?', since]);
  if (until !== undefined) conditions.push(['time < ?', until]);
  return conditions;
}
