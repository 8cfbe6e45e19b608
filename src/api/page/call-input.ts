// A call's arguments as people read them: an edit as a diff, a written file as itself.
import { extname } from 'node:path';
import { approvalDiff } from '../../agents/hunks';
import { gistOf } from '../../tree/calls';
import type { ToolCall } from '../../tree/entries';
import { parseObject } from '../../tree/json';

const OLD_KEYS = ['old_string', 'oldString', 'oldText', 'old_str', 'search'];
const NEW_KEYS = ['new_string', 'newString', 'newText', 'new_str', 'replace'];
const EVERYWHERE_KEYS = ['replace_all', 'replaceAll', 'allow_multiple'];
const PATCH_START = '*** Begin Patch';

type Fields = Partial<Record<string, unknown>>;

export function inputOf(call: ToolCall): { text: string; language?: string } {
  const fields: Fields | undefined = parseObject(call.arguments);
  const { kind, subject } = gistOf(call, null);
  const diff = kind === 'edit' && (patchIn(fields ?? { input: call.arguments }) ?? diffOf(fields ?? {}));
  if (diff) return { text: diff, language: 'diff' };
  if (!fields) return { text: call.arguments };
  const written = kind === 'write' && textAt(fields, ['content', 'file_text']);
  if (written) return { text: written, language: extname(subject).slice(1) || undefined };
  return { text: asLines(fields), language: 'yaml' };
}

const isText = (value: unknown): value is string => typeof value === 'string';

const textAt = (fields: Fields, keys: string[]): string | undefined =>
  keys.map((key) => fields[key]).find(isText);

const patchIn = (fields: Fields): string | undefined =>
  Object.values(fields)
    .filter(isText)
    .find((text) => text.startsWith(PATCH_START) && !textAt(fields, OLD_KEYS));

/** Undefined unless every replacement can be read, so that none is hidden. */
function diffOf(fields: Fields): string | undefined {
  const edits: unknown[] = Array.isArray(fields.edits) ? fields.edits : [fields];
  const diffs = edits.map((edit) => replacementIn({ ...(edit as Fields) }));
  return diffs.every(Boolean) ? diffs.join('\n@@\n') : undefined;
}

function replacementIn(edit: Fields): string | undefined {
  const [before, after] = [textAt(edit, OLD_KEYS), textAt(edit, NEW_KEYS)];
  if (before === undefined || after === undefined) return undefined;
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  // The line numbers would be the snippet's, not the file's.
  const lines = approvalDiff(ended(before), ended(after)).map((line) => line.replace(/^@@.*/, '@@'));
  if (lines[0] === '@@') lines.shift();
  const isEverywhere = EVERYWHERE_KEYS.some((key) => edit[key] === true);
  return [...(isEverywhere ? ['@@ wherever it occurs @@'] : []), ...lines].join('\n');
}

/** A script is hard to read as one JSON string. */
function asLines(fields: Fields): string {
  const lines = Object.entries(fields).map(([name, value]) => {
    if (typeof value !== 'string') return `${name}: ${JSON.stringify(value)}`;
    return value.includes('\n') ? `${name}: |\n${value.replace(/^/gm, '  ')}` : `${name}: ${value}`;
  });
  return lines.join('\n');
}
