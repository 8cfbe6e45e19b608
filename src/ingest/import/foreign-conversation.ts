import type { ForeignAttachment, ForeignConversation, ForeignEntry, ImportEvent } from '../../formats/reader';
import type { Blobs } from '../../store/blobs';
import type { Attachment, Entry } from '../../tree/entries';
import { FORMAT_VERSION, type Header, header } from '../../tree/header';
import { count, previewOf, storedPreview } from '../../tree/text';
import { READERS_EDITION } from './edition';
import type { Faults } from './faults';
import { importedEntryId, importedSessionId, uniqueEntryId } from './ids';

export function foreignHeader(agent: string, path: string, conversation: ForeignConversation): Header {
  const { id, parentId, origin, time, workspace = null } = conversation;
  const parent =
    parentId === undefined ? undefined : { sessionId: importedSessionId(agent, parentId), entryId: null };
  const forkedFrom = header.shape.forkedFrom.safeParse(origin).data ?? parent;
  return {
    format: 'coppice',
    version: FORMAT_VERSION,
    id: importedSessionId(agent, id),
    time: finite(time) ?? Date.now(),
    workspace,
    spawnDepth: forkedFrom ? 1 : 0,
    forkedFrom,
    importedFrom: { agent, id, path },
  };
}

const finite = (value: number | undefined): number | undefined =>
  Number.isFinite(value) ? value : undefined;

/** Turns a reader's events for one conversation into journal entries. */
export class EntryTranslator {
  /** By the id of an entry that should not be, the one that takes its place. */
  readonly retractions = new Map<string, string | null>();
  private readonly known = new Set<string>();
  private readonly skipped: Map<string, number>;
  private readonly said: Set<string>;
  private readonly labels = new Map<string, string | null>();
  private title: string | undefined;
  private previous: string | null = null;
  /** Most entries follow the one before, whose id need not be derived again. */
  private previousSourceId: string | null = null;
  private leaf: string | null | undefined;
  private bridged: number;
  private readonly isSkimming: boolean;

  constructor(
    private readonly agent: string,
    private readonly blobs: Blobs,
    /** Entries with no time of their own take that of the one before. */
    private time: number,
    { earlier, isSkimming = false }: { earlier?: Faults; isSkimming?: boolean } = {},
  ) {
    this.isSkimming = isSkimming;
    this.skipped = new Map(earlier?.skipped);
    this.said = new Set(earlier?.said);
    this.bridged = earlier?.bridged ?? 0;
  }

  get faults(): Faults {
    return { skipped: [...this.skipped], said: [...this.said], bridged: this.bridged };
  }

  /** Whether the source's id is that of an entry met so far. */
  has(id: string | null): boolean {
    return id !== null && this.known.has(this.idOf(id));
  }

  get warnings(): string[] {
    const skipped = [...this.skipped].map(([what, times]) => `${previewOf(what)} (${times})`);
    return [
      ...this.said,
      ...(this.bridged > 0
        ? [`Bridged ${count(this.bridged, 'gap')} where a record's parent is missing.`]
        : []),
      ...(skipped.length > 0 ? [`Skipped: ${skipped.join(', ')}.`] : []),
    ];
  }

  async take(event: Exclude<ImportEvent, { type: 'conversation' }>): Promise<Entry | undefined> {
    if (event.type === 'entry') {
      const { entry } = event;
      return this.translate(
        entry,
        entry.attachments?.length ? await this.store(entry.attachments) : undefined,
      );
    }
    if (event.type === 'title') this.title = previewOf(event.title, 200);
    else if (event.type === 'label') this.labels.set(this.idOf(event.targetId), event.label);
    else if (event.type === 'leaf') this.leaf = this.idOrNull(event.id);
    else if (event.type === 'skipped') this.skip(event.what);
    else if (event.type === 'warning') this.said.add(event.message);
    else if (event.type === 'retraction')
      this.retractions.set(this.idOf(event.id), this.idOrNull(event.heirId));
    return undefined;
  }

  /** The labels, title and leaf as the file ends. */
  *closingEntries(): Generator<Entry> {
    const stamp = { parentId: this.previous, time: this.time, imported: true } as const;
    for (const [targetId, label] of this.labels) {
      if (!this.known.has(targetId)) continue;
      yield { type: 'label', id: importedEntryId('label', targetId, label ?? ''), ...stamp, targetId, label };
    }
    if (this.title)
      yield { type: 'title', id: importedEntryId('title', this.title), ...stamp, title: this.title };
    if (this.previous === null) return;

    const isLost = typeof this.leaf === 'string' && !this.known.has(this.leaf);
    if (isLost) this.said.add('The active leaf names no record, so the newest entry is used.');
    const to = isLost || this.leaf === undefined ? this.previous : this.leaf;
    yield { type: 'move', id: uniqueEntryId(), ...stamp, to, reason: 'import' };
  }

  private idOf(sourceId: string): string {
    return this.isSkimming ? sourceId : importedEntryId(sourceId);
  }

  private idOrNull(sourceId: string | null): string | null {
    return sourceId === null ? null : this.idOf(sourceId);
  }

  private skip(what: string): void {
    this.skipped.set(what, (this.skipped.get(what) ?? 0) + 1);
  }

  private translate(foreign: ForeignEntry, attachments: Attachment[] | undefined): Entry | undefined {
    const id = this.idOf(foreign.id);
    if (this.known.has(id)) return void this.skip('repeated record');
    let parentId =
      foreign.parentId === this.previousSourceId ? this.previous : this.idOrNull(foreign.parentId);
    if (parentId !== null && !this.known.has(parentId)) {
      parentId = this.previous;
      this.bridged++;
    }
    this.known.add((this.previous = id));
    this.previousSourceId = foreign.id;
    this.time = finite(foreign.time) ?? this.time;

    const { text, line, native } = foreign;
    const source = { agent: this.agent, id: foreign.id, line, edition: READERS_EDITION, native };
    const [time, imported] = [this.time, true as const];
    const isInTurn = foreign.type === 'reply' || foreign.type === 'tool_result';
    const preview = this.isSkimming && isInTurn ? undefined : storedPreview(text);
    // The two common kinds are written out, since spreading their fields in would take longer than all the rest.
    if (foreign.type === 'reply') {
      const { type, model, status, usage, reasoning, error } = foreign;
      const [toolCalls, edited] = [orNone(foreign.toolCalls), orNone(foreign.edited)];
      const tools = toolCalls?.map((call) => call.name);
      const body = { text, attachments, source, reasoning, toolCalls, error };
      return { type, id, parentId, time, imported, preview, model, status, tools, usage, edited, body };
    }
    if (foreign.type === 'tool_result') {
      const { type, callId, isError, subagent } = foreign;
      const body = { text, attachments, source, callId, isError, subagent };
      return { type, id, parentId, time, imported, preview, body };
    }
    const head = { id, parentId, time, imported, preview };
    const body = { text, attachments, source };
    if (foreign.type === 'compaction')
      return { type: foreign.type, ...head, firstKeptId: this.idOrNull(foreign.firstKeptId), body };
    if (foreign.type === 'branch_summary')
      return { type: foreign.type, ...head, fromId: this.idOrNull(foreign.fromId), body };
    return { type: foreign.type, ...head, body };
  }

  private async store(attachments: ForeignAttachment[]): Promise<Attachment[]> {
    const stored: Attachment[] = [];
    for (const { name, mime, bytes } of attachments)
      stored.push({ name, mime, blob: await this.blobs.put(bytes) });
    return stored;
  }
}

const orNone = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);
