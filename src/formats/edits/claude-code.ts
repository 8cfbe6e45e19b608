// Claude Code's results hold most files whole, but with LF for CRLF, and its hunks with spaces for tabs.
import * as z from 'zod';
import { parseJson } from '../../tree/json';
import { listOf, maybe, maybeText } from '../common/schemas';
import {
  type AnsweredCall,
  type Crossing,
  type Edit,
  keepingLineEnds,
  MISFIT,
  unlessGarbled,
  withLf,
} from './edit';
import { hunksOf, type Replacement, replacing, type ShownLine, unreplacing, witnessOf } from './replacements';
import { undoingAnywhere } from './shifted';
import { crossingsOver, type Hunk, hunk, linesOn, textOf } from './unified-diff';

const flag = maybe(z.boolean());
const replacement = z
  .object({ old_string: z.string(), new_string: z.string(), replace_all: flag })
  .transform((it): Replacement => ({ old: it.old_string, new: it.new_string, isEverywhere: it.replace_all }));
const input = z.object({ file_path: z.string(), content: maybeText, edits: listOf(replacement) });

const result = z.object({
  type: maybeText,
  filePath: maybeText,
  content: maybeText,
  oldString: maybeText,
  newString: maybeText,
  replaceAll: flag,
  edits: listOf(replacement),
  originalFile: maybeText,
  originalFileContents: maybeText,
  structuredPatch: listOf(hunk),
  file: maybe(z.object({ content: z.string(), startLine: z.int(), numLines: z.int(), totalLines: z.int() })),
});
type Result = z.infer<typeof result>;
const withResult = z.object({ toolUseResult: result });
const notebook = z.object({
  toolUseResult: z.object({ notebook_path: z.string(), original_file: z.string(), updated_file: z.string() }),
});

const afterTool = z.object({ hookEvent: z.literal('PostToolUse'), command: maybeText });
const hookLine = z.union([
  z.object({ toolUseID: z.string(), data: afterTool }).transform((it) => ({ id: it.toolUseID, ...it.data })),
  z
    .object({ attachment: afterTool.extend({ toolUseID: z.string() }) })
    .transform(({ attachment }) => ({ id: attachment.toolUseID, ...attachment })),
]);

const callLine = z.object({ message: z.object({ content: listOf(z.object({ id: z.string() })) }) });

/** By call, whether a hook ran after it. A hook's lines lie off the conversation's chain. */
export async function hookedCallsIn(
  records: AsyncIterable<{ value: unknown }>,
): Promise<Map<string, boolean>> {
  const [calls, hooked] = [new Set<string>(), new Set<string>()];
  for await (const { value } of records) {
    const said = callLine.safeParse(value).data?.message;
    for (const { id } of said?.content ?? []) calls.add(id);
    const hook = said ? undefined : hookLine.safeParse(value).data;
    if (hook && hook.command !== 'callback') hooked.add(hook.id);
  }
  return new Map([...calls, ...hooked].map((id) => [id, hooked.has(id)]));
}

/** Older versions cut a line that they read at this length. */
const LONG_LINE = /^.{2000}/m;

export function claudeCodeEdits(call: AnsweredCall): Edit[] | undefined {
  const cells = notebook.safeParse(call.native.at(-1)).data?.toolUseResult;
  if (cells?.original_file && cells.updated_file) {
    const [before, after] = [unlessGarbled(cells.original_file), unlessGarbled(cells.updated_file)];
    return [{ path: cells.notebook_path, before, after, hidesLineEnds: true }];
  }

  const typed = parseJson(call.arguments);
  const asked = input.safeParse(typed).data;
  // A subagent's lines may have no more than the text that the model saw.
  const told = withResult.safeParse(call.native.at(-1)).data?.toolUseResult ?? result.parse({});
  const path = told.filePath ?? asked?.file_path;
  if (!asked || !path) return undefined;
  const original = unlessGarbled(told.originalFile ?? told.originalFileContents);
  const isCreated = told.type === 'create' || call.output.startsWith('File created successfully');

  if (call.name === 'Read') return wholeRead(path, told);
  if (call.name === 'Write') {
    const after = told.content ?? asked.content;
    const before = isCreated ? null : original || overwritten(after, told.structuredPatch);
    return [{ path, before, after, hunks: textOf(told.structuredPatch), hidesLineEnds: true }];
  }
  if (call.name !== 'Edit' && call.name !== 'MultiEdit') return undefined;

  const { oldString: old, newString, replaceAll: isEverywhere } = told;
  const single = old !== undefined && newString !== undefined ? [{ old, new: newString, isEverywhere }] : [];
  const lists = [single, told.edits, asked.edits, listOf(replacement).parse([typed])];
  return [edited(path, lists.find((list) => list.length > 0) ?? [], original, told.structuredPatch)];
}

