// One branch to paste into a pull request: what was asked and answered, with the work between folded away.
import { stripVTControlCharacters } from 'node:util';
import { type CallGist, gistOf, summariseCalls } from '../tree/calls';
import type { ConversationEntry } from '../tree/entries';
import { codeBlock, count, inProse, previewOf } from '../tree/text';
import { inertMarkdown, literal, withFenceClosed, withoutHeadings } from './markdown-text';

export interface FileLine {
  path: string;
  status?: 'added' | 'deleted' | 'modified';
  lines?: { added: number; removed: number };
}

export interface Story {
  title: string;
  folder: string | null;
  entries: ConversationEntry[];
  /** What the whole branch changed, and what each turn did, by the id of its last entry. */
  files: FileLine[];
  filesByEnd: ReadonlyMap<string | undefined, FileLine[]>;
}

/** A string is ready to be written. */
type Block = string | { prose: string };

const MOST_FILES = 50;
/** A longer branch shows a line for each turn, with the rest folded. */
const MOST_OPEN_TURNS = 10;
const MOST_NOTE_LINES = 20;

export function* writeMarkdown(story: Story): Generator<string> {
  yield `# ${oneLine(story.title)}\n`;
  // Replies in a row are made safe together, since a list that one leaves open changes how the next reads.
  const replies: string[] = [];
  function* write(block: string): Generator<string> {
    for (const text of [prose(replies.splice(0).join('\n\n')), block]) if (text.trim()) yield `\n${text}\n`;
  }
  for (const block of blocksOf(story)) {
    if (typeof block === 'string') yield* write(block);
    else if (block.prose.trim()) replies.push(withFenceClosed(printable(block.prose)));
  }
  yield* write('');
}

export function describeOmissions({ entries }: Pick<Story, 'entries'>): string[] {
  const bodies = entries.map(({ body }) => body);
  const attachments = bodies.flatMap((body) => body.attachments ?? []).length;
  const reasoned = bodies.filter((body) => body.reasoning).length;
  const results = entries.filter(({ type }) => type === 'tool_result').length;
  const omitted = [
    attachments > 0 && `the content of ${count(attachments, 'attachment')}`,
    reasoned > 0 && `the reasoning of ${count(reasoned, 'reply', 'replies')}`,
    results > 0 && `the output of ${count(results, 'tool call')}`,
  ].filter((what) => what !== false);
  return omitted.length > 0 ? [`Markdown leaves out ${inProse(omitted)}.`] : [];
}

/** Nothing that acts on a terminal, or that reverses the text around it. */
const printable = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\uFFFD');

/** A bare address would swallow the backslash before a character, and leave that live. */
const oneLine = (text: string): string =>
  literal(previewOf(printable(text), 200)).replace(/:(?=\/\/)|(?<=www)\./gi, '\\$&');
const prose = (text: string): string => withFenceClosed(inertMarkdown(withoutHeadings(text)));
const quoted = (text: string): string => text && prose(printable(text).replace(/^|\n/g, '$&> '));

function codeSpan(text: string): string {
  const line = previewOf(printable(text), 200);
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return line && (ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``);
}

/** The summary is HTML, so it is never a conversation's text. */
const folded = (summary: string, blocks: Block[]): Block[] => [
  `<details><summary>${summary}</summary>`,
  ...blocks,
  '</details>',
];

function* blocksOf({ entries, folder, files, filesByEnd }: Story): Generator<Block> {
  if (files.length > 0) yield* [`**${count(files.length, 'file')} changed**`, fileList(files)];
  const starts = entries.flatMap(({ type }, index) => (type === 'prompt' || index === 0 ? index : []));
  let number = 0;
  for (const [index, start] of starts.entries()) {
    const turn = entries.slice(start, starts[index + 1]);
    const [first] = turn;
    const prompt = first?.type === 'prompt' ? first : undefined;
    const said = [
      ...(prompt ? [quoted(prompt.body.text.trim()), ...attachedTo(prompt)] : []),
      ...answerIn(turn.slice(prompt ? 1 : 0), prompt?.attempt?.folder ?? folder),
    ];
    if (!prompt) yield* said;
    else if (starts.length <= MOST_OPEN_TURNS) yield* [`## Turn ${++number}`, ...said];
    else yield* [`**Turn ${++number}.** ${oneLine(prompt.body.text)}`, ...folded('Prompt and answer', said)];
    const own = filesByEnd.get(turn.at(-1)?.id) ?? [];
    const named = own.slice(0, MOST_FILES).map(({ path }) => codeSpan(path));
    if (own.length > 0 && starts.length > 1) yield `Changed ${[...named, ...moreThan(own)].join(', ')}.`;
  }
}

