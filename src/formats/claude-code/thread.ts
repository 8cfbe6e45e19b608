import type { Draft } from '../common/drafts';
import { Lineage } from '../common/lineage';
import { withNative } from '../hand-back/native';
import type { ImportEvent } from '../reader';
import { commandOf, draftsOf, isLocalOutput } from './drafts';
import { type Line, parentOf } from './lines';
import { Sequence } from './sequence';
import type { Subagents } from './subagents';

export interface TreeLine {
  uuid: string;
  line: Line;
  number: number;
  native: unknown;
}

const KNOWN_TYPES = new Set(['user', 'assistant', 'attachment', 'system']);

/** Turns the lines of the main thread into entries. */
export class ClaudeThread {
  private readonly lineage = new Lineage<TreeLine>();
  private readonly sequence = new Sequence();

  constructor(private readonly subagents: Subagents) {}

  has(uuid: string): boolean {
    return this.lineage.has(uuid);
  }

  /** The newest entry of the branch that a line lies on. */
  leafBelow(uuid: string): string | undefined {
    const id = this.lineage.entryAt(uuid);
    return id && this.sequence.endOfBranch(id);
  }

  async *add(current: TreeLine): AsyncGenerator<ImportEvent> {
    const { uuid, line } = current;
    const command = line.type === 'assistant' || line.isMeta ? this.openCommand(line) : undefined;
    const { drafts, skipped } = draftsOf(line, command !== undefined);
    for (const what of skipped) yield { type: 'skipped', what };

    if (drafts.length === 0) {
      if (!KNOWN_TYPES.has(line.type)) yield { type: 'skipped', what: line.type };
      this.lineage.pass(uuid, parentOf(line), line.type === 'progress' ? undefined : current);
      return;
    }
    // Only what follows a slash command shows that it reached the model, and so began a turn.
    if (command) yield* this.enter(command, [{ type: 'prompt', text: commandOf(command.line) ?? '' }]);
    yield* this.enter(current, drafts);
  }

  private openCommand(line: Line): TreeLine | undefined {
    const { between } = this.lineage.resolve(parentOf(line));
    const last = between.findLast(({ line }) => isLocalOutput(line) || commandOf(line));
    return last && !isLocalOutput(last.line) ? last : undefined;
  }

  private async *enter(
    { uuid, line, number, native }: TreeLine,
    drafts: Draft[],
  ): AsyncGenerator<ImportEvent> {
    const { entryId, between } = this.lineage.resolve(parentOf(line));
    let previousId = entryId;
    for (const [index, draft] of drafts.entries()) {
      if (draft.type === 'reply') this.subagents.addCalls(draft.toolCalls ?? []);
      else if (draft.type === 'compaction') draft.firstKeptId = this.firstPreserved(between);
      else if (draft.type === 'tool_result') {
        const steps = await this.subagents.claim(draft.callId, line);
        if (steps === 'missing') yield { type: 'skipped', what: 'subagent whose file is missing' };
        else draft.subagent = steps;
      }

      const id = index === 0 ? uuid : `${uuid}#${index}`;
      const parentId = this.sequence.place(id, draft, previousId, line);
      const records = index === 0 ? [...between.map((passed) => passed.native), native] : [];
      const entry = { ...draft, id, parentId, time: line.timestamp, line: number };
      yield { type: 'entry', entry: withNative(entry, records) };
      previousId = id;
    }
    this.lineage.enter(uuid, parentOf(line), previousId ?? uuid);
  }

  /** The boundary line, just before a summary, may name earlier messages that stay in the context. */
  private firstPreserved(between: TreeLine[]): string | null {
    const boundary = between.findLast(({ line }) => line.subtype === 'compact_boundary');
    const head = boundary?.line.compactMetadata?.preservedSegment?.headUuid;
    return boundary && head ? this.lineage.firstEntryBetween(head, boundary.uuid) : null;
  }
}
