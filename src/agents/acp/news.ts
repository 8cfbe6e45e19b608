// All that Coppice hears from a running program.
import type * as acp from '@agentclientprotocol/sdk';
import type { AgentOptions, ApprovalAnswer } from '../shown';
import type { Status } from './dialects/dialect';
import type { Form } from './questions';

export type News =
  | Status
  | { type: 'update'; sessionId: string; update: acp.SessionUpdate }
  /** It has changed these by itself, as when its plan is accepted. */
  | { type: 'options'; options: AgentOptions }
  | Asking;

export interface Asking {
  type: 'question';
  about: Pick<acp.RequestPermissionRequest, 'toolCall' | 'options'> | Form;
  /** With no verdict, nobody answered. */
  answer: (verdict?: ApprovalAnswer) => void;
  /** Aborts if the program takes the question back. */
  signal: AbortSignal;
}

const WORK = new Set(['agent_message_chunk', 'agent_thought_chunk', 'tool_call']);

/** Whether it shows that the program's model is at work. */
export const isWork = (news: News): boolean =>
  news.type === 'update'
    ? WORK.has(news.update.sessionUpdate)
    : news.type === 'question' || news.type === 'working';
