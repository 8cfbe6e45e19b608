// A session made ready for other people, and what they should not get to see.
import type { Home } from '../../store/home';
import { LostBlobs } from '../../store/lost-blobs';
import { CoppiceError } from '../../tree/errors';
import { damageNotes } from '../copy/damage-notes';
import type { Session } from '../open/session';
import { copyOf, entriesToShare, type Extent, textsIn } from './copy';
import { fileNameFor } from './file-name';
import { type Finding, homeFolders, Mask } from './mask';
import { findSecrets } from './secrets';

export interface Rendered {
  text: string;
  /** What it leaves out. */
  notes: string[];
}

export type Render = (copy: Session) => Promise<Rendered>;

export interface Prepared {
  findings: Finding[];
  /** Without an ending. It comes from the masked title, since a file's name is shared too. */
  fileName: string;
  masked: Rendered;
  unmasked(): Promise<Rendered>;
}

export async function prepareShare(
  home: Home,
  userHome: string,
  session: Session,
  extent: Extent,
  render: Render,
): Promise<Prepared> {
  const entries = await entriesToShare(session, extent);
  if (!entries.some(({ body }) => body))
    throw new CoppiceError('There is nothing to share: this branch has 0 turns.');
  const secrets = await findSecrets(textsIn(entries, session.blobs));
  const mask = new Mask(secrets, homeFolders(userHome, session.header.workspace));
  const { journal, blobs } = session;
  const losses = [...(await new LostBlobs(blobs).inJournal(journal)), ...damageNotes(journal, 'export')];
  const renderCopy = async (copy: Session): Promise<Rendered> => {
    const { text, notes } = await render(copy);
    return { text, notes: [...losses, ...notes] };
  };
  const copy = copyOf(home, session, entries, mask.apply);
  const masked = await renderCopy(copy);
  return {
    findings: mask.findingsIn(masked.text),
    fileName: fileNameFor(copy.tree.title) || session.id,
    masked,
    unmasked: () => renderCopy(copyOf(home, session, entries, (text) => text)),
  };
}
