import * as z from 'zod';
import { parseJson } from '../../tree/json';
import { listOf, maybe, maybeText } from '../common/schemas';
import { type AnsweredCall, type Crossing, type Edit, keepingLineEnds, unlessGarbled } from './edit';
import { hunksOf, type Replacement, replacing, type ShownLine, unreplacing, witnessOf } from './replacements';
import { crossingsOf } from './unified-diff';

const replacement = z
  .object({ oldText: z.string(), newText: z.string() })
  .transform(({ oldText, newText }): Replacement => ({ old: oldText, new: newText }));
const input = z.object({
  path: z.string(),
  content: maybeText,
  edits: listOf(replacement),
  offset: z.unknown().optional(),
  limit: z.unknown().optional(),
});
const result = z.object({
  message: z.object({
    content: z.array(z.object({ type: z.string(), text: maybeText })),
    details: maybe(z.object({ diff: maybeText, patch: maybeText, truncation: z.unknown().optional() })),
  }),
});

/** How pi says that it gave only part of a file. */
const CUT = /(^|\n\n)(\[(Showing lines|Line \d|\d+ more lines)|\.\.\. \().*$/;
const LONG_LINE = /^.{2000}/m;

export function piEdits(call: AnsweredCall): Edit[] | undefined {
  const typed = parseJson(call.arguments);
  const asked = input.safeParse(typed).data;
  if (!asked) return undefined;
  const path = asked.path.replace(/^@/, '');
  const { content = [], details } = result.safeParse(call.native.at(-1)).data?.message ?? {};

  if (call.name === 'write') return [{ path, after: asked.content, mayCreate: true }];
  if (call.name === 'read') {
    const isWhole = !asked.offset && !asked.limit && !details?.truncation && content.length === 1;
    const isText = isWhole && !CUT.test(call.output) && !LONG_LINE.test(call.output);
    const text = isText && content[0]?.text === call.output ? unlessGarbled(call.output) : undefined;
    return text && !text.startsWith('Read image file')
      ? [{ path, isRead: true, before: text, after: text }]
      : [];
  }
  if (call.name !== 'edit') return undefined;

  const replacements = [...asked.edits, ...listOf(replacement).parse([typed])];
  const agrees = witnessOf(linesShownIn(details?.diff ?? ''), (line) => line.replace(/^\uFEFF/, ''));
  const anywhere = details?.patch ? crossingsOf(details.patch).backwardsAnywhere : undefined;
  // Versions that took one replacement to a call differ in what they did with CRLF.
  const inLf = (cross: Crossing): Crossing =>
    asked.edits.length > 0
      ? keepingLineEnds(cross)
      : (text) => (text.includes('\r') ? undefined : cross(text));
  return [
    {
      path,
      forwards: inLf(replacing(replacements, agrees)),
      backwards: inLf(unreplacing(replacements, agrees)),
      backwardsAnywhere: inLf(anywhere ?? unreplacing(replacements)),
      hunks: details?.patch ?? (hunksShownIn(details?.diff ?? '') || hunksOf(replacements)),
    },
  ];
}

const SHOWN_LINE = /^([ +-]) *(\d+) ([^\n]*)/gm;

/** A line that stays has the number that it had before. */
function linesShownIn(diff: string): ShownLine[] {
  return [...diff.matchAll(SHOWN_LINE)].map(([, sign, number, text = '']) => ({
    side: sign === '+' ? 'after' : 'before',
    number: Number(number),
    text,
  }));
}

/** A replacement may begin or end inside a line, so what pi showed counts the lines better. */
function hunksShownIn(diff: string): string {
  const stretches = diff
    .split(/^ +\.\.\.$/m)
    .map((it) => [...it.matchAll(SHOWN_LINE)].map(([, sign, , text]) => `${sign}${text}\n`));
  return stretches.flatMap((lines) => (lines.length > 0 ? `@@\n${lines.join('')}` : [])).join('');
}
