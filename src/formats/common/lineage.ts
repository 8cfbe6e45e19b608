/** Records ride with the entry that follows them, which is never far. This bounds the memory they take. */
const RECORDS_KEPT = 500;

/**
 * The parent links of a file in which settings, progress and injected context are links in the chain too.
 * It tells which entry a record descends from, and what lies between the two.
 */
export class Lineage<Kept> {
  private readonly links = new Map<string, { parentId: string | null; entryId?: string }>();
  private readonly kept = new Map<string, Kept>();

  has(id: string): boolean {
    return this.links.has(id);
  }

  /** A record that became an entry, or several that end in `entryId`. */
  enter(id: string, parentId: string | null, entryId = id): void {
    this.links.set(id, { parentId, entryId });
  }

  /** A record that is no entry. Give `kept` if its agent needs it back. */
  pass(id: string, parentId: string | null, kept?: Kept): void {
    this.links.set(id, { parentId });
    if (kept === undefined) return;
    this.kept.set(id, kept);
    const [oldest] = this.kept.keys();
    if (oldest !== undefined && this.kept.size > RECORDS_KEPT) this.kept.delete(oldest);
  }

  /** The nearest entry at or above a record. Where the chain is broken, this is an id that no entry has. */
  resolve(id: string | null): { entryId: string | null; between: Kept[] } {
    const between: Kept[] = [];
    let top = id;
    for (top of this.ancestors(id)) {
      const entryId = this.links.get(top)?.entryId;
      if (entryId !== undefined) return { entryId, between: between.reverse() };
      const kept = this.kept.get(top);
      if (kept !== undefined) between.push(kept);
    }
    const isRoot = top === null || this.links.get(top)?.parentId === null;
    return { entryId: isRoot ? null : top, between: between.reverse() };
  }

  /** The entry that a record is or descends from, if any. */
  entryAt(id: string | null): string | undefined {
    for (const ancestor of this.ancestors(id)) {
      const entryId = this.links.get(ancestor)?.entryId;
      if (entryId !== undefined) return entryId;
    }
    return undefined;
  }

  /** The first entry on the way down from one record to another, both included. */
  firstEntryBetween(upperId: string, lowerId: string | null): string | null {
    let first: string | null = null;
    for (const id of this.ancestors(lowerId)) {
      if (this.links.get(id)?.entryId !== undefined) first = id;
      if (id === upperId) return first;
    }
    return null;
  }

  /** Upwards from a record, itself first, to a root, an unknown id or the closing of a loop. */
  private *ancestors(id: string | null): Generator<string> {
    const seen = new Set<string>();
    for (let at = id; at !== null && !seen.has(at); at = this.links.get(at)?.parentId ?? null) {
      seen.add(at);
      yield at;
    }
  }
}
