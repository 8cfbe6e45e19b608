// Text on its way to something that reads Markdown.
import { fromMarkdown } from 'mdast-util-from-markdown';
import { codeBlock } from '../tree/text';

type MarkdownNode = ReturnType<typeof fromMarkdown>['children'][number];

/** Escaping one construct can uncover another inside it, but real text never nests them this deep. */
const MOST_PASSES = 5;

export const literal = (text: string): string => text.replace(/[\\`*_[\]<>!#&~|$]/g, '\\$&');

/** A notice: its code spans stay code, and all the rest is literal. */
export function noticeAsMarkdown(notice: string): string {
  const escapeOutsideCode = (part: string, index: number): string => (index % 2 === 1 ? part : literal(part));
  return notice
    .split(/(`[\w/@ -]+`)/)
    .map(escapeOutsideCode)
    .join('');
}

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

/** Closes a code fence that was left open, as an interrupted reply's may be, before it swallows what follows. */
export function withFenceClosed(markdown: string): string {
  if (!/```|~~~/.test(markdown)) return markdown;
  const last = fromMarkdown(`${markdown}\n\n.`).children.at(-1);
  const fence = last?.type === 'code' && /`{3,}|~{3,}/.exec(markdown.slice(last.position?.start.offset))?.[0];
  return fence ? `${markdown}\n${fence}` : markdown;
}
