// A session's passages, a few at a time, so that its size does not count against memory.
import type { KnownSession } from '../../ingest/found/every-session';
import { fileAhead } from '../../ingest/found/sources';
import { readForeign } from '../../ingest/import/incoming';
import type { Blobs } from '../../store/blobs';
import type { Home } from '../../store/home';
import { Journal } from '../../store/journal';
import { type ConversationEntry, type Entry, isConversation } from '../../tree/entries';
import { causeOf, CoppiceError } from '../../tree/errors';
import { SessionTree } from '../../tree/tree';
import { type Passage, passagesOf } from './index/passages';

const NO_BLOBS: Blobs = { put: () => Promise.resolve(''), find: () => Promise.resolve(undefined) };

/** What cannot be read is told, and hides nothing that can. */
export async function* readPassages(
  home: Home,
  session: KnownSession,
  onProblem: (cause: string) => void,
): AsyncGenerator<Passage> {
  const { id, stored } = session;
  const path = await fileAhead(home, session);
  for (const part of [stored && fromJournal(home, id), path && fromAgent(path, id)]) {
    try {
      if (part) yield* part;
    } catch (error) {
      onProblem(causeOf(error));
    }
  }
}

async function* fromJournal(home: Home, id: string): AsyncGenerator<Passage> {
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
  } finally {
    await journal.close();
  }
}

async function* fromAgent(path: string, id: string): AsyncGenerator<Passage> {
  for await (const { header, entries } of readForeign(path, NO_BLOBS, { only: id })) {
    if (header.id !== id) continue;
    const tree = new SessionTree();
    yield* passagesOf(tree, growing(tree, entries));
    return;
  }
  throw new CoppiceError(`${path} no longer holds that session.`);
}

async function* growing(tree: SessionTree, entries: AsyncIterable<Entry>): AsyncGenerator<ConversationEntry> {
  for await (const entry of entries) {
    const { body, ...head } = entry;
    tree.add(head);
    if (body && isConversation(head)) yield { ...head, body };
  }
}
