/** Records ride with the entry that follows them, which is never far. This bounds the memory they take. */
const RECORDS_KEPT = 500;

interface Link {
  parentId: string | null;
  entryId: string | undefined;
  /** Shows a loop, with no set of the records that were passed. */
  lastClimb: number;
}

/**
 * The parent links of a file in which settings, progress and injected context are links in the chain too.
 * It tells which entry a record descends from, and what lies between the two.
 */
export class Lineage<Kept> {
  private readonly links = new Map<string, Link>();
  private readonly kept = new Map<string, Kept>();
  private climbs = 0;

  has(id: string): boolean {
    return this.links.has(id);
  }

  /** A record that became an entry, or several that end in `entryId`. */
  enter(id: string, parentId: string | null, entryId = id): void {
    this.links.set(id, { parentId, entryId, lastClimb: 0 });
  }

  /** A record that is no entry. Give `kept` if its agent needs it back. */
  pass(id: string, parentId: string | null, kept?: Kept): void {
    this.links.set(id, { parentId, entryId: undefined, lastClimb: 0 });
    if (kept === undefined) return;
    this.kept.set(id, kept);
    const [oldest] = this.kept.keys();
    if (oldest !== undefined && this.kept.size > RECORDS_KEPT) this.kept.delete(oldest);
  }

  /** The nearest entry at or above a record. Where the chain is broken, this is an id that no entry has. */
  resolve(id: string | null): { entryId: string | null; between: Kept[] } {
    const between: Kept[] = [];
    const top = this.climb(id, (at, { entryId }) => {
      const kept = entryId === undefined ? this.kept.get(at) : undefined;
      if (kept !== undefined) between.push(kept);
      return entryId !== undefined;
    });
    const link = top === null ? undefined : this.links.get(top);
    return { entryId: link?.entryId ?? (link?.parentId === null ? null : top), between: between.reverse() };
  }

  /** The entry that a record is or descends from, if any. */
  entryAt(id: string | null): string | undefined {
    const top = this.climb(id, (_, { entryId }) => entryId !== undefined);
    return top === null ? undefined : this.links.get(top)?.entryId;
  }

  /** The first entry on the way down from one record to another, both included. */
  firstEntryBetween(upperId: string, lowerId: string | null): string | null {
    let first: string | null = null;
    const top = this.climb(lowerId, (id, { entryId }) => {
      if (entryId !== undefined) first = id;
      return id === upperId;
    });
    return top === upperId ? first : null;
  }

  /** Goes up from a record, itself first. Gives where it stops: as told, or at a root, an unknown id or a loop. */
  private climb(id: string | null, stopsAt: (id: string, link: Link) => boolean): string | null {
    const climb = ++this.climbs;
    for (let link; id !== null && (link = this.links.get(id)); id = link.parentId) {
      link.lastClimb = climb;
      if (stopsAt(id, link) || link.parentId === null) break;
      if (this.links.get(link.parentId)?.lastClimb === climb) break;
    }
    return id;
  }
}
