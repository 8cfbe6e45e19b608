import * as z from 'zod';
import type { Draft } from '../common/drafts';
import { Lineage } from '../common/lineage';
import { withNative } from '../hand-back/native';
import type { ImportEvent } from '../reader';
import { draftOf, type PiRecord, piRecord } from './records';

/** No entries, but links in the chain. */
const BOOKKEEPING = /^((model|thinking_level)_change|custom|context_edit|usage|label|session_info)$/;

const fields = z.looseObject({});

/** Version 1 has no ids, and names a record by its place after the header. */
const idAt = (index: number): string => index.toString(16).padStart(8, '0');

/** Turns the records after the header into events. */
export class PiThread {
  private readonly lineage = new Lineage<object>();
  private lastId: string | null = null;
  private index = 0;

  /** `isPartial`: the records before these were left unread. */
  constructor(
    private readonly version: number,
    private readonly isPartial = false,
  ) {}

  *add(value: unknown, line: number): Generator<ImportEvent> {
    const record = piRecord.safeParse(value).data;
    const index = ++this.index;
    const id = record?.id ?? (this.version === 1 ? idAt(index) : undefined);
    if (!record || id === undefined || this.lineage.has(id)) {
      yield { type: 'skipped', what: record && id ? 'repeated record' : (record?.type ?? 'unknown') };
      return;
    }
    const parentId = record.parentId === undefined ? this.lastId : record.parentId;
    this.lastId = id;
    if (record.firstKeptEntryIndex !== undefined) record.firstKeptEntryId = idAt(record.firstKeptEntryIndex);

    if (record.usage && record.type !== 'message') yield { type: 'usage', usage: record.usage };
    const draft = yield* this.interpret(record, parentId);
    const native = inVersion3(value, { ...record, id });
    if (!draft) {
      const isRewritten = record.type === 'label' || record.type === 'session_info';
      this.lineage.pass(id, parentId, isRewritten ? undefined : native);
      return;
    }
    const { entryId, between } = this.lineage.resolve(parentId);
    this.lineage.enter(id, parentId);
    const { version } = this;
    const canStartHere = version > 1 && (draft.type === 'prompt' || draft.type === 'compaction');
    const place = {
      id,
      parentId: entryId,
      time: record.timestamp,
      line,
      state: canStartHere ? { version } : undefined,
    };
    yield { type: 'entry', entry: withNative({ ...draft, ...place }, [...between, native]) };
  }

  /** pi's leaf is its last record, whatever the type. */
  *finish(): Generator<ImportEvent> {
    const id = this.entryAt(this.lastId);
    if (id !== undefined) yield { type: 'leaf', id };
  }

  private entryAt(id: string | null): string | undefined {
    return this.lineage.entryAt(id) ?? (this.isPartial && id !== null ? id : undefined);
  }

  private *interpret(record: PiRecord, parentId: string | null): Generator<ImportEvent, Draft | undefined> {
    const { type, summary: text = '', firstKeptEntryId } = record;
    if (type === 'message' || type === 'custom_message') {
      const { draft, skipped } = draftOf(record);
      for (const what of skipped) yield { type: 'skipped', what, ...(!draft && { isMessage: true }) };
      return draft;
    }
    if (type === 'compaction') {
      const firstKeptId = this.lineage.firstEntryBetween(firstKeptEntryId ?? '', parentId);
      return { type, text, firstKeptId };
    }
    if (type === 'branch_summary') {
      return { type, text, fromId: this.lineage.entryAt(record.fromId ?? null) ?? null };
    }

    const targetId = type === 'label' ? this.entryAt(record.targetId ?? null) : undefined;
    if (targetId !== undefined) yield { type: 'label', targetId, label: record.label || null };
    else if (type === 'session_info' && record.name) yield { type: 'title', title: record.name };
    else if (!BOOKKEEPING.test(type)) yield { type: 'skipped', what: type };
    return undefined;
  }
}

/** Branches go back as version 3, so an older record is brought up to date as pi itself would. */
function inVersion3(value: unknown, { id, firstKeptEntryId, message }: PiRecord): object {
  const { firstKeptEntryIndex, ...record } = fields.parse(value);
  return {
    ...record,
    id,
    ...(firstKeptEntryId && { firstKeptEntryId }),
    ...(message?.role === 'hookMessage' && { message: { ...fields.parse(record.message), role: 'custom' } }),
  };
}
