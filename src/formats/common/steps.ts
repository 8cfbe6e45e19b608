import { type Content, joinTexts } from './blocks';
import { type Reply, skipped, type Step } from './thread';

export function resultSteps({ results }: Pick<Content, 'results'>): Step[] {
  return results.map((result) => ({ type: 'tool_result', ...result }));
}

/** An assistant message, then the results of the tools that its provider ran. */
export function replySteps(content: Content, details: Partial<Reply> = {}): Step[] {
  const { texts, reasoning, toolCalls, attachments } = content;
  return [
    { type: 'reply', text: joinTexts(texts), reasoning, toolCalls, attachments, ...details },
    ...resultSteps(content),
    ...content.skipped.map(skipped),
  ];
}