/** All up to the last result is work. A turn that ends there has its last words for an answer. */
function* answerIn(entries: ConversationEntry[], folder: string | null): Generator<Block> {
  const failed = new Set(entries.flatMap(({ body }) => (body.isError ? body.callId : [])));
  const gists: CallGist[] = [];
  const steps = entries.map((entry): Block[] => {
    const lines = (entry.body.toolCalls ?? []).map((call) => {
      const gist = gistOf(call, folder);
      gists.push(gist);
      const [verb, ending] = failed.has(call.id) ? [gist.verb, ' (failed)'] : [gist.did, ''];
      return `- ${oneLine(verb)} ${codeSpan(gist.subject)}`.trimEnd() + ending;
    });
    return [...saidIn(entry), ...lines];
  });
  const workEnd = entries.findLastIndex(({ body }) => body.toolCalls?.length) + 1;
  const spoken = entries.findLastIndex(({ type, body }) => type === 'reply' && body.text.trim());
  const answer = spoken >= 0 && spoken < workEnd ? steps[spoken]?.shift() : undefined;
  if (workEnd > 0) yield* folded(summariseCalls(gists), tightLists(steps.slice(0, workEnd).flat()));
  if (answer) yield answer;
  yield* steps.slice(workEnd).flat();
}

function saidIn(entry: ConversationEntry): Block[] {
  const { text, error = '' } = entry.body;
  switch (entry.type) {
    case 'reply': {
      const ending = `_The reply ${entry.status === 'failed' ? 'failed' : 'was interrupted'}._ ${oneLine(error)}`;
      return [
        ...(text.trim() ? [{ prose: text }] : []),
        ...attachedTo(entry),
        ...(entry.status ? [ending.trimEnd()] : []),
      ];
    }
    case 'note': {
      const lines = printable(text).split('\n');
      const more =
        lines.length > MOST_NOTE_LINES ? [`… ${count(lines.length - MOST_NOTE_LINES, 'more line')}`] : [];
      return folded('Note', [codeBlock([...lines.slice(0, MOST_NOTE_LINES), ...more].join('\n'), 'text')]);
    }
    case 'compaction':
      return folded('Summary of the turns above', [{ prose: text }]);
    case 'branch_summary':
      return entry.transfer ? [{ prose: text }] : folded('Summary of another branch', [{ prose: text }]);
    default:
      return [];
  }
}

const attachedTo = ({ body }: ConversationEntry): string[] =>
  (body.attachments ?? []).map(({ name }) => `Attached: ${oneLine(name)}`);

const isItem = (block: Block | undefined): block is string =>
  typeof block === 'string' && block.startsWith('- ');

/** Calls in a row are one list. */
function tightLists(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (isItem(block) && isItem(last)) joined[joined.length - 1] = `${last}\n${block}`;
    else joined.push(block);
  }
  return joined;
}

const moreThan = (files: FileLine[]): string[] =>
  files.length > MOST_FILES ? [`and ${count(files.length - MOST_FILES, 'more file')}`] : [];

function fileList(files: FileLine[]): string {
  const lines = files.slice(0, MOST_FILES).map(({ path, status, lines }) => {
    const facts = [
      codeSpan(path),
      status !== 'modified' && status,
      lines && `+${lines.added} −${lines.removed}`,
    ];
    return facts.filter(Boolean).join(' ');
  });
  return [...lines, ...moreThan(files)].map((line) => `- ${line}`).join('\n');
}
