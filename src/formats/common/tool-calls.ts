import * as z from 'zod';
import { filesInPatch, kindOfCall } from '../../tree/calls';
import type { ToolCall } from '../../tree/entries';
import { parseJson } from '../../tree/json';
import { listOf, maybeText } from './schemas';

/** Arguments that are already text, be it JSON or a patch, stay as they are. */
export function toolCall(id: string, name: string, input: unknown): ToolCall {
  return { id, name, arguments: typeof input === 'string' ? input : JSON.stringify(input ?? {}) };
}

/** Those that `kindOfCall` does not know, in lower case and without separators, since spellings vary. */
const RARER_EDIT_TOOLS = new Set(
  `deletefile editor applydiff insertcontent searchandreplace searchreplace editnotebookfile
   replacestring multireplacestring multireplacestringinfile insertedit inserteditintofile`.split(/\s+/),
);

const target = z.object({
  file_path: maybeText,
  filePath: maybeText,
  path: maybeText,
  notebook_path: maybeText,
});
const editArguments = target.extend({ replacements: listOf(target).optional() });

/** The files that calls to well-known editing tools name, for a reply's `edited`. */
export function editedBy(calls: readonly ToolCall[]): string[] | undefined {
  const paths = new Set(calls.flatMap((call) => [...namedPaths(call), ...patchedPaths(call)]));
  return paths.size > 0 ? [...paths] : undefined;
}

function isEditTool(name: string): boolean {
  const bare = name.toLowerCase().replace(/^copilot_|[_-]/g, '');
  return RARER_EDIT_TOOLS.has(bare) || ['edit', 'write'].includes(kindOfCall(bare));
}

function namedPaths(call: ToolCall): string[] {
  if (!isEditTool(call.name)) return [];
  const input = editArguments.safeParse(parseJson(call.arguments)).data;
  if (!input) return [];
  return [input, ...(input.replacements ?? [])].flatMap(
    (item) => item.file_path || item.filePath || item.path || item.notebook_path || [],
  );
}

/** A patch is the tool's whole input, one of its arguments, or part of a shell command. */
function patchedPaths(call: ToolCall): string[] {
  if (!call.arguments.includes('*** Begin Patch')) return [];
  if (!/patch/i.test(call.name) && !call.arguments.includes('apply_patch')) return [];
  const input = parseJson(call.arguments) ?? call.arguments;
  const values: unknown[] = typeof input === 'object' ? Object.values(input).flat() : [input];
  return values.filter((value) => typeof value === 'string').flatMap(filesInPatch);
}
