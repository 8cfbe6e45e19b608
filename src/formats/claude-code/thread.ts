import type { Draft } from '../common/drafts';
import { Lineage } from '../common/lineage';
import { skipped, unread } from '../common/thread';
import { withNative } from '../hand-back/native';
import type { ImportEvent } from '../reader';
import { commandOf, draftsOf, isFromModel, isLocalOutput, shellCommandOf } from './drafts';
import { isMessage, type Line } from './lines';
import { Links } from './links';
import { Queue } from './queue';
import { Replays } from './replays';
import { type Role, Sequence } from './sequence';
import type { Subagents } from './subagents';

export interface TreeLine {
  uuid: string;
  line: Line;
  number: number;
  native: unknown;
}

type Linked = TreeLine & { parentId: string | null };

const KNOWN_TYPES = new Set(['user', 'assistant', 'attachment', 'system']);

/** Turns the lines of the main thread into entries. */
export class ClaudeThread {
  readonly queue = new Queue();
  private readonly links = new Links();
  private readonly replays = new Replays();
  private readonly lineage = new Lineage<Linked>();
  private readonly sequence = new Sequence();

  constructor(private readonly subagents: Subagents) {}

  has(uuid: string): boolean {
    return this.lineage.has(uuid);
  }

  /** The newest entry of the branch that a line lies on. */
  leafBelow(uuid: string): string | null {
    const id = this.lineage.entryAt(uuid);
    return id === undefined ? null : this.sequence.endOfBranch(id);
  }

  /** `state` goes on the line's entry, if a reading could start with it. */
  *add({ uuid, line, number, native }: TreeLine, state?: object): Generator<ImportEvent, void, void> {
    if (this.has(uuid)) {
      this.links.repeat(uuid);
      if (this.replays.saysSomethingNew(line)) yield skipped('message with the id of another');
      return;
    }
    if (line.type === 'progress') return this.lineage.pass(uuid, this.links.follow(uuid, line));
    const current = { uuid, line, number, native, parentId: this.links.follow(uuid, line) };
    const original = line.said && this.replays.originalOf(uuid, line, this.lineage.entryAt(current.parentId));
    if (original !== undefined) {
      const heirId = this.lineage.entryAt(original) ?? null;
      this.lineage.pass(uuid, original);
      return yield { type: 'retraction', id: uuid, heirId };
    }

    this.queue.take(line);
    for (const what of line.said?.skipped ?? []) yield skipped(what);
    const typed = commandOf(line) ?? shellCommandOf(line);
    if (typed) yield { type: 'command', text: typed };

    const causes = this.causesOf(current);
    const drafts = draftsOf(line, causes.length > 0);
    if (drafts.length === 0) return yield* this.pass(current);
    const [first] = drafts;
    if (causes.length === 0 && (first?.type === 'prompt' || first?.type === 'compaction'))
      first.state = state;
    for (const cause of causes) {
      const text = commandOf(cause.line);
      yield* this.enter(cause, text ? [{ type: 'prompt', text }] : draftsOf(cause.line, true));
    }
    yield* this.enter(current, drafts);
  }

  private *pass(current: Linked): Generator<ImportEvent, void, void> {
    const { uuid, line, parentId } = current;
    if (!KNOWN_TYPES.has(line.type)) yield skipped(line.type);
    else if (isMessage(line) && !line.said) yield unread(`${line.type} message`);
    this.lineage.pass(uuid, parentId, current);
  }

  /** Only what follows a slash command or a meta line shows that it reached the model. These now have. */
  private causesOf({ line, parentId }: Linked): Linked[] {
    if (line.type !== 'assistant' && !line.isMeta) return [];
    const { entryId, between } = this.lineage.resolve(parentId);
    const command = between.findLast(({ line }) => commandOf(line));
    const since = command ? between.slice(between.indexOf(command)) : between;
    if (command && !since.some(({ line }) => isLocalOutput(line))) return [command];

    // Some commands answer locally and then set the model to work, as hooks and timers do.
    if (!isFromModel(line) || this.sequence.awaitsReply(entryId)) return [];
    const isCause = ({ line }: Linked): boolean =>
      line.isMeta ? draftsOf(line, true).length > 0 : /^(?!\/compact\b)./.test(commandOf(line) ?? '');
    return since.filter(isCause);
  }

  private *enter(current: Linked, drafts: Draft[]): Generator<ImportEvent> {
    const { uuid, line, number, native } = current;
    const { entryId, between } = this.lineage.resolve(current.parentId);
    const queued = isFromModel(line) ? this.queue.drain() : [];
    const steps = [
      ...queued.map((text, index): [string, Draft] => [`${uuid}#queued-${index}`, { type: 'note', text }]),
      ...drafts.map((draft, index): [string, Draft] => [index === 0 ? uuid : `${uuid}#${index}`, draft]),
    ];

    let previousId = entryId;
    for (const [id, draft] of steps) {
      if (draft.type === 'reply') this.subagents.addCalls(draft.toolCalls ?? []);
      else if (draft.type === 'compaction') draft.firstKeptId = this.firstPreserved(between);
      else if (draft.type === 'tool_result') {
        const work = this.subagents.claim(draft.callId, line);
        if (work === 'missing') yield skipped('subagent whose file is missing');
        else draft.subagent = work;
      }

      const parentId = this.sequence.place(id, draft, previousId, roleOf(draft, line));
      const records = id === uuid ? [...between.map((passed) => passed.native), native] : [];
      const entry = Object.assign(draft, { id, parentId, time: line.timestamp, line: number });
      yield { type: 'entry', entry: withNative(entry, records) };
      previousId = id;
    }
    this.lineage.enter(uuid, current.parentId, previousId ?? uuid);
  }

  /** The boundary line, just before a summary, may name earlier messages that stay in the context. */
  private firstPreserved(between: Linked[]): string | null {
    const boundary = between.findLast(({ line }) => line.subtype === 'compact_boundary');
    const head = boundary?.line.compactMetadata?.preservedSegment?.headUuid;
    if (!boundary || !head || !this.has(head)) return null;
    return this.lineage.firstEntryBetween(head, boundary.uuid) ?? this.lineage.entryAt(head) ?? null;
  }
}

/** A prompt that was queued joins the work that is going on. */
function roleOf({ type }: Draft, line: Line): Role {
  if (type === 'compaction') return type;
  return (type === 'prompt' && line.type !== 'attachment') || shellCommandOf(line) ? 'input' : 'work';
}
