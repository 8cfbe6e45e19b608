import * as z from 'zod';
import type { ToolCall } from '../../tree/entries';
import { parseJson } from '../../tree/json';
import { listOf, maybeText } from './schemas';

/** Arguments that are already text, be it JSON or a patch, stay as they are. */
export function toolCall(id: string, name: string, input: unknown): ToolCall {
  return { id, name, arguments: typeof input === 'string' ? input : JSON.stringify(input ?? {}) };
}

/** In lower case and without separators, since agents spell the same tool in several ways. */
const EDIT_TOOLS = new Set(
  `edit write multiedit notebookedit editfile writefile createfile deletefile replace editor
   writetofile replaceinfile applydiff insertcontent searchandreplace searchreplace
   replacestringinfile multireplacestringinfile inserteditintofile editnotebookfile
   replacestring multireplacestring insertedit`.split(/\s+/),
);
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

const target = z.object({
  file_path: maybeText,
  filePath: maybeText,
  path: maybeText,
  notebook_path: maybeText,
});
const editArguments = target.extend({ replacements: listOf(target) });

/** The files that calls to well-known editing tools name, for a reply's `edited`. */
export function editedBy(calls: readonly ToolCall[]): string[] | undefined {
  const paths = new Set(calls.flatMap((call) => [...namedPaths(call), ...patchedPaths(call)]));
  return paths.size > 0 ? [...paths] : undefined;
}

function namedPaths(call: ToolCall): string[] {
  if (!EDIT_TOOLS.has(call.name.toLowerCase().replace(/^copilot_|[_-]/g, ''))) return [];
  const input = editArguments.safeParse(parseJson(call.arguments)).data;
  if (!input) return [];
  return [input, ...input.replacements].flatMap(
    (item) => item.file_path || item.filePath || item.path || item.notebook_path || [],
  );
}

/** A patch is the tool's whole input, one of its arguments, or part of a shell command. */
function patchedPaths(call: ToolCall): string[] {
  if (!call.arguments.includes('*** Begin Patch')) return [];
  if (!/patch/i.test(call.name) && !call.arguments.includes('apply_patch')) return [];
  const input = parseJson(call.arguments) ?? call.arguments;
  const values: unknown[] = typeof input === 'object' ? Object.values(input).flat() : [input];
  return values
    .filter((value) => typeof value === 'string')
    .flatMap((text) => [...text.matchAll(PATCH_HEADER)].flatMap((match) => match[1]?.trim() ?? []));
}
