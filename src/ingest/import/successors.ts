// A stored entry that its file no longer gives usually stays: agents drop and rewrite their history, and
// keeping it is the point. It goes only when the same record is here under another id.
import type { Body, ConversationHead } from '../../tree/entries';
import type { Stored } from './corrections';
import { READERS_EDITION } from './edition';
import { importedEntryId } from './ids';

type Source = Body['source'];

export class Successors {
  private readonly inFile = new Set<string>();
  /** Entries that today's readers made, by the record that they stand for, oldest first. */
  private readonly candidates = new Map<string, string[]>();

  /** Call for each entry of the file, with the source that it is stored with. */
  add(head: ConversationHead, source: Source): void {
    this.inFile.add(head.id);
    if (source?.edition !== READERS_EDITION) return;
    const record = recordOf(head, source.id);
    this.candidates.set(record, [...(this.candidates.get(record) ?? []), head.id]);
  }

  /** The stored entries to withdraw, each with its heir. */
  async *of(
    stored: Stored,
    retractions: ReadonlyMap<string, string | null>,
  ): AsyncGenerator<[id: string, heirId: string | null]> {
    const strays = stored.tree.allNodes().filter(({ head }) => head.imported && !this.inFile.has(head.id));
    const successors = new Map<string | null, string | null>();
    for await (const batch of stored.entries(strays)) {
      for (const { body, ...head } of batch) {
        const placed = { ...head, parentId: successors.get(head.parentId) ?? head.parentId };
        const heirId = retractions.has(head.id) ? retractions.get(head.id) : this.heirOf(placed, body.source);
        if (heirId === undefined) continue;
        successors.set(head.id, heirId);
        yield [head.id, heirId];
      }
    }
  }

  private heirOf(head: ConversationHead, source: Source): string | undefined {
    if (!source) return undefined;
    // Damage changed its id.
    if (this.inFile.has(importedEntryId(source.id))) return importedEntryId(source.id);
    return source.edition === READERS_EDITION
      ? undefined
      : this.candidates.get(recordOf(head, source.id))?.shift();
  }
}

/** A record with no id of its own is known by its place and its words. */
function recordOf({ type, parentId, preview }: ConversationHead, sourceId: string): string {
  return `${type} ${sourceId.replace(/#[^#]*$/, '') || `${parentId} ${preview}`}`;
}
