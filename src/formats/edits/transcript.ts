// What entries do not hold, and so is read from the agent's own files while they are still there.
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { contentSizeOf } from '../../store/packed';
import type { SubagentStep, ToolCall } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { parseJson } from '../../tree/json';
import { lineOf, parentOf } from '../claude-code/lines';
import { findThread } from '../codex/folders';
import { recordsOf } from '../codex/history';
import { CodexThread } from '../codex/thread';
import { maybeText } from '../common/schemas';
import { editedBy, toolCall } from '../common/tool-calls';
import type { SourceFile } from '../reader';
import { stateOf } from '../source/file-state';
import { openSource } from '../source-file';
import { hookedCallsIn } from './claude-code';
import { shellReportOf } from './claude-shell';
import { patchEventsIn } from './codex';
import type { AnsweredCall } from './edit';

/** Ids come from the file and go into paths. */
const plainName = z.string().regex(/^[\w-]+$/);
const delegated = z.object({
  sessionId: plainName.optional().catch(undefined),
  toolUseResult: z.object({ agentId: plainName }),
});
const task = z.object({ prompt: maybeText, agent_id: maybeText }).catch({});
const CLIPPED_CALL = /^(\w+) .*?"(?:file_path|path|notebook_path)": ?("(?:[^"\\]|\\.)*")/;

/** How much of a transcript's end is read first. */
const TAIL_BYTES = 128 * 1024;
/** A file's time may lag behind that of its last record. */
const CLOCK_SLACK_MS = 2000;

/** Pairs calls with their results. */
export class Calls {
  private readonly open = new Map<string, ToolCall & { calledAt: number }>();

  ask(calls: readonly ToolCall[] = [], calledAt = 0): void {
    for (const call of calls) this.open.set(call.id, { ...call, calledAt });
  }

  answer(
    { callId = '', text, isError = false, subagent }: Answer,
    native: unknown[] = [],
    answeredAt = 0,
  ): AnsweredCall | undefined {
    const call = this.open.get(callId);
    return call && { ...call, output: text, isError, subagent, native, answeredAt };
  }
}

interface Answer {
  callId?: string;
  text: string;
  isError?: boolean;
  subagent?: SubagentStep[];
}

export class Transcript {
  private patchEvents: Promise<Map<string, unknown[]> | undefined> | undefined;
  private inlineRuns: Promise<Map<string, AnsweredCall[]> | undefined> | undefined;
  private hookedCalls: Promise<Map<string, boolean> | undefined> | undefined;
  private readonly subagentsSeen = new Set<string>();

  /** What was answered before `since` is passed over, and as little as possible of it is read. */
  constructor(
    private readonly path: string | undefined,
    private readonly since?: number,
  ) {}

  /** The call with all that its agent recorded of it, or for one that starts a subagent, that one's calls. */
  async *expand(agent: string, call: AnsweredCall, outerId = call.id): AsyncGenerator<AnsweredCall> {
    const inner = agent === 'codex' ? await this.codexSubagent(call) : await this.claudeSubagent(call);
    if (inner) {
      for (const each of inner) yield* this.expand(agent, each, outerId);
      return;
    }
    if (this.isPast(call.answeredAt)) return;
    yield* namedIn(call);
    const events = agent === 'codex' && (await (this.patchEvents ??= this.byCall(outerId, patchEventsIn)));
    const isEdit = agent === 'claude-code' && (editedBy([call]) ?? shellReportOf(call)) !== undefined;
    const hooked = isEdit ? await (this.hookedCalls ??= this.byCall(outerId, hookedCallsIn)) : undefined;
    const native = [...call.native, ...((events && events.get(call.id)) || [])];
    yield { ...call, native, isHooked: hooked?.get(call.id) };
  }

  private async claudeSubagent(call: AnsweredCall): Promise<AnsweredCall[] | undefined> {
    if (!this.path || !['Task', 'Agent'].includes(call.name)) return undefined;
    const { sessionId, toolUseResult } = delegated.safeParse(call.native.at(-1)).data ?? {};
    const prompt = task.parse(parseJson(call.arguments)).prompt?.trim() ?? '';
    if (!this.isNew(toolUseResult?.agentId ?? prompt)) return [];
    if (!toolUseResult && this.isPast(call.answeredAt)) return [];
    if (!toolUseResult) return (await (this.inlineRuns ??= read(this.path, sidechainsIn)))?.get(prompt);

    const sessions = [basename(this.path, '.jsonl'), sessionId ?? '.'];
    for (const folder of [...sessions.map((name) => join(name, 'subagents')), '.']) {
      const path = join(dirname(this.path), folder, `agent-${toolUseResult.agentId}.jsonl`);
      if (this.isAtRest(path)) return [];
      const runs = await read(path, sidechainsIn);
      if (runs) return [...runs.values()].flat();
    }
    return undefined;
  }

