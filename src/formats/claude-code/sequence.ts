import type { Draft } from '../common/drafts';
import type { Line } from './lines';

/**
 * Puts parallel calls in a row. In the file each result hangs from the line of its own call, and what
 * comes next hangs from any one of them, so following the links alone would show branches that never were.
 */
export class Sequence {
  /** Each entry's newest child, and whether that child only completes the same step. */
  private readonly children = new Map<string, { id: string; completes: boolean }>();
  /** A missing parent may turn up later, below its own child; linking to it would close a loop. */
  private readonly placed = new Set<string>();
  private readonly lastOfMessage = new Map<string, string>();
  private readonly openCalls = new Map<string, string>();

  /** Gives the parent that an entry should have, in place of the one in the file. */
  place(id: string, draft: Draft, recordedParentId: string | null, line: Line): string | null {
    const messageId = line.message?.id;
    const caller = draft.type === 'tool_result' ? this.openCalls.get(draft.callId) : undefined;
    const sibling = draft.type === 'reply' && messageId ? this.lastOfMessage.get(messageId) : undefined;
    const stepEnd = recordedParentId === null ? null : this.endOfStep(recordedParentId);
    // Some gateways give every reply one id, so only a sibling in the same step counts.
    const continues = sibling !== undefined && this.endOfStep(sibling) === stepEnd;
    const parentId = caller === undefined ? stepEnd : this.endOfBranch(caller);

    const completes = continues || draft.type === 'tool_result' || line.sourceToolUseID !== undefined;
    if (parentId !== null && this.placed.has(parentId)) this.children.set(parentId, { id, completes });
    this.placed.add(id);
    if (draft.type === 'tool_result') this.openCalls.delete(draft.callId);
    if (draft.type === 'reply') {
      if (messageId) this.lastOfMessage.set(messageId, id);
      for (const call of draft.toolCalls ?? []) this.openCalls.set(call.id, id);
    }
    return parentId;
  }

  endOfBranch(id: string): string {
    return this.descend(id, () => true);
  }

  private endOfStep(id: string): string {
    return this.descend(id, ({ completes }) => completes);
  }

  private descend(from: string, follows: (child: { completes: boolean }) => boolean): string {
    let id = from;
    for (let child = this.children.get(id); child && follows(child); child = this.children.get(id))
      id = child.id;
    return id;
  }
}
