// An entry's words as the user saw them, and not as Markdown, JSON or a terminal spells them.
import { filesInPatch } from '../../../tree/calls';
import type { ConversationEntry, ToolCall } from '../../../tree/entries';
import { parseJson } from '../../../tree/json';
import { isRecallAnswer, isRecallCall } from '../../../tree/recall';

/** From the most telling to the least. `name` is a title or a label. */
export const FIELDS = ['name', 'prompt', 'reply', 'call', 'output'] as const;
export type Field = (typeof FIELDS)[number];

const MARKUP =
  /^ *(```+|~~~+).*\n([^]*?)(?:^ *\1|$(?![^]))|`([^`\n]+)`|\[([^[\]\n]+)\]\(([^()\s]+)\)|\*\*([^*`[\n]+)\*\*|&(amp|lt|gt|quot|nbsp);/gm;
const ENTITIES: Partial<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };
// eslint-disable-next-line no-control-regex -- a terminal's colours start with this character
const COLOUR = /\u001b\[[\d;?]*[A-Za-z]/g;
/** Two lines as Claude Code reads them. A table has numbers before tabs too, but seldom padded or from 1. */
const NUMBERED_LINES = /^ *(\d+)→.*\r?\n *(\d+)→|^(?: +|(?<![^])(?=1\t))(\d+)\t.*\r?\n *(\d+)\t/m;
const SHORTEST_ENCODED = 256;
/** Base64, in which nobody looks for a word, and of which every scrap would be one. */
const ENCODED = new RegExp(`(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{${SHORTEST_ENCODED}}[A-Za-z0-9+/]*`, 'g');
const PATH_KEY = /^(.*_?path|file(_?name)?|target_file)$/i;

export interface EntryText {
  texts: [Field, string][];
  /** Those that its calls name. */
  files: string[];
}

export function textOf({ type, body }: Pick<ConversationEntry, 'type' | 'body'>): EntryText {
  const { text, reasoning, error, toolCalls = [], subagent = [], attachments = [] } = body;
  const isOutput = type === 'tool_result' || type === 'note';
  const found: EntryText = { texts: [], files: [] };
  if (isOutput && isRecallAnswer(text)) return found;
  const add = (field: Field, it: string | undefined): void => {
    if (it) found.texts.push([field, withoutEncoded(it).toWellFormed()]);
  };
  if (isOutput) add('output', withoutLineNumbers(text.replace(COLOUR, '')));
  else add(type === 'prompt' ? 'prompt' : 'reply', text && displayed(text));
  add('output', reasoning && displayed(reasoning));
  add('output', error);
  for (const { name } of attachments) add('call', name);
  for (const call of toolCalls) if (!isRecallCall(call.name)) add('call', argumentsOf(call, found.files));
  for (const step of subagent) if (!isRecallAnswer(step.text)) add('output', step.text);
  return found;
}

/** They would part a phrase, and match every number. */
function withoutLineNumbers(text: string): string {
  const [, ...groups] = (NUMBERED_LINES.exec(text) ?? []) as (string | undefined)[];
  const [first, second] = groups.filter(Boolean).map(Number);
  if (first === undefined || second !== first + 1) return text;
  return text.replace(groups[0] ? /^ *\d+→/gm : /^ *\d+\t/gm, '');
}

/** Most texts have no room for it between their spaces, which is found out without reading them through. */
function withoutEncoded(text: string): string {
  for (let from = 0; from + SHORTEST_ENCODED <= text.length;) {
    const space = text.lastIndexOf(' ', from + SHORTEST_ENCODED - 1);
    if (space < from) return text.replace(ENCODED, '…');
    from = space + 1;
  }
  return text;
}

/** A link's target goes to the end, where it is found without parting the words around the link. */
function displayed(markdown: string): string {
  const targets: string[] = [];
  const text = markdown.replace(MARKUP, (_, ...groups: (string | undefined)[]) => {
    const [, block, code, label, target, strong, entity = ''] = groups;
    if (target) targets.push(target);
    return block ?? code ?? label ?? strong ?? ENTITIES[entity] ?? '';
  });
  return [text, ...targets].join('\n');
}

function argumentsOf({ name, arguments: input }: ToolCall, files: string[]): string {
  const values = [name];
  const waiting: [string, unknown][] = [['', parseJson(input) ?? input]];
  for (let next; (next = waiting.pop());) {
    const [key, value] = next;
    if (typeof value === 'object' && value !== null)
      for (const member of Object.entries(value).reverse()) waiting.push(member);
    if (typeof value !== 'string') continue;
    values.push(value);
    if (PATH_KEY.test(key)) files.push(value);
    else if (value.includes('*** ')) for (const path of filesInPatch(value)) files.push(path);
  }
  return values.join('\n');
}