  private async codexSubagent(call: AnsweredCall): Promise<AnsweredCall[] | undefined> {
    const threadId = call.name === 'spawn_agent' ? task.parse(parseJson(call.output)).agent_id : undefined;
    const path = threadId && this.path && (await findThread(threadId, this.path));
    if (!path) return undefined;
    if (!this.isNew(threadId) || this.isAtRest(path)) return [];
    return read(path, async (file) => {
      const [calls, answered] = [new Calls(), [] as AnsweredCall[]];
      const events = await patchEventsIn(file.records());
      for await (const event of new CodexThread().read(recordsOf({ file, threadId, endOrdinal: Infinity }))) {
        const entry = event.type === 'entry' ? event.entry : undefined;
        if (entry?.type === 'reply') calls.ask(entry.toolCalls, entry.time);
        const done =
          entry?.type === 'tool_result' && calls.answer(entry, events.get(entry.callId), entry.time);
        if (done) answered.push(done);
      }
      return answered;
    });
  }

  /** A subagent that is taken up again has one file for all its work. */
  private isNew(subagent: string): boolean {
    return this.subagentsSeen.size < this.subagentsSeen.add(subagent).size;
  }

  /** Zero is no time at all. */
  private isPast(time: number): boolean {
    return time > 0 && time < (this.since ?? 0);
  }

  private isAtRest(path: string): boolean {
    return this.isPast((stateOf(path)?.updatedAt ?? Infinity) + CLOCK_SLACK_MS);
  }

  /** Reads ever more of the transcript's end, until that holds the first call that is asked about. */
  private async byCall<T>(
    firstId: string,
    gather: (records: AsyncIterable<{ value: unknown }>) => Promise<Map<string, T>>,
  ): Promise<Map<string, T> | undefined> {
    if (this.path === undefined) return undefined;
    const size = await contentSizeOf(this.path).catch(() => 0);
    for (let bytes = this.since === undefined ? size : TAIL_BYTES; ; bytes *= 4) {
      const found = await read(this.path, (file) => gather(file.records()), Math.max(0, size - bytes));
      if (bytes >= size || found?.has(firstId)) return found;
    }
  }
}

/** Undefined for a file that is gone or cannot be read. A line that `offset` cuts is left out. */
async function read<T>(
  path: string,
  work: (file: SourceFile) => Promise<T>,
  offset = 0,
): Promise<T | undefined> {
  try {
    return await work(await openSource(path, { from: { line: 1, offset } }));
  } catch (error) {
    if (error instanceof CoppiceError) return undefined;
    throw error;
  }
}

/** Claude Code's subagents' calls, by the prompt that each began with. */
async function sidechainsIn(file: SourceFile): Promise<Map<string, AnsweredCall[]>> {
  const [byPrompt, byLine] = [new Map<string, AnsweredCall[]>(), new Map<string | null, AnsweredCall[]>()];
  const calls = new Calls();
  for await (const { value } of file.records()) {
    const line = lineOf(value);
    if (!line?.isSidechain || !line.uuid) continue;
    const prompt = line.said?.texts.join('\n\n').trim() ?? '';
    const run = byLine.get(parentOf(line)) ?? byPrompt.get(prompt) ?? [];
    if (!byLine.has(parentOf(line))) byPrompt.set(prompt, run);
    byLine.set(line.uuid, run);
    calls.ask(line.said?.toolCalls, line.timestamp);
    for (const result of line.said?.results ?? []) {
      const call = calls.answer(result, [value], line.timestamp);
      if (call) run.push(call);
    }
  }
  return byPrompt;
}

/** Where a subagent's file is gone, its stored steps, which are clipped, still name the files. */
function namedIn({ subagent = [], ...call }: AnsweredCall): AnsweredCall[] {
  return subagent.flatMap(({ role, text }, index) => {
    const [, name, path = ''] = (role === 'tool' && CLIPPED_CALL.exec(text)) || [];
    const named = name && toolCall(`${call.id} ${index}`, name, { filePath: parseJson(path) });
    return named ? [{ ...call, ...named, output: '', native: [] }] : [];
  });
}
