import { basename, join } from 'node:path';
import * as z from 'zod';
import type { SubagentStep, ToolCall } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { parseJson } from '../../tree/json';
import { stepsOf } from '../common/drafts';
import type { SourceFile } from '../reader';
import { draftsOf } from './drafts';
import { type Line, lineOf, parentOf } from './lines';

const task = z.object({ prompt: z.string() });

/** Ids come from the file and go into paths. */
const isPlainName = (name = ''): boolean => /^[\w-]+$/.test(name);

const stepsIn = (line: Line): SubagentStep[] => draftsOf(line).flatMap(stepsOf);

/** Finds the work behind a call: among the session's own lines before version 2, in a side file since. */
export class Subagents {
  private readonly runOfLine = new Map<string | null, SubagentStep[]>();
  private readonly unclaimed = new Set<SubagentStep[]>();
  private readonly promptOfCall = new Map<string, string>();
  private readonly sideFiles = new WeakMap<Line, SubagentStep[] | 'missing'>();

  constructor(private readonly file: SourceFile) {}

  get unclaimedCount(): number {
    return this.unclaimed.size;
  }

  addInline(uuid: string, line: Line): void {
    const run = this.runOfLine.get(parentOf(line)) ?? [];
    this.runOfLine.set(uuid, run);
    run.push(...stepsIn(line));
    if (run.length > 0) this.unclaimed.add(run);
  }

  addCalls(calls: readonly ToolCall[]): void {
    for (const call of calls.filter(({ name }) => name === 'Task' || name === 'Agent')) {
      const prompt = task.safeParse(parseJson(call.arguments)).data?.prompt;
      if (prompt) this.promptOfCall.set(call.id, prompt.trim());
    }
  }

  /** Reads the side file that a result names, for `claim`. */
  async prepare(agentId: string, result: Line): Promise<void> {
    const steps = isPlainName(agentId) && (await this.readSideFile(agentId, result.sessionId));
    this.sideFiles.set(result, steps || 'missing');
  }

  /** The steps behind a result; `missing` when it names a side file that cannot be read. */
  claim(callId: string, result: Line): SubagentStep[] | 'missing' | undefined {
    const prompt = this.promptOfCall.get(callId);
    this.promptOfCall.delete(callId);
    const inline = prompt && [...this.unclaimed].find(([first]) => first?.text.trim() === prompt);
    if (inline) {
      this.unclaimed.delete(inline);
      return inline.splice(0);
    }
    return this.sideFiles.get(result);
  }

  private async readSideFile(agentId: string, sessionId?: string): Promise<SubagentStep[] | undefined> {
    const sessionFolders = [
      basename(this.file.path, '.jsonl'),
      ...(sessionId && isPlainName(sessionId) ? [sessionId] : []),
    ];
    for (const folder of [...sessionFolders.map((name) => join(name, 'subagents')), '.']) {
      try {
        const side = await this.file.open(join(folder, `agent-${agentId}.jsonl`));
        const steps: SubagentStep[] = [];
        for await (const { value } of side.records()) {
          const line = lineOf(value);
          if (line) steps.push(...stepsIn(line));
        }
        return steps;
      } catch (error) {
        if (!(error instanceof CoppiceError)) throw error;
      }
    }
    return undefined;
  }
}
