import type { ToolCall } from '../../../tree/entries';
import { causeOf, CoppiceError } from '../../../tree/errors';
import { parseObject } from '../../../tree/json';
import { clip, count } from '../../../tree/text';
import { WorkspaceFolder } from '../../../workspace/folder';
import type { AgentEvent, AgentTask, Folder, ToolResult } from '../../agent';
import { DeniedError } from '../../errors';
import { BYTES_PER_TOKEN } from '../tokens';
import type { Documents } from './documents';
import { listFiles, readFile, searchFiles } from './reading';
import { runCommand } from './running';
import type { Tool } from './tool';
import { createFile, editFile } from './writing';

/** The most of the conversation's room that one result takes; the model can ask for the rest. */
const RESULT_SHARE = 0.25;

export function toolsFor(folder: Folder | undefined, documents: Documents, extra: Tool[]): Tool[] {
  if (!folder) return extra;
  const workspace = { folder: new WorkspaceFolder(folder.root), documents };
  const reading = [readFile, listFiles, searchFiles].map((make) => make(workspace));
  const acting = [editFile, createFile, runCommand].map((make) => make(workspace));
  return folder.standing === 'own' ? [...reading, ...acting, ...extra] : reading;
}

/** Whatever goes wrong is the call's result, so the turn can go on. */
export async function* callTool(
  tools: Tool[],
  call: ToolCall,
  task: AgentTask,
  room: number,
): AsyncGenerator<AgentEvent> {
  let result: ToolResult;
  try {
    const tool = tools.find(({ definition }) => definition.name === call.name);
    if (!tool) throw new CoppiceError(`There is no tool ${call.name} here.`);
    const input = parseObject(call.arguments);
    if (!input) throw new CoppiceError(`The arguments are not a JSON object: ${clip(call.arguments, 200)}`);
    const outcome = await tool.call(input, task);
    if ('write' in outcome) {
      yield { type: 'editing', changes: outcome.changes };
      await outcome.write();
      result = { text: outcome.text, changes: outcome.changes };
    } else
      result = {
        ...outcome,
        text: cutOpenly(outcome.text, Math.floor(room * RESULT_SHARE * BYTES_PER_TOKEN)),
      };
  } catch (error) {
    const text = task.signal.aborted ? 'The user stopped this call.' : causeOf(error);
    result = { text, isError: true, isRefused: error instanceof DeniedError || undefined };
  }
  yield { type: 'result', callId: call.id, ...result };
}

function cutOpenly(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = clip(text, length);
  return `${kept}\n[Cut after ${count(kept.split('\n').length, 'line')}, to fit the model's window. Ask for the rest in parts.]`;
}
