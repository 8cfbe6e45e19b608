// The hook's entries in the text of an agent's settings. All else stays, comments and layout too.
import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import * as z from 'zod';
import { listOf, maybeText } from '../../formats/common/schemas';
import { CoppiceError } from '../../tree/errors';
import { HOOK_NAME } from './program';

export type HookGroups = Record<string, object>;

const settings = z.object({ hooks: z.record(z.string(), z.unknown()).optional() });
const group = z.object({ hooks: z.array(z.object({ command: maybeText }).catch({})) }).catch({ hooks: [] });
const OURS = new RegExp(`/hook/${HOOK_NAME}(\\.cjs)?['"]`);
const BOM = '\uFEFF';

/** Adds each event's group after the user's own. Entries of an earlier install are kept only if they are the same. */
export function withHook(text: string, groups: HookGroups): string {
  const isThere = ([event, wanted]: [string, object]): boolean =>
    listOf(z.unknown())
      .parse(hooksIn(text)[event])
      .some((found) => JSON.stringify(found) === JSON.stringify(wanted));
  if (Object.entries(groups).every(isThere)) return text;
  let edited = withoutHook(text);
  for (const [event, wanted] of Object.entries(groups)) {
    if (!Array.isArray(hooksIn(edited)[event] ?? []))
      throw new CoppiceError(`“hooks.${event}” is not a list`);
    edited = withSetting(edited, ['hooks', event, -1], wanted);
  }
  return edited;
}

export function withoutHook(text: string): string {
  const hooks = hooksIn(text);
  for (const [event, value] of Object.entries(hooks)) {
    const groups = listOf(group).parse(value);
    for (const [index, { hooks: commands }] of groups.entries()) {
      const at = commands.findIndex(({ command = '' }) => OURS.test(command));
      if (at === -1) continue;
      // What it alone filled goes with it.
      const sizes = [commands.length, groups.length, Object.keys(hooks).length];
      const depth = [5, 3, 2][sizes.findIndex((size) => size > 1)] ?? 1;
      return withoutHook(removed(text, ['hooks', event, index, 'hooks', at].slice(0, depth)));
    }
  }
  return text;
}

export function parseSettings(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(BOM, ' '), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new CoppiceError(`it is not valid JSON (${printParseErrorCode(error.error)} in line ${line})`);
  }
  return value === undefined ? {} : value;
}

function hooksIn(text: string): Record<string, unknown> {
  const { data } = settings.safeParse(parseSettings(text));
  if (!data) throw new CoppiceError('it, or “hooks” in it, is not an object');
  return data.hooks ?? {};
}

export function withSetting(text: string, path: JSONPath, value: unknown): string {
  if (text.startsWith(BOM)) return BOM + withSetting(text.slice(1), path, value);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: '\n' };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** Takes out a member and one comma. `modify` would take the comments around it too. */
function removed(text: string, path: JSONPath): string {
  const root = parseTree(text.replace(BOM, ' '));
  const value = root && findNodeAtLocation(root, path);
  const member = value?.parent?.type === 'property' ? value.parent : value;
  if (!member) throw new CoppiceError('it names a setting twice');
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const from = previous ? previous.offset + previous.length : (member.parent?.offset ?? 0) + 1;
  const [lead, after] = [text.slice(from, member.offset), text.slice(member.offset + member.length)];
  // A line comment keeps the line end that closes it.
  const kept = lead.includes('//') && !/^,?\r?\n/.test(after) ? lead : lead.trimEnd();
  return text.slice(0, from) + (previous ? withoutComma(kept) + after : kept + withoutComma(after));
}

function withoutComma(text: string): string {
  return text.replace(/^((?:\s|\/\/.*\r?\n|\/\*[^]*?\*\/)*),/, '$1');
}
