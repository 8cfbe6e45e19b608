import type { SubagentStep } from '../../tree/entries';
import { clip } from '../../tree/text';
import type { ForeignEntry } from '../reader';
import { type Content, joinTexts } from './blocks';
import { editedBy } from './tool-calls';

type Unplaced<Entry> = Entry extends unknown ? Omit<Entry, 'id' | 'parentId'> : never;

/** What a record says, before it has a place in the tree. */
export type Draft = Unplaced<ForeignEntry>;

export function replyOf({
  texts = [],
  reasoning,
  toolCalls = [],
}: Partial<Content>): Extract<Draft, { type: 'reply' }> {
  return {
    type: 'reply',
    text: joinTexts(texts),
    reasoning,
    ...(toolCalls.length > 0 && { toolCalls, edited: editedBy(toolCalls) }),
  };
}

/** A subagent's steps are there to be skimmed; its own file has the rest. */
const TOOL_STEP_LENGTH = 2000;

export function stepsOf(draft: Draft): SubagentStep[] {
  const tool = (text: string): SubagentStep => ({ role: 'tool', text: clip(text, TOOL_STEP_LENGTH) });
  if (draft.type === 'prompt') return [{ role: 'prompt', text: draft.text }];
  if (draft.type === 'tool_result') return [tool(draft.text)];
  if (draft.type !== 'reply') return [];
  const calls = (draft.toolCalls ?? []).map((call) => tool(`${call.name} ${call.arguments}`));
  return draft.text ? [{ role: 'reply', text: draft.text }, ...calls] : calls;
}

export function endsMidTurn(drafts: (Draft | undefined)[]): boolean {
  const last = drafts.findLast((draft) => draft && draft.type !== 'note');
  return last?.type === 'reply'
    ? !last.status && last.toolCalls !== undefined
    : last?.type === 'prompt' || last?.type === 'tool_result';
}
