// What a line says. Claude Code stores much that nobody typed as user messages, told apart by their tags.
import { stripVTControlCharacters } from 'node:util';
import { fromText } from '../common/attachments';
import { type Content, joinTexts } from '../common/blocks';
import { type Draft, replyOf } from '../common/drafts';
import { unwrapLeading } from '../common/wrappers';
import { noteIn } from '../hand-back/notes';
import type { Line } from './lines';

const CONTEXT_TAGS = /^(ide_\w+|system-reminder|local-command-\w+|[\w-]+-hook)$/;
const REMINDER = { opening: '\n<system-reminder>', closing: '</system-reminder>' };
const COMMAND = /^\s*<command-(name|message)>/;
const CAVEAT = /^\s*(<local-command-caveat>|Caveat: The messages below were generated)/;
const LOCAL_OUTPUT = /^\s*<local-command-/;
const SHELL_INPUT = /^\s*<bash-input>([^]*?)<\/bash-input>/;
const REPORT =
  /^\s*<(bash-(input|stdout|stderr)|task-notification|(teammate|agent|cross-session)-message|user-memory-input)[\s>]/;
/** What a hook has to say comes with no tag. Hooks are named as in `Stop` and `PreToolUse:Bash`. */
const HOOK_NOTICE =
  /^\s*((Operation|Execution) stopped by (\w+ )?hook(:|\s*$)|[A-Z]\w+(:\S+)? (hook (feedback:\n|stopped continuation:|blocking error\b)|operation blocked by hook:))/;
const INTERRUPTION = /^\s*\[Request interrupted by user[^\]\n]*\]?\s*/;

/** `isExpansion`: a meta line is what the model was asked, as the text of a slash command is. */
export function draftsOf(line: Line, isExpansion = false): Draft[] {
  const { said } = line;
  if (!said) return [];
  const results = said.results.map((result): Draft => ({ type: 'tool_result', ...result }));
  return line.type === 'assistant'
    ? [...assistantDrafts(line, said), ...results]
    : [...results, ...userDrafts(line, said, isExpansion)];
}

function assistantDrafts(line: Line, content: Content): Draft[] {
  const { message, isApiErrorMessage, costUSD: cost } = line;
  if (isApiErrorMessage)
    return [{ type: 'reply', text: '', status: 'failed', error: joinTexts(content.texts) }];
  // Claude Code writes such replies itself, one of them only to fill a gap.
  if (!isFromModel(line))
    return joinTexts(content.texts).startsWith('No response requested') ? [] : [replyOf(content)];

  const usage = message?.usage && { ...message.usage, ...(cost && { cost }) };
  // Some gateways give every reply one id, but the input grows with each request.
  const request = message?.id && `${message.id} ${usage?.input}`;
  return [{ ...replyOf(content), model: message?.model, usage, request }];
}

function userDrafts(line: Line, content: Content, isExpansion: boolean): Draft[] {
  if (line.isCompactSummary)
    return [{ type: 'compaction', text: joinTexts(content.texts), firstKeptId: null }];
  const handedBack = noteIn(content.texts);
  if (handedBack !== undefined) return [{ type: 'note', text: handedBack, attachments: content.attachments }];
  if (line.isMeta && !isExpansion && !line.sourceToolUseID) return [];

  const parts = content.texts.map((text) => unwrapLeading(text.replace(INTERRUPTION, ''), CONTEXT_TAGS));
  const texts = parts
    .map(({ rest }) => withoutReminders(rest))
    .filter((text) => text.trim() && ![COMMAND, CAVEAT, LOCAL_OUTPUT].some((tag) => tag.test(text)));
  const drafts: Draft[] = content.texts.some((text) => INTERRUPTION.test(text))
    ? [{ type: 'reply', text: '', status: 'interrupted' }]
    : [];
  if (texts.length === 0 && content.attachments.length === 0) return drafts;

  const selections = parts.flatMap(({ wrapped }) => wrapped.filter(({ tag }) => tag === 'ide_selection'));
  const attachments = [
    ...content.attachments,
    ...selections.map(({ text }) => fromText(text, 'selection.txt')),
  ];
  // Newer versions mark what a person typed, who may well be quoting a hook.
  const typed = texts.filter((text) => !(line.origin?.kind === 'human' ? REPORT.test(text) : isReport(text)));
  return isFromUser(line) && content.results.length === 0 && (typed.length > 0 || texts.length === 0)
    ? [...drafts, { type: 'prompt', text: joinTexts(typed), attachments }]
    : [...drafts, { type: 'note', text: stripVTControlCharacters(joinTexts(texts)), attachments }];
}

function withoutReminders(text: string): string {
  for (let rest = text; ;) {
    const start = rest.trimEnd().endsWith(REMINDER.closing) ? rest.lastIndexOf(REMINDER.opening) : -1;
    if (start === -1) return rest;
    rest = rest.slice(0, start).trimEnd();
  }
}

/** A subagent's prompts come from the agent that started it. */
function isFromUser({ isMeta, isSidechain, origin, attachment }: Line): boolean {
  const { kind = 'human' } = origin ?? attachment?.origin ?? {};
  return !isMeta && (kind === 'human' || !!isSidechain) && (attachment?.commandMode ?? 'prompt') === 'prompt';
}

export const isFromModel = ({ type, message }: Line): boolean =>
  type === 'assistant' && message?.model !== '<synthetic>';

export const isReport = (text: string): boolean => REPORT.test(text) || HOOK_NOTICE.test(text);

/** A slash command as it was typed. */
export function commandOf(line: Line): string | undefined {
  const text = userTexts(line).find((text) => COMMAND.test(text));
  const inTag = (tag: string): string =>
    new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text ?? '')?.[1]?.trim() ?? '';
  return text && `${inTag('command-name') || inTag('command-message')} ${inTag('command-args')}`.trim();
}

/** A shell command as it was typed. */
export function shellCommandOf(line: Line): string | undefined {
  const command = SHELL_INPUT.exec(userTexts(line)[0] ?? '')?.[1];
  return command && `! ${command.trim()}`;
}

/** It goes before commands that Claude Code carries out by itself. */
export const isCaveat = (line: Line): boolean => userTexts(line).some((text) => CAVEAT.test(text));

/** Shows that Claude Code carried out the command before it by itself. */
export function isLocalOutput(line: Line): boolean {
  return (
    line.subtype === 'local_command' ||
    isCaveat(line) ||
    userTexts(line).some((text) => LOCAL_OUTPUT.test(text))
  );
}

/** Claude Code says this for the user when it takes up an interrupted session. */
export const isResumption = (line: Line): boolean =>
  !!line.isMeta && userTexts(line)[0] === 'Continue from where you left off.';

function userTexts({ type, subtype, said, content }: Line): string[] {
  if (subtype === 'local_command') return content ? [content] : [];
  return type === 'user' ? (said?.texts ?? []) : [];
}
