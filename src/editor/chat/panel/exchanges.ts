// A path as the chat panel shows it: a header and its last turns, ending in the notice of the move.
import type { Offer } from '../../../api/wording/result';
import { inertMarkdown, literal, noticeAsMarkdown } from '../../../formats/markdown-text';
import type { Session } from '../../../sessions/session';
import type { ConversationEntry } from '../../../tree/entries';
import { statusAt } from '../../../tree/summary';
import { clip, count, previewOf } from '../../../tree/text';
import { lineage, type Node } from '../../../tree/turns';
import type { Outcome, Place } from '../../window/place';
import { ACCEPT_COMMAND, type Exchange } from './editor-commands';

const MOST_TURNS = 20;
const LONGEST_REPLY = 12_000;
const LONGEST_PROMPT = 50_000;

export const asShown = (prompt: string): string => inertMarkdown(clip(prompt, LONGEST_PROMPT));

/**
 * The panel scrolls its last request to the top. So the notice joins the last reply: as an exchange of its
 * own, it would push the whole conversation out of sight.
 */
export async function exchangesFor(session: Session, outcome: Outcome, markId: string): Promise<Exchange[]> {
  const { place } = outcome;
  const exchanges = await pathTo(session, place);
  return exchanges.map((exchange) =>
    exchange === exchanges.at(-1)
      ? {
          ...exchange,
          response: [...exchange.response, ...noticeOf(outcome)],
          mark: { ...place, id: markId },
        }
      : exchange,
  );
}

function noticeOf({ message, offers = [], place }: Outcome): Exchange['response'] {
  // The editor joins parts of equal trust, and a code fence that the reply left open would swallow this one.
  const notice = { value: `---\n\n${noticeAsMarkdown(message)}`, isTrusted: { enabledCommands: [] } };
  return [notice, ...offerLinks(offers, place)];
}

async function pathTo(session: Session, place: Place): Promise<Exchange[]> {
  const turns = lastTurns(session.tree.node(place.entryId));
  const above = turns[0]?.[0]?.parent;
  const hidden = above?.turn.number ?? 0;
  const earlier =
    hidden > 0
      ? `\n\n${count(hidden, 'earlier turn is', 'earlier turns are')} in the tree and not shown here.`
      : '';
  const exchanges: Exchange[] = [
    {
      // Editing the first turn shown cuts the history back to this exchange, which anchors it.
      command: 'resume',
      request: session.id,
      response: [{ value: `**${literal(previewOf(session.tree.title))}**${earlier}` }],
      mark: { ...place, entryId: above?.head.id ?? null },
    },
  ];
  for (const nodes of turns) {
    const [prompt, ...answer] = await session.read(nodes);
    const last = answer.at(-1) ?? prompt;
    if (!prompt || !last) continue;
    const { text, attachments = [] } = prompt.body;
    exchanges.push({
      request: asShown(text),
      turn: { number: nodes[0]?.turn.number ?? 0, promptId: prompt.id, text, attachments },
      response: [{ value: answerAsMarkdown(answer, last) }],
      mark: { ...place, entryId: last.id },
    });
  }
  return exchanges;
}

/** Each run of entries from a prompt up to the next. */
function lastTurns(leaf: Node | undefined): Node[][] {
  const turns: Node[][] = [];
  let nodes: Node[] = [];
  for (const node of lineage(leaf)) {
    nodes.push(node);
    if (node.head.type !== 'prompt') continue;
    if (turns.unshift(nodes.reverse()) === MOST_TURNS) break;
    nodes = [];
  }
  return turns;
}

function answerAsMarkdown(answer: ConversationEntry[], last: ConversationEntry): string {
  const blocks = answer.flatMap((entry) => {
    if (entry.type === 'compaction') return ['*The turns up to here were compacted.*'];
    if (entry.type === 'branch_summary')
      return [...(entry.transfer ? [] : ['*Summary of another branch:*']), entry.body.text];
    return entry.type === 'reply' ? [entry.body.text] : [];
  });
  const tools = answer.flatMap((entry) => (entry.type === 'reply' ? (entry.tools ?? []) : []));
  const status = statusAt(last);
  const facts = [
    tools.length > 0 &&
      `${count(tools.length, 'tool call')}: ${literal(previewOf([...new Set(tools)].join(', ')))}.`,
    status && `The reply ${status === 'failed' ? 'failed' : 'was interrupted'}.`,
    last.body.error && literal(previewOf(last.body.error, 400)),
  ].filter(Boolean);
  const text = inertMarkdown(clip(blocks.filter((block) => block.trim()).join('\n\n'), LONGEST_REPLY));
  // The facts come first, where a code fence that the reply left open cannot swallow them.
  return [facts.length > 0 ? `*${facts.join(' ')}*` : '', text].filter(Boolean).join('\n\n');
}

/** The editor disables buttons in an imported chat, but not links. Only this part may run a command. */
function offerLinks(offers: Offer[], place: Place): Exchange['response'] {
  if (offers.length === 0) return [];
  const links = offers.map((offer) => {
    const query = encodeURIComponent(JSON.stringify([offer, place])).replace(
      /[()]/g,
      (char) => `%${char.charCodeAt(0).toString(16)}`,
    );
    return `[${offer.title}](command:${ACCEPT_COMMAND}?${query})`;
  });
  return [{ value: links.join(' · '), isTrusted: { enabledCommands: [ACCEPT_COMMAND] } }];
}
