// Reads what a file has gained since its bookmark. Whatever reaches back past that needs a whole reading.
import { formatOf } from '../../formats/formats';
import type { ImportEvent } from '../../formats/reader';
import { readForeignOn } from '../../formats/readers';
import { stateOf } from '../../formats/source/file-state';
import type { Blobs } from '../../store/blobs';
import { paced } from '../../store/pace';
import type { Entry } from '../../tree/entries';
import { type Bookmark, Bookmarker, sealOf } from './bookmark';
import { EntryTranslator, foreignHeader } from './foreign-conversation';
import { importedEntryId } from './ids';
import type { ForeignIncoming, ReadOptions } from './incoming';

/** A tail is held in memory until all of it is known to fit. */
const MOST_BYTES = 32 * 1024 * 1024;

/** Undefined when only a whole reading can tell, which also says what is wrong with the file. */
export async function readTail(
  path: string,
  from: Bookmark | undefined,
  blobs: Blobs,
  options: ReadOptions,
): Promise<ForeignIncoming | undefined> {
  try {
    return from && (await hasOnlyGrown(path, from)) ? await readOn(path, from, blobs, options) : undefined;
  } catch {
    options.signal?.throwIfAborted();
    return undefined;
  }
}

async function hasOnlyGrown(path: string, { start, end, seal }: Bookmark): Promise<boolean> {
  const bytes = stateOf(path)?.bytes ?? 0;
  return bytes > end && bytes - start.offset <= MOST_BYTES && (await sealOf(path, end)) === seal;
}

async function readOn(
  path: string,
  { agent, conversation, start }: Bookmark,
  blobs: Blobs,
  options: ReadOptions,
): Promise<ForeignIncoming | undefined> {
  const reader = formatOf(agent);
  if (!reader) return undefined;
  const header = foreignHeader(agent, path, conversation);
  const translator = new EntryTranslator(agent, blobs, header.time, { earlier: start.faults });
  const bookmarker = new Bookmarker(start);
  const place = { state: start.state, isHandBack: conversation.origin !== undefined };

  let anchor: Entry | undefined;
  const entries: Entry[] = [];
  for await (const event of readForeignOn(path, reader, place, {
    ...options,
    from: start,
    onLine: bookmarker.onLine,
  })) {
    if (!anchor) {
      if (event.type !== 'entry') continue;
      if (event.entry.id !== start.entryId) return undefined;
      anchor = await translator.take({ type: 'entry', entry: { ...event.entry, parentId: null } });
      continue;
    }
    if (event.type === 'conversation' || reachesBack(event, translator)) return undefined;
    if (event.type === 'entry') bookmarker.see(event.entry, translator);
    const entry = await translator.take(event);
    if (entry) entries.push(entry);
  }
  return (
    anchor && {
      source: agent,
      header,
      origin: conversation.origin,
      anchor: { id: importedEntryId(start.entryId), time: anchor.time },
      entries: paced([...entries, ...translator.closingEntries()]),
      retractions: translator.retractions,
      warnings: () => translator.warnings,
      bookmark: () => bookmarker.finish(path, agent, conversation),
    }
  );
}

function reachesBack(event: ImportEvent, translator: EntryTranslator): boolean {
  if (event.type === 'leaf') return !translator.has(event.id);
  if (event.type === 'label') return !translator.has(event.targetId);
  if (event.type !== 'entry') return event.type === 'retraction';
  const { type, parentId } = event.entry;
  return type === 'compaction' || type === 'branch_summary' || !translator.has(parentId);
}
