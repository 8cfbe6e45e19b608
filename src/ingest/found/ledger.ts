// What the last sync saw in each file, so that the next need open none that is unchanged.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../store/durable';
import type { Home } from '../../store/home';
import { parseJson } from '../../tree/json';
import { READERS_EDITION } from '../import/foreign-conversation';
import { stampOf } from '../import/source-notes';

/** `kept` names each session that the file went into, with the stamp of what went there. */
const row = z.object({
  path: z.string(),
  stamp: z.string(),
  kept: z.array(z.object({ id: z.string(), stamp: z.string() })),
});
export type LedgerRow = z.infer<typeof row>;

const ledgerPath = (home: Home): string => join(home.sources, `synced-${READERS_EDITION}.json`);

/** A window syncs again and again, and seldom finds anything new. */
const lastRead = new WeakMap<Home, { stamp: string | undefined; rows: Map<string, LedgerRow> }>();

/** By path. A garbled ledger is as good as none. */
export async function readLedger(home: Home): Promise<Map<string, LedgerRow>> {
  const [stamp, known] = [stampOf(ledgerPath(home)), lastRead.get(home)];
  if (known && stamp !== undefined && known.stamp === stamp) return known.rows;
  const saved = parseJson(await readFile(ledgerPath(home), 'utf8').catch(() => ''));
  const rows = new Map(z.validate(z.compile(z.array(row)), saved) ? saved.map((row) => [row.path, row]) : []);
  lastRead.set(home, { stamp, rows });
  return rows;
}

export async function saveLedger(home: Home, rows: Iterable<LedgerRow>): Promise<void> {
  // Without it, the next sync only takes longer.
  await writeWhole(ledgerPath(home), [JSON.stringify([...rows])]).catch(() => undefined);
}
