// Some of a session's entries, masked as for sharing.
import type { Session } from '../../sessions/session';
import { type ConversationEntry, type Entry, isConversation } from '../../tree/entries';
import type { Node } from '../../tree/turns';
import { homeFolders, Mask } from './mask';
import { LeftOut } from './private/leave-out';
import { type Privacy, PrivacyReader, secretsIn } from './private/privacy';
import { withoutRepeats } from './private/repeats';
import { changed, forReaders } from './shared-tree';

export interface Excerpt {
  entries: ConversationEntry[];
  mask: (text: string) => string;
}

/** It reads each session whole only once, so make one for each question. */
export class Excerpts {
  private readonly known = new Map<string, Privacy>();
  private readonly reader: PrivacyReader;

  constructor(private readonly user: { home: string; keepsHome?: boolean }) {
    this.reader = new PrivacyReader(user.home);
  }

  /** `folder` is where the session's project is now. */
  async of(session: Session, nodes: Node[], folder: string | undefined): Promise<Excerpt> {
    const { id, tree, blobs, header } = session;
    const { home, keepsHome } = this.user;
    const read = async (some: Node[]): Promise<Entry[]> => (await session.read(some)).map(forReaders);
    const privacy =
      this.known.get(id) ?? (await this.reader.of(session, await read(tree.allNodes()), folder));
    this.known.set(id, privacy);

    const said = await read(nodes);
    const homes = keepsHome ? [] : homeFolders(home, header.workspace);
    const { apply } = new Mask(await secretsIn(said, blobs, privacy), homes);
    const leftOut = new LeftOut(privacy.files, new Set());
    const mask = (text: string): string => apply(withoutRepeats(text, privacy.repeats, leftOut.standIn));
    const copy = leftOut.apply(said).map((entry) => changed(entry, mask));
    return {
      entries: copy.flatMap(({ body, ...head }) => (body && isConversation(head) ? { ...head, body } : [])),
      mask,
    };
  }
}
