import type { Branch } from '../../formats/writer';
import type { Session } from '../../sessions/session';
import { asRewritten, withoutDropped } from '../../tree/transfers';
import { pathTo } from '../../tree/turns';

/** The path that ends at an entry, as another agent's writer takes it. */
export async function branchAt(session: Session, at: string | null): Promise<Branch> {
  const { id, tree } = session;
  const entries = asRewritten(tree, await session.read(withoutDropped(tree, pathTo(tree.node(at)))));
  return { sessionId: id, title: tree.title, entries, blob: (hash) => session.blobs.find(hash) };
}
