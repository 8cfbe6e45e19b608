import { isImage } from '../../tree/context';
import type { ConversationEntry } from '../../tree/entries';
import { count } from '../../tree/text';

/** Tells the user what became of the entries that were not the agent's own. */
export function describeConversions(entries: ConversationEntry[], agentName: string): string[] {
  const bodies = entries.map(({ body }) => body);
  const ofType = (type: string): number => entries.filter((entry) => entry.type === type).length;
  const calls = bodies.flatMap((body) => body.toolCalls ?? []).length;
  const reasoned = bodies.filter((body) => body.reasoning).length;
  const subagents = bodies.filter((body) => body.subagent?.length).length;
  const summaries = entries.filter((entry) => entry.type === 'branch_summary' && !entry.transfer).length;
  const unreadable = bodies
    .flatMap((body) => body.attachments ?? [])
    .filter(({ mime }) => !isImage(mime) && !mime.startsWith('text/')).length;

  const sentences: [amount: number, sentence: string][] = [
    [
      ofType('compaction'),
      `${agentName}'s model gets the compaction's summary in place of the turns it covers.`,
    ],
    [summaries, `${count(summaries, 'branch summary', 'branch summaries')} became text.`],
    [calls, `${count(calls, 'tool call')} became text, as ${agentName} has other tools.`],
    [reasoned, `The reasoning of ${count(reasoned, 'reply', 'replies')} was left out.`],
    [subagents, `The steps of ${count(subagents, 'subagent')} were left out; the results are there.`],
    [unreadable, `${count(unreadable, 'attachment')} went by name only: neither text nor an image.`],
  ];
  return sentences.filter(([amount]) => amount > 0).map(([, sentence]) => sentence);
}
