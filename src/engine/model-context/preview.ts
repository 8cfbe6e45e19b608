// The request that a prompt would follow, for showing and for measuring.
import type { Agent, Path } from '../../agents/agent';
import { BYTES_PER_TOKEN } from '../../agents/builtin/tokens';
import type { RequestPreview } from '../../agents/shown';
import type { Session } from '../../sessions/session';
import { MemoryBlobs } from '../../store/blobs';
import type { ConversationEntry } from '../../tree/entries';
import { folderFor, type Host } from '../host';
import { contextNodes, pathOf } from './path';

const NO_PATH: Path = { blobs: new MemoryBlobs(), context: () => Promise.resolve([]) };

export async function previewRequest(
  host: Host,
  agent: Agent,
  session: Session | undefined,
  at: string | null,
): Promise<RequestPreview | undefined> {
  return agent.preview?.({
    folder: folderFor(host, session),
    path: session ? pathOf(session, () => at) : NO_PATH,
  });
}

export const tokensOf = ({ parts }: RequestPreview): number =>
  parts.reduce((sum, { tokens }) => sum + tokens, 0);

/** As `previewRequest`, but it reads no further into a long path than shows that it does not fit. */
export async function measureRequest(
  host: Host,
  agent: Agent,
  session: Session | undefined,
  at: string | null,
): Promise<RequestPreview | undefined> {
  const folder = folderFor(host, session);
  const fixed = await agent.preview?.({ folder, path: NO_PATH });
  if (!fixed || !session) return fixed;
  const read: ConversationEntry[] = [];
  let length = 0;
  for await (const entries of session.source.entries(contextNodes(session.tree, at))) {
    for (const entry of entries) length += entry.body.text.length;
    read.push(...entries);
    if (length > 2 * fixed.window * BYTES_PER_TOKEN) break;
  }
  return agent.preview?.({ folder, path: { blobs: session.blobs, context: () => Promise.resolve(read) } });
}
