import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Usage } from '../../tree/entries';
import type { ImportEvent } from '../reader';
import type { Draft } from './drafts';
import { editedBy } from './tool-calls';

/** What a record becomes: entries that have no place in the tree yet, and things passed over. */
export type Step = Draft | Extract<ImportEvent, { type: 'skipped' | 'command' }>;
export type Reply = Extract<Step, { type: 'reply' }>;

export const skipped = (what: string): Step & ImportEvent => ({ type: 'skipped', what });

/** A message in an unknown shape. A file that has those and no reply is another program's, and is refused. */
export const unread = (what: string): Step & ImportEvent => ({ type: 'skipped', what, isMessage: true });

export const fingerprint = (...values: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 20);

/**
 * Chains entries for agents that rewrite their files. An entry's id follows from its record's id,
 * its content and its parent. So what is read again is the same entry, and what the agent has
 * changed since is a branch beside the old one.
 */
export class Thread {
  /** The next entry's parent. */
  leafId: string | null = null;
  private inserted: string | undefined;
  private readonly roots = new Map<string | null, string>();
  private readonly firstEntries = new Map<string, string>();

  /** Goes on where another had this `state`. */
  static resumed(state: unknown): Thread {
    return Object.assign(new Thread(), z.object({ leafId: z.string().nullable() }).parse(state));
  }

  get state(): object {
    return { leafId: this.leafId };
  }

  /** `key` is the record's own id, or empty where records have none. */
  *add(
    key: string,
    steps: Iterable<Step>,
    { usage, ...place }: { time?: number; line?: number; usage?: Usage } = {},
  ): Generator<ImportEvent> {
    this.firstEntries.delete(key);
    let isRepeated = false;
    for (const step of steps) {
      if (step.type === 'skipped' || step.type === 'command') yield step;
      else if (!isEmpty(step)) {
        const parentId = this.leafId;
        const id = (this.leafId = `${key}#${fingerprint(parentId, ...identityOf(step))}`);
        if (!this.firstEntries.has(key)) this.firstEntries.set(key, id);
        isRepeated = this.roots.has(id);
        if (isRepeated) continue;
        this.roots.set(id, this.roots.get(parentId) ?? id);
        yield {
          type: 'entry',
          entry: { ...place, ...withEdits(step), id, parentId: this.inserted ?? parentId },
        };
        this.inserted = undefined;
      }
    }
    if (usage && !isRepeated) yield { type: 'usage', usage };
  }

  /**
   * Puts in a compaction that is known from elsewhere, and perhaps only later. The entries after it keep the ids
   * that they would have without it, so that what was stored before gains it in place.
   */
  *insert(step: Draft): Generator<ImportEvent> {
    const id = `#${fingerprint(this.leafId, ...identityOf(step), this.inserted)}`;
    yield { type: 'entry', entry: { ...step, id, parentId: this.inserted ?? this.leafId } };
    this.inserted = id;
  }

  /** The first entry that the latest record with this key made. */
  firstOf(key: string | undefined): string | null {
    return key === undefined ? null : (this.firstEntries.get(key) ?? null);
  }

  /** The first entry of the leaf's path. */
  get rootId(): string | null {
    return this.roots.get(this.leafId) ?? null;
  }
}

function isEmpty(step: Draft): boolean {
  if (step.text.trim() || step.attachments?.length) return false;
  if (step.type === 'reply') return !step.reasoning && !step.toolCalls?.length && !step.status;
  return step.type === 'prompt' || step.type === 'note';
}

function identityOf(step: Draft): unknown[] {
  return [step.type, step.text, ...(step.type === 'reply' ? [step.toolCalls ?? [], step.status] : [])];
}

function withEdits(step: Draft): Draft {
  return step.type === 'reply' ? { ...step, edited: step.edited ?? editedBy(step.toolCalls ?? []) } : step;
}
