import type { Branch } from '../../formats/writer';
import type { Session } from '../../sessions/session';
import { pathTo } from '../../tree/turns';

/** The path that ends at an entry, as another agent's writer takes it. */
export async function branchAt(session: Session, at: string | null): Promise<Branch> {
  const { id, tree } = session;
  const entries = await session.read(pathTo(tree.node(at)));
  return { sessionId: id, title: tree.title, entries, blob: (hash) => session.blobs.find(hash) };
}
