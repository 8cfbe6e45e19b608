// A cache of what each journal says about itself. Every fact in it can be found again in a journal.
import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Low } from 'lowdb';
import { JSONFile } from 'lowdb/node';
import * as z from 'zod';
import { type CatalogRow, catalogRow } from './catalog-row';
import { PRIVATE_FILE } from './durable';
import { lockFile } from './file-lock';
import type { Home } from './home';
import type { Journal } from './journal';

const catalog = z.object({
  version: z.literal(2),
  rows: z.array(catalogRow),
  damagedIds: z.array(z.string()),
});

type Catalog = z.infer<typeof catalog>;

/** So many journals are looked at between two turns of the event loop. */
const AT_ONCE = 500;

/** The catalog as last read, which the list of sessions asks for every few seconds. */
const remembered = new WeakMap<Home, { stamp: string; catalog: Catalog | undefined }>();

/** A row for every journal. `openJournal` spares a second reading of those that this process has open. */
export async function readCatalog(
  home: Home,
  openJournal: (id: string) => Journal | undefined,
  checked?: string[],
): Promise<CatalogRow[]> {
  const saved = await load(home);
  const cached = new Map(saved?.rows.map((row) => [row.id, row]));
  const damagedIds = checked ?? saved?.damagedIds ?? [];

  const rows: CatalogRow[] = [];
  for (const [index, id] of (await home.sessionIds()).entries()) {
    if (index % AT_ONCE === AT_ONCE - 1) await setImmediate();
    const file = statSync(home.journal(id), { throwIfNoEntry: false });
    if (!file) continue;
    const stamp = { id, modifiedAt: file.mtimeMs, size: file.size };
    const known = cached.get(id);
    const isFresh = known?.modifiedAt === stamp.modifiedAt && known.size === stamp.size && !known.error;
    rows.push(isFresh ? known : await (await import('./read-row')).readRow(home, stamp, openJournal(id)));
  }

  const isChanged =
    rows.length !== cached.size || rows.some((row) => !isDeepStrictEqual(row, cached.get(row.id)));
  if (isChanged || (checked && !isDeepStrictEqual(checked, saved?.damagedIds ?? []))) {
    // The list is right without the cache, so failing to save it is no failure.
    await save(home, { version: 2, rows, damagedIds }).catch(() => undefined);
  }
  return rows.map((row) =>
    damagedIds.includes(row.id) || openJournal(row.id)?.index.isDamaged ? { ...row, damaged: true } : row,
  );
}

const stampOf = ({ catalog }: Home): string => {
  const file = statSync(catalog, { throwIfNoEntry: false });
  return `${file?.ino} ${file?.size} ${file?.ctimeMs}`;
};

/** A garbled catalog is as good as none. */
async function load(home: Home): Promise<Catalog | undefined> {
  try {
    const stamp = stampOf(home);
    const known = remembered.get(home);
    if (known?.stamp === stamp) return known.catalog;
    const saved = catalog.safeParse(await new JSONFile(home.catalog).read()).data;
    remembered.set(home, { stamp, catalog: saved });
    return saved;
  } catch {
    return undefined;
  }
}

/** lowdb writes through one fixed temporary name, so only one process may save at a time. */
async function save(home: Home, catalog: Catalog): Promise<void> {
  const lock = await lockFile(`${home.catalog}.lock`);
  if (!lock) return;
  try {
    // lowdb takes no mode, but keeps that of a temporary file which is already there.
    await writeFile(join(home.root, '.catalog.json.tmp'), '', { mode: PRIVATE_FILE });
    await new Low<Catalog>(new JSONFile(home.catalog), catalog).write();
    remembered.set(home, { stamp: stampOf(home), catalog });
  } finally {
    await lock.close();
  }
}
