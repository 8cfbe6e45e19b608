// Message content in the style of Anthropic's API, which many agents store with small changes.
import * as z from 'zod';
import { compiledWhenBusy } from '../../store/compiled';
import type { ToolCall } from '../../tree/entries';
import type { ForeignAttachment } from '../reader';
import { fromBase64, fromDataUrl, fromText } from './attachments';
import { kindOf, maybe, maybeText } from './schemas';
import { toolCall } from './tool-calls';

export interface Content {
  /** One for each block, so that a reader can leave out those that its agent injected. */
  texts: string[];
  reasoning: string | undefined;
  attachments: ForeignAttachment[];
  /** An id that the source lacks is empty. */
  toolCalls: ToolCall[];
  results: BlockResult[];
  /** Blocks that were passed over, worded for `skipped` events. */
  skipped: string[];
}

export interface BlockResult {
  callId: string;
  text: string;
  isError?: boolean;
  attachments?: ForeignAttachment[];
}

const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['text', 'input_text', 'output_text', 'voice_note']), text: z.string() }),
  z.object({ type: z.literal(['redacted_thinking', 'token_budget', 'flag']) }),
  z.object({ type: z.literal(['thinking', 'reasoning']), thinking: maybeText, text: maybeText }),
  z.object({
    type: z.literal(['image', 'document']),
    source: maybe(z.object({ type: maybeText, media_type: maybeText, data: z.string() })),
    title: maybeText,
    data: maybeText,
    mimeType: maybeText,
    mediaType: maybeText,
  }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
  z.object({ type: z.literal('file'), path: z.string(), content: z.string() }),
  z.object({
    type: z.literal(['tool_use', 'server_tool_use', 'mcp_tool_use', 'toolCall']),
    id: maybeText,
    name: z.string(),
    input: z.unknown().optional(),
    arguments: z.unknown().optional(),
  }),
  z.object({
    type: z.literal([
      'tool_result',
      'web_search_tool_result',
      'web_fetch_tool_result',
      'tool_search_tool_result',
      'code_execution_tool_result',
      'bash_code_execution_tool_result',
      'text_editor_code_execution_tool_result',
      'advisor_tool_result',
      'mcp_tool_result',
    ]),
    tool_use_id: maybeText,
    content: z.unknown().optional(),
    is_error: maybe(z.boolean()),
  }),
]);

const blockSchema = compiledWhenBusy(block);

export const joinTexts = (texts: readonly (string | undefined)[]): string =>
  texts.filter((text) => text?.trim()).join('\n\n');

/** Sorts a message's `content`, a string or a list of blocks, by kind. */
export function readBlocks(value: unknown): Content {
  const content = emptyContent();
  for (const item of itemsOf(value))
    if (!addBlock(content, item)) content.skipped.push(`${kindOf(item)} block`);
  return content;
}

/** A tool's output may be any JSON, so what is not a known block is kept as its JSON text. */
export function readOutput(value: unknown): Pick<BlockResult, 'text' | 'attachments'> {
  const content = emptyContent();
  for (const item of itemsOf(value)) {
    const isPlain = typeof item === 'string' || /^(text|image|image_url|document|file)$/.test(kindOf(item));
    if (!isPlain || !addBlock(content, item)) content.texts.push(JSON.stringify(item));
  }
  const { texts, attachments } = content;
  return { text: texts.join('\n'), ...(attachments.length > 0 && { attachments }) };
}

function emptyContent(): Content {
  return { texts: [], reasoning: undefined, attachments: [], toolCalls: [], results: [], skipped: [] };
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

function addBlock(content: Content, item: unknown): boolean {
  const known = blockSchema().safeParse(typeof item === 'string' ? { type: 'text', text: item } : item).data;
  const attach = (attachment: ForeignAttachment | undefined): boolean =>
    attachment !== undefined && content.attachments.push(attachment) > 0;

  if (!known) return false;
  switch (known.type) {
    case 'text':
    case 'input_text':
    case 'output_text':
    case 'voice_note':
      content.texts.push(known.text);
      return true;
    case 'redacted_thinking':
    case 'token_budget':
    case 'flag':
      return true;
    case 'thinking':
    case 'reasoning':
      content.reasoning = joinTexts([content.reasoning, known.thinking ?? known.text]) || undefined;
      return true;
    case 'image':
    case 'document': {
      const { source, title, data = source?.data } = known;
      if (data === undefined) return false;
      if (source?.type === 'text') return attach(fromText(data, title ?? 'document.txt'));
      return attach(fromBase64(data, source?.media_type ?? known.mimeType ?? known.mediaType, title));
    }
    case 'image_url':
      return attach(fromDataUrl(known.image_url.url));
    case 'file':
      return attach(fromText(known.content, known.path));
    case 'tool_use':
    case 'server_tool_use':
    case 'mcp_tool_use':
    case 'toolCall':
      content.toolCalls.push(toolCall(known.id ?? '', known.name, known.input ?? known.arguments));
      return true;
    default:
      content.results.push({
        callId: known.tool_use_id ?? '',
        ...readOutput(known.content),
        ...(known.is_error && { isError: true }),
      });
      return true;
  }
}
