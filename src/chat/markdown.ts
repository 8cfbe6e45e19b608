// Text on its way into the chat, where it is read as Markdown.
import { fromMarkdown } from 'mdast-util-from-markdown';
import { codeBlock } from '../tree/text';

type MarkdownNode = ReturnType<typeof fromMarkdown>['children'][number];

/** Escaping one construct can uncover another inside it, but real text never nests them this deep. */
const MOST_PASSES = 5;

/** A notice: its code spans stay code, and all the rest is literal. */
export function noticeAsMarkdown(notice: string): string {
  const escapeOutsideCode = (part: string, index: number): string => (index % 2 === 1 ? part : literal(part));
  return notice
    .split(/(`[\w/@ -]+`)/)
    .map(escapeOutsideCode)
    .join('');
}

export const literal = (text: string): string => text.replace(/[\\`*_[\]<>!#&~|$]/g, '\\$&');

/** Keeps a conversation's formatting, but shows its HTML, images and links other than web links as text. */
export function inertMarkdown(markdown: string): string {
  let text = markdown;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const offsets = /[<[]/.test(text) ? activeOffsets(text) : [];
    if (offsets.length === 0) return text;
    const cuts = [0, ...offsets.sort((a, b) => a - b)];
    text = cuts.map((start, index) => text.slice(start, cuts[index + 1])).join('\\');
  }
  return codeBlock(markdown, 'text');
}

/** Where each live construct opens. */
function activeOffsets(text: string): number[] {
  const offsets: number[] = [];
  const stack: MarkdownNode[] = [...fromMarkdown(text).children];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if ('children' in node) for (const child of node.children) stack.push(child);
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    if (node.type === 'html') {
      for (const { index } of text.slice(start, end).matchAll(/(?<!\\)</g)) offsets.push(start + index);
    } else if (node.type === 'image' || node.type === 'imageReference') offsets.push(start);
    else if ('url' in node && !/^https?:\/\//i.test(node.url)) offsets.push(start);
  }
  return offsets;
}
