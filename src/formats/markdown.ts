import type { ConversationEntry } from '../tree/entries';
import { codeBlock, previewOf } from '../tree/text';
import { inertMarkdown, literal, withFenceClosed } from './markdown-text';
import type { Branch } from './writer';

/** One branch for people to read. */
export function* writeMarkdown({ title, entries }: Branch): Generator<string> {
  yield `# ${oneLine(title)}\n`;
  let number = 0;
  for (const entry of entries) {
    if (entry.type === 'prompt') yield `\n## Turn ${++number}\n`;
    for (const block of blocksOf(entry)) if (block.trim()) yield `\n${block}\n`;
  }
}

const oneLine = (text: string): string => literal(previewOf(text, 200));
const prose = (text: string): string => withFenceClosed(inertMarkdown(text));
const quoted = (text: string): string => text && prose(text).replace(/^|\r\n?|\n/g, '$&> ');

function blocksOf(entry: ConversationEntry): string[] {
  const { text, attachments = [], toolCalls = [], error = '', isError } = entry.body;
  const attached = attachments.map(({ name }) => `Attached: ${oneLine(name)}`);
  switch (entry.type) {
    case 'prompt':
      return [quoted(text.trim()), ...attached];
    case 'reply': {
      const ending = `_The reply ${entry.status === 'failed' ? 'failed' : 'was interrupted'}._ ${oneLine(error)}`;
      return [
        prose(text),
        ...toolCalls.flatMap((call) => [
          `**Tool call: ${oneLine(call.name)}**`,
          codeBlock(call.arguments, 'json'),
        ]),
        entry.status ? ending.trimEnd() : '',
      ];
    }
    case 'tool_result':
      return [`**Tool ${isError ? 'error' : 'result'}**`, codeBlock(text, 'text'), ...attached];
    case 'note':
      return [codeBlock(text, 'text')];
    case 'compaction':
      return ['## Summary of the turns above', prose(text)];
    case 'branch_summary':
      return ['## Summary of another branch', prose(text)];
  }
}
