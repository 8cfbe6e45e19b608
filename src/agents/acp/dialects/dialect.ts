// What Coppice knows of one program beyond the protocol.
import type { SessionUpdate } from '@agentclientprotocol/sdk';
import type { Surroundings } from '../../../formats/reader';
import type { RecallServer } from '../../recall';

/** `workspace` is where it is to work. For a scratch copy, `origin` is the user's folder, which its settings name. */
export interface Site extends Surroundings {
  origin: string;
}

/** How a process is started. One that waits is used again only under the same terms. */
export interface Terms {
  env?: Record<string, string>;
  /** Coppice's own MCP server. */
  recall?: RecallServer;
  /** The `_meta` of its session. */
  meta?: object;
  /** Its mode, unless the user has chosen one. */
  mode?: string;
  /** The project's MCP servers that the user has not approved, and that stay off. */
  pendingServers?: string[];
  /** What the project would have it run, in a folder that the user has not told it to trust. */
  untrusted?: string;
}

export type Status =
  | { type: 'working' | 'idle' | 'failed' }
  | { type: 'retrying'; cause?: string }
  /** Text of the program's own, sent as if its model had said it. It may be the error that follows. */
  | { type: 'remark'; text: string };

export interface Dialect {
  /** Holds it to what it may do in its own terminal, where its adapter would allow more. */
  termsAt?(site: Site): Promise<Terms>;
  /** Terms under which no tool can run. The site is an empty folder, and is removed afterwards. */
  withoutTools?(site: Site): Promise<Terms>;
  statusIn?(update: SessionUpdate): Status | undefined;
  /** A notification that its adapter has besides the protocol's. */
  notification?: { method: string; statusIn(params: unknown): Status | undefined };
}

export const textIn = (update: SessionUpdate): { text: string; messageId?: string | null } | undefined =>
  update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text'
    ? { text: update.content.text, messageId: update.messageId }
    : undefined;
