// A session's passages, a few at a time, so that its size does not count against memory.
import type { FoundSession } from '../../formats/finder';
import type { KnownSession } from '../../ingest/found/every-session';
import { ambiguousTurns } from '../../ingest/found/naming';
import { importedEntryId } from '../../ingest/import/ids';
import type { Blobs } from '../../store/blobs';
import type { Home } from '../../store/home';
import { Journal } from '../../store/journal';
import { type ConversationEntry, type Entry, isConversation } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import { SessionTree } from '../../tree/tree';
import { type Passage, passagesOf, type SearchedEntry } from './index/passages';
import type { ReadSummary } from './index/search-index';

const NO_BLOBS: Blobs = { put: () => Promise.resolve(''), find: () => Promise.resolve(undefined) };

/** What cannot be read is told in `summary`, and hides nothing that can. */
export async function* readPassages(
  home: Home,
  { id, stored, source }: KnownSession,
  summary: ReadSummary,
): AsyncGenerator<Passage> {
  try {
    const isSkimmed = !stored && source;
    const tree = yield* isSkimmed ? fromAgent(source, id) : fromJournal(home, id);
    summary.ambiguousIds = [...ambiguousTurns(tree)].map((turn) =>
      isSkimmed ? importedEntryId(turn.id) : turn.id,
    );
    summary.size = stored && tree.size;
  } catch (error) {
    summary.problem = causeOf(error);
  }
}

async function* fromJournal(home: Home, id: string): AsyncGenerator<Passage, SessionTree> {
  const journal = await Journal.open(id, home.journal(id));
  const { tree } = journal;
  async function* entries(): AsyncGenerator<ConversationEntry> {
    const order = new Map(tree.turns.map((turn, index) => [turn, index]));
    // Runs side by side write their entries between one another's.
    const nodes = tree.allNodes().sort((a, b) => (order.get(a.turn) ?? 0) - (order.get(b.turn) ?? 0));
    for await (const batch of journal.entries(nodes)) yield* batch;
  }
  try {
    yield* passagesOf(tree, entries());
    return tree;
  } finally {
    await journal.close();
  }
}

async function* fromAgent({ agent, path }: FoundSession, id: string): AsyncGenerator<Passage, SessionTree> {
  const { readForeign } = await import('../../ingest/import/incoming');
  for await (const { header, entries } of readForeign(path, NO_BLOBS, {
    only: id,
    agent,
    isSkimming: true,
  })) {
    if (header.id !== id) continue;
    const tree = new SessionTree();
    for await (const passage of passagesOf(tree, growing(tree, entries)))
      yield { ...passage, turnId: importedEntryId(passage.turnId) };
    return tree;
  }
  throw new CoppiceError(`${path} no longer holds that session.`);
}

async function* growing(tree: SessionTree, entries: AsyncIterable<Entry>): AsyncGenerator<SearchedEntry> {
  for await (const entry of entries) {
    const { id, body } = entry;
    // The tree would keep it.
    entry.body = undefined;
    tree.add(entry);
    if (body && isConversation(entry)) yield { id, type: entry.type, body };
  }
}
