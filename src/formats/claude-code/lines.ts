import * as z from 'zod';
import { maybe, maybeText, maybeTime } from '../common/schemas';
import { originMark } from '../hand-back/origin';

const flag = maybe(z.boolean());

export const claudeLine = z.object({
  type: z.string(),
  subtype: maybeText,
  uuid: maybeText,
  parentUuid: maybeText,
  logicalParentUuid: maybeText,
  sessionId: maybeText,
  agentId: maybeText,
  timestamp: maybeTime,
  cwd: maybeText,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  sourceToolUseID: maybeText,
  message: maybe(z.object({ id: maybeText, model: maybeText, content: z.unknown().optional() })),
  attachment: maybe(z.object({ type: z.string(), commandMode: maybeText, prompt: z.unknown().optional() })),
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

export type Line = z.infer<typeof claudeLine>;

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
