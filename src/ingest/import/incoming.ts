// A file of any format, as the sessions that it holds.
import { isJournal, readJournalFile } from '../../formats/coppice/journal-file';
import { isContainer, readContainer } from '../../formats/coppice/reader';
import type { HandBackOrigin, ImportEvent } from '../../formats/reader';
import { type ForeignOptions, openForeign } from '../../formats/readers';
import { openSource, sampleOf, type SourceOptions } from '../../formats/source-file';
import type { Blobs } from '../../store/blobs';
import type { Entry, EntryLink } from '../../tree/entries';
import type { Header } from '../../tree/header';
import { type Bookmark, Bookmarker } from './bookmark';
import { EntryTranslator, foreignHeader } from './foreign-conversation';
import { importedSessionId } from './ids';

export type ReadOptions = Pick<SourceOptions, 'signal' | 'onProgress'>;
export interface NamedReadOptions extends ReadOptions, Pick<ForeignOptions, 'name' | 'isWanted' | 'agent'> {
  /** Of a file with several conversations, the id that the wanted one gets. Others may still be given. */
  only?: string;
  /**
   * For a reading that stores nothing, which is then an eighth quicker. Entries keep their source's ids, replies
   * and results get no preview, and there is no bookmark.
   */
  isSkimming?: boolean;
}

interface Common<Line extends EntryLink> {
  /** The agent, or `coppice` for a container or a journal. */
  source: string;
  header: Header;
  /** Read them before asking for the next session. */
  entries: AsyncIterable<Line>;
  /** Complete once the entries have been read. */
  warnings(): string[];
}

export interface ForeignIncoming extends Common<Entry> {
  origin: HandBackOrigin | undefined;
  /** Where only the file's end was read: the entry, read before, that the others follow. */
  anchor?: { id: string; time: number };
  /** Where the next reading can start. Ask once the entries have been read. */
  bookmark(): Promise<Bookmark | undefined>;
  /** Entries that an earlier reading may have made, each with its heir. Complete with the warnings. */
  retractions: ReadonlyMap<string, string | null>;
}

export type Incoming = ForeignIncoming | Common<EntryLink>;

export async function isOwnFormat(path: string): Promise<boolean> {
  const { document } = await sampleOf(path);
  return isContainer(document) || isJournal(document);
}

export async function* readSessions(
  path: string,
  blobs: Blobs,
  options: NamedReadOptions,
): AsyncGenerator<Incoming, void> {
  const file = await openSource(path, options);
  const { document } = await file.sample();
  if (isContainer(document)) {
    yield { source: 'coppice', ...(await readContainer(file, blobs)) };
  } else if (isJournal(document)) {
    for await (const session of readJournalFile(file, blobs, options.signal))
      yield { source: 'coppice', ...session };
  } else yield* readForeign(path, blobs, options);
}

export async function* readForeign(
  path: string,
  blobs: Blobs,
  options: NamedReadOptions,
): AsyncGenerator<ForeignIncoming, void> {
  const { only, isSkimming } = options;
  const { isWanted = (agent, id) => only === undefined || importedSessionId(agent, id) === only } = options;
  const bookmarker = isSkimming ? undefined : new Bookmarker();
  const { reader, events } = await openForeign(path, { ...options, isWanted, onLine: bookmarker?.onLine });
  const iterator = events[Symbol.asyncIterator]();
  let event: ImportEvent | undefined;
  const advance = async (): Promise<ImportEvent | undefined> => {
    const next = await iterator.next();
    return (event = next.done ? undefined : next.value);
  };

  async function* entriesOf(translator: EntryTranslator): AsyncGenerator<Entry> {
    for (let next = await advance(); next && next.type !== 'conversation'; next = await advance()) {
      if (next.type === 'entry') bookmarker?.see(next.entry, translator);
      const entry = await translator.take(next);
      if (entry) yield entry;
    }
    yield* translator.closingEntries();
  }

  try {
    await advance();
    while (event) {
      const opening = event;
      if (opening.type === 'conversation') {
        const header = foreignHeader(reader.agent, options.name ?? path, opening);
        const translator = new EntryTranslator(reader.agent, blobs, header.time, { isSkimming });
        yield {
          source: reader.agent,
          header,
          origin: opening.origin,
          entries: entriesOf(translator),
          retractions: translator.retractions,
          warnings: () => translator.warnings,
          bookmark: async () => bookmarker?.finish(path, reader.agent, opening),
        };
      }
      // Entries that were not asked for are passed over.
      if (event === opening || event?.type !== 'conversation') await advance();
    }
  } finally {
    await iterator.return?.();
  }
}
