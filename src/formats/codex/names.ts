import { join } from 'node:path';
import * as z from 'zod';
import { listOf } from '../common/schemas';
import { lastRecords } from '../source-file';

/** Some tens of thousands of names, the newest. */
const INDEX_BYTES = 4 * 1024 * 1024;

export const NAMES_FILE = 'session_index.jsonl';

const index = listOf(z.object({ id: z.string(), thread_name: z.string() }));

/** The names that threads were given, by id. A renaming is appended, so the last one counts. */
export async function threadNames(home: string): Promise<Map<string, string>> {
  const records = await lastRecords(join(home, NAMES_FILE), INDEX_BYTES).catch(() => []);
  return new Map(index.parse(records).map(({ id, thread_name: name }) => [id, name]));
}
