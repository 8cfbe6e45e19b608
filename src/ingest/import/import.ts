import { resolve } from 'node:path';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { StoredBlobs } from '../../store/blobs';
import { encodeAll } from '../../store/line-codec';
import { BusyError, causeOf, CoppiceError } from '../../tree/errors';
import type { Header } from '../../tree/header';
import { count } from '../../tree/text';
import { learnProject } from '../../workspace/projects';
import { canJoin, join } from '../join/join';
import { Owners } from '../join/owners';
import { importedSessionId } from './ids';
import { type Incoming, type NamedReadOptions, readSessions } from './incoming';
import { appendNews, inTurnFor, noteReading } from './intake';
import { sourceStampOf } from './source-notes';

export interface ImportReport {
  id: string;
  source: string;
  title: string;
  turns: number;
  turnsOnPath: number;
  toolCalls: number;
  /** Turns that this import added. */
  added: number;
  /** Stored entries that this import corrected or withdrew. */
  revised: number;
  warnings: string[];
}

export interface ImportOptions extends NamedReadOptions {
  /** Import only what gets this session id, or joins that session. */
  only?: string;
  /** More to do with each session, which spares opening it again. */
  whileOpen?: (session: Session) => Promise<void>;
  /** For an import that the user did not ask for: a session that they deleted is passed over. */
  unlessDeleted?: boolean;
  /** For many files in a row, which spares reading the catalog for each. */
  owners?: Owners;
}

const MOST_NAMED = 100;

/** A file of several conversations failed after some of them were stored. */
export class PartialImportError extends CoppiceError {
  constructor(
    readonly imported: ImportReport[],
    cause: unknown,
  ) {
    const ids = imported.slice(0, MOST_NAMED).map(({ id }) => id);
    const more = imported.length > MOST_NAMED ? ` and ${imported.length - MOST_NAMED} more` : '';
    const stored = count(imported.length, 'conversation was', 'conversations were');
    super(`${causeOf(cause)} Before that, ${stored} imported: ${ids.join(', ')}${more}.`, { cause });
  }
}

/** Imports a file's conversations. One that is already stored gains what is new, and is corrected. */
export function importFile(
  store: SessionStore,
  file: string,
  options: ImportOptions = {},
): Promise<ImportReport[]> {
  const path = resolve(file);
  return inTurnFor(path, () => importAll(store, path, options));
}

async function importAll(store: SessionStore, path: string, options: ImportOptions): Promise<ImportReport[]> {
  const { only } = options;
  const reports: ImportReport[] = [];
  const stamp = sourceStampOf(path);
  const { owners = await Owners.in(store) } = options;
  const isWanted = (agent: string, id: string): boolean =>
    [undefined, importedSessionId(agent, id), owners.of({ agent, id }) ?? ''].includes(only);
  try {
    for await (const incoming of readSessions(path, new StoredBlobs(store.home), { ...options, isWanted })) {
      const ownerId = ownerOf(owners, incoming);
      if (only !== undefined && only !== incoming.header.id && only !== ownerId) continue;
      const header = await freeOrSame(store, incoming);
      if (options.unlessDeleted && store.wasDeleted(ownerId ?? header.id)) continue;

      const { session, report } = await takeIn(store, { ...incoming, header }, ownerId);
      try {
        reports.push(report);
        if ('origin' in incoming && !options.name)
          await noteReading(store.home, session, incoming, { path, stamp });
        await learnProject(store.home, session.header.workspace);
        await options.whileOpen?.(session);
      } finally {
        await store.close(session);
      }
      if (only === incoming.header.id) break;
    }
  } catch (error) {
    // Callers tell these two by their class.
    const isTold = options.signal?.aborted || error instanceof BusyError;
    throw reports.length === 0 || isTold ? error : new PartialImportError(reports, error);
  }
  return reports;
}

function ownerOf(owners: Owners, incoming: Incoming): string | undefined {
  const { importedFrom } = incoming.header;
  return 'origin' in incoming && importedFrom
    ? owners.of({ ...importedFrom, origin: incoming.origin })
    : undefined;
}

/** Anyone may write a container, so its id may be that of an unrelated session. */
async function freeOrSame(store: SessionStore, { source, header }: Incoming): Promise<Header> {
  if (source !== 'coppice' || !store.has(header.id)) return header;
  const stored = await store.using(header.id, (session) => Promise.resolve(session.header));
  const isSameImport =
    stored.importedFrom !== undefined && stored.importedFrom.id === header.importedFrom?.id;
  if (stored.time === header.time || isSameImport) return header;
  return { ...header, id: importedSessionId(source, `${header.id} ${header.time}`) };
}

/** Gives the session open. A hand-back is one of its own once its owner, or the entry that it left, is gone. */
async function takeIn(
  store: SessionStore,
  incoming: Incoming,
  ownerId?: string,
): Promise<{ session: Session; report: ImportReport }> {
  const { header } = incoming;
  const id = ownerId !== undefined && store.has(ownerId) ? ownerId : header.id;
  if (!store.has(id)) {
    const session = await store.create(header, encodeAll(incoming.entries));
    return { session, report: reportOn(session, incoming, { added: session.tree.prompts, revised: 0 }) };
  }

  const session = await store.open(id);
  try {
    await session.claim();
    if (id === header.id)
      return { session, report: await reportAfter(session, incoming, () => appendNews(session, incoming)) };
    if ('origin' in incoming && canJoin(session.tree, incoming))
      return { session, report: await reportAfter(session, incoming, () => join(session, incoming)) };
  } catch (error) {
    await store.close(session);
    throw error;
  }
  await store.close(session);
  return takeIn(store, incoming);
}

async function reportAfter(
  session: Session,
  incoming: Incoming,
  change: () => Promise<unknown>,
): Promise<ImportReport> {
  const { prompts, size } = session.tree;
  await change();
  const { tree } = session;
  const revised = tree.since(size).filter(({ type }) => type === 'revision' || type === 'withdrawal');
  return reportOn(session, incoming, { added: Math.max(0, tree.prompts - prompts), revised: revised.length });
}

function reportOn(
  { id, tree }: Session,
  incoming: Incoming,
  changed: Pick<ImportReport, 'added' | 'revised'>,
): ImportReport {
  const replies = tree.allNodes().flatMap(({ head }) => (head.type === 'reply' ? [head] : []));
  return {
    id,
    source: incoming.source,
    title: tree.title,
    turns: tree.prompts,
    turnsOnPath: tree.leaf?.turn.number ?? 0,
    toolCalls: replies.reduce((calls, reply) => calls + (reply.tools?.length ?? 0), 0),
    ...changed,
    warnings: incoming.warnings(),
  };
}
