// A cache of what each journal says about itself. Every fact in it can be found again in a journal.
import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Low } from 'lowdb';
import { JSONFile } from 'lowdb/node';
import * as z from 'zod';
import { header } from '../tree/entries';
import { causeOf } from '../tree/errors';
import {
  agentOfTurn,
  agentSessionsOf,
  gitBranchOf,
  lastTalkedAt,
  projectNamedBy,
  sessionsTakenFrom,
} from '../tree/session-facts';
import { summariseUpTo } from '../tree/summary';
import { PRIVATE_FILE } from './durable';
import { lockFile } from './file-lock';
import type { Home } from './home';
import { Journal } from './journal';

const row = z.object({
  id: z.string(),
  title: z.string(),
  turns: z.number(),
  workspace: z.string().nullable(),
  spawnDepth: z.number(),
  forkedFrom: header.shape.forkedFrom,
  /** The agent that it was imported from. */
  agent: z.string().optional(),
  project: header.shape.project,
  agentSessions: z.array(z.object({ agent: z.string(), id: z.string() })),
  /** The sessions that it has picked or merged turns from. */
  takenFrom: z.array(z.string()).optional(),
  /** Of the turn at its leaf: who answered, on which git branch, and how the answer ends. */
  lastAgent: z.string().optional(),
  branch: z.string().optional(),
  outcome: z.string().optional(),
  pinned: z.boolean(),
  archivedByHand: z.boolean(),
  updatedAt: z.number(),
  /** With `size`, this tells whether the row is still true. */
  modifiedAt: z.number(),
  size: z.number(),
  /** Known to be damaged: from its heads, from the last check, or from a body that this process read. */
  damaged: z.boolean(),
  /** Why the journal could not be read. */
  error: z.string().optional(),
});
const catalog = z.object({ version: z.literal(2), rows: z.array(row), damagedIds: z.array(z.string()) });

export const UNREADABLE_TITLE = 'Unreadable session';

export type CatalogRow = z.infer<typeof row>;
type Stamp = Pick<CatalogRow, 'id' | 'modifiedAt' | 'size'>;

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
    rows.push(isFresh ? known : await readRow(home, stamp, openJournal(id)));
  }

  const isChanged =
    rows.length !== cached.size || rows.some((row) => !isDeepStrictEqual(row, cached.get(row.id)));
  if (isChanged || !isDeepStrictEqual(damagedIds, saved?.damagedIds ?? [])) {
    // The list is right without the cache, so failing to save it is no failure.
    await save(home, { version: 2, rows, damagedIds }).catch(() => undefined);
  }
  return rows.map((row) =>
    damagedIds.includes(row.id) || openJournal(row.id)?.index.isDamaged ? { ...row, damaged: true } : row,
  );
}

async function readRow(home: Home, stamp: Stamp, open: Journal | undefined): Promise<CatalogRow> {
  if (open?.index.end === stamp.size && !open.index.isDamaged) return rowOf(open, stamp);
  try {
    const journal = await Journal.open(stamp.id, home.journal(stamp.id), {
      path: home.index(stamp.id),
      isUpdated: false,
    });
    await journal.close();
    return rowOf(journal, stamp);
  } catch (error) {
    const unknown = { turns: 0, workspace: null, spawnDepth: 0, pinned: false, archivedByHand: false };
    const updatedAt = stamp.modifiedAt;
    return {
      ...stamp,
      ...unknown,
      updatedAt,
      agentSessions: [],
      title: UNREADABLE_TITLE,
      damaged: true,
      error: causeOf(error),
    };
  }
}

function rowOf({ header, tree, index }: Journal, stamp: Stamp): CatalogRow {
  return {
    ...stamp,
    title: tree.title,
    turns: tree.prompts,
    workspace: header.workspace,
    spawnDepth: header.spawnDepth,
    forkedFrom: header.forkedFrom,
    agent: header.importedFrom?.agent,
    project: projectNamedBy(header, tree),
    agentSessions: agentSessionsOf(header, tree),
    takenFrom: sessionsTakenFrom(tree),
    lastAgent: agentOfTurn(header, tree, tree.leaf?.turn),
    branch: gitBranchOf(tree),
    outcome: tree.leaf && summariseUpTo(tree.leaf).reply,
    updatedAt: Math.min(lastTalkedAt(header, tree), stamp.modifiedAt),
    pinned: tree.pinned,
    archivedByHand: tree.archived,
    damaged: index.isDamaged,
  };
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