function edited(
  path: string,
  replacements: Replacement[],
  original: string | undefined,
  hunks: Hunk[],
): Edit {
  const [first, ...rest] = replacements;
  if (!first) return { path };
  const agrees = witnessOf(hunks.flatMap(linesShownIn), asShown);
  const replaced: Crossing = (text) =>
    replacements.reduce<ReturnType<Crossing>>(
      (sofar, it) => (typeof sofar === 'string' ? replacing([withLineEnd(it, sofar)])(sofar) : sofar),
      text,
    );
  const forwards: Crossing = (text) => {
    const after = replaced(text);
    return typeof after === 'string' && !agrees(text, after) ? MISFIT : after;
  };
  // The hunks tell the place, and the replacement whether the old lines had tabs.
  const backwardsAnywhere: Crossing = (text) =>
    [hunks, hunks.map(withTabs)]
      .map((it) => undoingAnywhere(it, asShown)(text))
      .find((before) => typeof before === 'string' && replaced(before) === text);
  const asText = (made: ReturnType<Crossing>): string | undefined =>
    typeof made === 'string' ? made : undefined;

  // With no old text it makes a file, or fills an empty one.
  if (first.old === '')
    return { path, mayCreate: true, after: asText(replacing(rest)(first.new)), hidesLineEnds: true };
  const before = original ? withLf(original) : undefined;
  const after = before === undefined ? undefined : asText(forwards(before));
  return {
    path,
    before,
    after,
    forwards: keepingLineEnds(forwards),
    backwards: keepingLineEnds(unreplacing(replacements, agrees)),
    backwardsAnywhere: keepingLineEnds(backwardsAnywhere),
    hunks: textOf(hunks) ?? hunksOf(replacements),
    hidesLineEnds: true,
  };
}

const asShown = (line: string): string => line.replaceAll('\t', '  ');

const withTabs = (it: Hunk): Hunk => ({
  ...it,
  lines: it.lines.map((line) => line.replace(/(?<=^-)( {2})+/, (indent) => indent.replaceAll('  ', '\t'))),
});

/** Deleting a text also deletes the line end after it. */
function withLineEnd(it: Replacement, text: string): Replacement {
  const takesLineEnd = it.new === '' && !it.old.endsWith('\n') && text.includes(`${it.old}\n`);
  return takesLineEnd ? { ...it, old: `${it.old}\n` } : it;
}

function wholeRead(path: string, { file }: Result): Edit[] {
  const isWhole = file?.startLine === 1 && file.numLines === file.totalLines && !LONG_LINE.test(file.content);
  const text = isWhole && file.content.split('\n').length === file.totalLines ? file.content : undefined;
  const before = unlessGarbled(text)?.replaceAll('\r\n', '\n');
  return before ? [{ path, isRead: true, before, after: before, hidesLineEnds: true }] : [];
}

/** What a write replaced, from its hunks. Two spaces in a removed line may have been a tab. */
function overwritten(after: string | undefined, hunks: Hunk[]): string | undefined {
  const isPlain = hunks.every(({ lines }) => !lines.some((line) => /^-.*( {2}|\uFFFD)/.test(line)));
  const before = isPlain && hunks.length > 0 && after !== undefined && crossingsOver(hunks).backwards(after);
  return typeof before === 'string' ? before : undefined;
}

function linesShownIn({ oldStart, newStart, lines }: Hunk): ShownLine[] {
  const shown = (side: ShownLine['side'], sign: '-' | '+', start: number): ShownLine[] =>
    linesOn(sign, lines).map((text, index) => ({ side, number: start + index, text }));
  return [...shown('before', '-', oldStart), ...shown('after', '+', newStart)];
}
