// What a line says. Claude Code stores much that nobody typed as user messages, told apart by their tags.
import { stripVTControlCharacters } from 'node:util';
import { type Content, joinTexts, readBlocks } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import type { Line } from './lines';

const LEADING_CONTEXT = /^\s*(?:<(ide_\w+|system-reminder)>[^]*?(?:<\/\1>\s*|$))+/;
const COMMAND = /^\s*<command-(name|message)>/;
const LOCAL_OUTPUT = /^\s*(<local-command-|Caveat: The messages below were generated)/;
const REPORT = /^\s*<(bash-(input|stdout|stderr)|task-notification|teammate-message|user-memory-input)[\s>]/;
const INTERRUPTION = /^\s*\[Request interrupted by user/;

/** `afterCommand`: the line follows a slash command, so a meta line is the text that it expands to. */
export function draftsOf(line: Line, afterCommand = false): { drafts: Draft[]; skipped: string[] } {
  const queued = line.attachment?.type === 'queued_command' ? line.attachment : undefined;
  if (line.type !== 'user' && line.type !== 'assistant' && !queued) return { drafts: [], skipped: [] };

  const content = readBlocks(queued ? queued.prompt : line.message?.content);
  const results = content.results.map((result): Draft => ({ type: 'tool_result', ...result }));
  const drafts =
    line.type === 'assistant'
      ? [...assistantDrafts(line, content), ...results]
      : [...results, ...userDrafts(line, content, afterCommand)];
  return { drafts, skipped: content.skipped };
}

function assistantDrafts({ message, isApiErrorMessage }: Line, content: Content): Draft[] {
  if (isApiErrorMessage)
    return [{ type: 'reply', text: '', status: 'failed', error: joinTexts(content.texts) }];
  if (message?.model !== '<synthetic>') return [{ ...replyOf(content), model: message?.model }];
  // Claude Code writes such replies itself, one of them only to fill a gap.
  return joinTexts(content.texts).startsWith('No response requested') ? [] : [replyOf(content)];
}

function userDrafts(line: Line, content: Content, afterCommand: boolean): Draft[] {
  if (line.isCompactSummary)
    return [{ type: 'compaction', text: joinTexts(content.texts), firstKeptId: null }];
  if (line.isMeta && !afterCommand && !line.sourceToolUseID) return [];

  const { attachments } = content;
  const texts = content.texts
    .map((text) => text.replace(LEADING_CONTEXT, ''))
    .filter((text) => text.trim() && ![COMMAND, LOCAL_OUTPUT, INTERRUPTION].some((tag) => tag.test(text)));
  const drafts: Draft[] = content.texts.some((text) => INTERRUPTION.test(text))
    ? [{ type: 'reply', text: '', status: 'interrupted' }]
    : [];
  if (texts.length === 0 && attachments.length === 0) return drafts;

  const typed = texts.filter((text) => !REPORT.test(text));
  const isFromUser =
    !line.isMeta && content.results.length === 0 && (line.attachment?.commandMode ?? 'prompt') === 'prompt';
  return isFromUser && (typed.length > 0 || texts.length === 0)
    ? [...drafts, { type: 'prompt', text: joinTexts(typed), attachments }]
    : [...drafts, { type: 'note', text: stripVTControlCharacters(joinTexts(texts)), attachments }];
}

/** A slash command as it was typed. */
export function commandOf(line: Line): string | undefined {
  const text = userTexts(line).find((text) => COMMAND.test(text));
  const inTag = (tag: string): string =>
    new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text ?? '')?.[1]?.trim() ?? '';
  return text && `${inTag('command-name') || inTag('command-message')} ${inTag('command-args')}`.trim();
}

/** Shows that Claude Code carried out the command before it by itself. */
export function isLocalOutput(line: Line): boolean {
  return line.subtype === 'local_command' || userTexts(line).some((text) => LOCAL_OUTPUT.test(text));
}

const userTexts = ({ type, message }: Line): string[] =>
  type === 'user' ? readBlocks(message?.content).texts : [];
