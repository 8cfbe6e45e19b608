import type { Path } from '../../agents/agent';
import { loadMessages } from '../../agents/builtin/messages';
import type { ModelMessage } from '../../agents/builtin/model';
import type { Session } from '../../sessions/session';
import { selectContext } from '../../tree/context';
import type { ConversationEntry, ConversationHead } from '../../tree/entries';
import { asRewritten, withoutDropped } from '../../tree/transfers';
import type { SessionTree } from '../../tree/tree';
import { lineage, type Node } from '../../tree/turns';

function* headsUpFrom(tree: SessionTree, id: string | null): Generator<ConversationHead> {
  for (const node of lineage(tree.node(id))) yield node.head;
}

/** The entries that a model sees when the leaf is at `id`. */
export function contextNodes(tree: SessionTree, id: string | null): Node[] {
  return withoutDropped(
    tree,
    selectContext(headsUpFrom(tree, id)).flatMap((head) => tree.node(head.id) ?? []),
  );
}

export async function contextEntries(session: Session, id: string | null): Promise<ConversationEntry[]> {
  return asRewritten(session.tree, await session.read(contextNodes(session.tree, id)));
}

export async function contextAt(session: Session, id: string | null): Promise<ModelMessage[]> {
  return loadMessages(await contextEntries(session, id), session.blobs);
}

/** What an agent is given of a session. `end` is asked each time, as a run moves on. */
export function pathOf(session: Session, end: () => string | null): Path {
  return { blobs: session.blobs, context: () => contextEntries(session, end()) };
}
