import * as z from 'zod';
import { compiledWhenBusy } from '../../store/compiled';
import { readBlocks } from '../common/blocks';
import { maybe, maybeText, maybeTime } from '../common/schemas';
import { dollars, tokens, usageOf } from '../common/usage';
import { originMark } from '../hand-back/origin';

const flag = maybe(z.boolean());

const origin = maybe(z.object({ kind: z.string() }));

const usage = z
  .object({
    input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    cache_read_input_tokens: tokens,
    output_tokens: tokens,
  })
  .transform((used) =>
    usageOf(
      used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
      used.output_tokens,
    ),
  );

const fields = z.object({
  type: z.string(),
  subtype: maybeText,
  uuid: maybeText,
  parentUuid: maybe(z.string().nullable()),
  logicalParentUuid: maybeText,
  sessionId: maybeText,
  agentId: maybeText,
  timestamp: maybeTime,
  cwd: maybeText,
  gitBranch: maybeText,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  sourceToolUseID: maybeText,
  origin,
  operation: maybeText,
  content: maybeText,
  costUSD: dollars,
  message: maybe(
    z.object({ id: maybeText, model: maybeText, usage: maybe(usage), content: z.unknown().optional() }),
  ),
  attachment: maybe(
    z.object({ type: z.string(), commandMode: maybeText, origin, prompt: z.unknown().optional() }),
  ),
  toolUseResult: maybe(z.object({ agentId: maybeText })),
  compactMetadata: maybe(z.object({ preservedSegment: maybe(z.object({ headUuid: z.string() })) })),
  forkedFrom: maybe(z.object({ sessionId: z.string() })),
  leafUuid: maybeText,
  lastPrompt: maybeText,
  summary: maybeText,
  customTitle: maybeText,
  aiTitle: maybeText,
  coppice: originMark,
});

/** `said` is its message, or the text that was queued while Claude Code was busy. */
const claudeLine = fields.transform((line) => {
  const { type, message, attachment } = line;
  const queued = attachment?.type === 'queued_command' ? attachment.prompt : undefined;
  const content = type === 'user' || type === 'assistant' ? message?.content : queued;
  return Object.assign(line, { said: content === undefined ? undefined : readBlocks(content) });
});

export type Line = Pick<z.infer<typeof fields>, 'type'> & Partial<z.infer<typeof claudeLine>>;

const lineSchema = compiledWhenBusy(claudeLine);

/** Most lines of a long session report progress, and only their place in the chain counts. */
const progressSchema = compiledWhenBusy(
  fields.pick({
    type: true,
    uuid: true,
    parentUuid: true,
    logicalParentUuid: true,
    sessionId: true,
    isSidechain: true,
    cwd: true,
    gitBranch: true,
  }),
);

const isProgress = (record: unknown): boolean => (record as { type?: unknown } | null)?.type === 'progress';

/** Undefined for a record that is no line of Claude Code's. */
export const lineOf = (record: unknown): Line | undefined =>
  (isProgress(record) ? progressSchema() : lineSchema()).safeParse(record).data;

export const linesAmong = (records: unknown[]): Line[] => records.flatMap((record) => lineOf(record) ?? []);

export const isMessage = ({ type, uuid }: Line): boolean =>
  uuid !== undefined && (type === 'user' || type === 'assistant');

/** A compaction starts a new chain, and names the line that it really follows. */
export const parentOf = (line: Line): string | null => line.parentUuid ?? line.logicalParentUuid ?? null;

/** The user's title outranks the model's, and the latest of each counts. */
export function titleIn(lines: readonly Line[]): string | undefined {
  return (
    lines.findLast((line) => line.customTitle)?.customTitle ?? lines.findLast((line) => line.aiTitle)?.aiTitle
  );
}
