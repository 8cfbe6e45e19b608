import type { ConversationEntry } from '../tree/entries';
import { previewOf } from '../tree/text';
import type { Branch } from './writer';

/** One branch for people to read. */
export function* writeMarkdown({ title, entries }: Branch): Generator<string> {
  yield `# ${previewOf(title, 200)}\n`;
  let number = 0;
  for (const entry of entries) {
    if (entry.type === 'prompt') yield `\n## Turn ${++number}\n`;
    for (const block of blocksOf(entry)) if (block.trim()) yield `\n${block}\n`;
  }
}

function blocksOf(entry: ConversationEntry): string[] {
  const { text, attachments = [], toolCalls = [], error, isError } = entry.body;
  const attached = attachments.map(({ name }) => `Attached: ${previewOf(name)}`);
  switch (entry.type) {
    case 'prompt':
      return [text.replace(/^/gm, '> '), ...attached];
    case 'reply':
      return [
        text,
        ...toolCalls.map((call) => `**Tool call: ${previewOf(call.name)}**\n\n${fenced(call.arguments)}`),
        entry.status
          ? `_The reply ${entry.status === 'failed' ? 'failed' : 'was interrupted'}._ ${error ?? ''}`
          : '',
      ];
    case 'tool_result':
      return [`**Tool ${isError ? 'error' : 'result'}**\n\n${fenced(text)}`, ...attached];
    case 'note':
      return [fenced(text)];
    case 'compaction':
      return ['## Summary of the turns above', text];
    case 'branch_summary':
      return ['## Summary of another branch', text];
  }
}

/** The fence is longer than any run of backticks inside it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
