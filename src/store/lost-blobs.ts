import type { ConversationEntry, FileChange } from '../tree/entries';
import { UNKNOWN } from '../tree/file-change';
import { previewOf } from '../tree/text';
import type { FileEntry } from '../tree/tree';
import type { Blobs } from './blobs';
import type { Journal } from './journal';

/** Finds what entries name but the store has lost. Each blob is read once, however often it is named. */
export class LostBlobs {
  private readonly soundness = new Map<string, boolean>();

  constructor(private readonly blobs: Blobs) {}

  /** In the whole session, a sentence each. */
  async inJournal(journal: Journal): Promise<string[]> {
    const lost: string[] = [];
    for await (const entries of journal.entries(journal.tree.allNodes())) {
      for (const sentence of await this.attachedTo(journal, entries)) lost.push(sentence);
    }
    for (const head of journal.tree.fileEntries) {
      const place = placeOf(journal, subjectOf(head));
      for (const change of changesNamedBy(head)) {
        if (await this.lacks(change))
          lost.push(
            `${place}: the stored content of “${previewOf(change.path, 200)}” is missing or damaged.`,
          );
      }
    }
    for (const { targetId, command, output } of journal.tree.entriesOf('check')) {
      if (await this.isLost(output))
        lost.push(
          `${placeOf(journal, targetId)}: the output of “${previewOf(command)}” is missing or damaged.`,
        );
    }
    return [...new Set(lost)];
  }

  async attachedTo(journal: Journal, entries: ConversationEntry[]): Promise<string[]> {
    const lost: string[] = [];
    for (const { id, body } of entries) {
      for (const { name, blob } of body.attachments ?? []) {
        if (await this.isLost(blob))
          lost.push(`${placeOf(journal, id)}: the attachment “${previewOf(name)}” is missing or damaged.`);
      }
    }
    return lost;
  }

  private async lacks({ before, after, patch }: FileChange): Promise<boolean> {
    return (await this.isLost(before)) || (await this.isLost(after)) || this.isLost(patch ?? null);
  }

  private async isLost(hash: string | null): Promise<boolean> {
    if (hash === null || hash === UNKNOWN) return false;
    const isSound =
      this.soundness.get(hash) ?? (await this.blobs.find(hash).catch(() => undefined)) !== undefined;
    this.soundness.set(hash, isSound);
    return !isSound;
  }
}

function changesNamedBy(head: FileEntry): FileChange[] {
  if (head.type === 'restore') return [...head.changes, ...(head.left ?? []).map(({ change }) => change)];
  if (head.type !== 'snapshot') return head.changes ?? [];
  const listed = (head.listing?.files ?? []).map(({ path, content }) => ({
    path,
    before: null,
    after: content,
  }));
  return [...head.changes, ...(head.user ?? []), ...(head.others ?? []), ...listed];
}

function subjectOf(head: FileEntry): string | null {
  if ('targetId' in head) return head.targetId;
  return head.type === 'restore' ? head.parentId : head.id;
}

function placeOf({ tree }: Journal, id: string | null): string {
  const turn = tree.turn(id);
  return turn ? `Turn ${turn.number} (${turn.id})` : 'Before the first turn';
}
