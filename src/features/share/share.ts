// A session made ready for other people, and what they should not get to see.
import { damageNotes } from '../../engine/export/damage-notes';
import type { Session } from '../../sessions/session';
import type { Home } from '../../store/home';
import { LostBlobs } from '../../store/lost-blobs';
import { CoppiceError } from '../../tree/errors';
import { fileNameFor } from './file-name';
import { type Finding, homeFolders, Mask } from './mask';
import type { StandIn } from './private/calls';
import { LeftOut } from './private/leave-out';
import { PrivacyReader, secretsIn } from './private/privacy';
import { withoutRepeats } from './private/repeats';
import { copyOf, entriesToShare, type Extent } from './shared-tree';

export interface Rendered {
  text: string;
  /** What it leaves out. */
  notes: string[];
}

/** Whatever shows a file's content asks `standIn` first. */
export type Render = (copy: Session, standIn: StandIn) => Promise<Rendered>;

export interface Masked extends Rendered {
  /** What it hides. */
  findings: Finding[];
}

export interface Prepared {
  findings: Finding[];
  /** Without an ending. It comes from the masked title, since a file's name is shared too. */
  fileName: string;
  masked: Masked;
  /** With the findings of these ids left readable. A file that is kept may bring new ones. */
  keeping(ids: ReadonlySet<string>): Promise<Masked>;
  unmasked(): Promise<Rendered>;
}

const ELSEWHERE =
  'The session’s folder is not on this machine, so its ignored files and their values are not known.';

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
  const { journal, blobs, header } = session;
  const privacy = await new PrivacyReader(userHome).of(session, entries, extent.folder);
  const { files, repeats } = privacy;
  const secrets = await secretsIn(entries, blobs, privacy);
  const isElsewhere = !files.rules && header.workspace && entries.some(({ body }) => body?.toolCalls);
  const unseen = [...privacy.notes, ...(isElsewhere ? [ELSEWHERE] : [])];
  const losses = [...(await new LostBlobs(blobs).inJournal(journal)), ...damageNotes(session, 'export')];

  const maskedCopy = async (kept: ReadonlySet<string>): Promise<{ title: string; masked: Masked }> => {
    const leftOut = new LeftOut(files, kept);
    const mask = new Mask(secrets, homeFolders(userHome, header.workspace), kept);
    const copy = copyOf(home, session, leftOut.apply(entries), (text) =>
      mask.apply(withoutRepeats(text, repeats, leftOut.standIn)),
    );
    const { text, notes } = await render(copy, leftOut.standIn);
    const findings = [...leftOut.findings, ...mask.findingsIn(text)];
    return {
      title: copy.tree.title,
      masked: { text, notes: [...losses, ...unseen, ...notes], findings },
    };
  };
  const { title, masked } = await maskedCopy(new Set());
  return {
    findings: masked.findings,
    fileName: fileNameFor(title) || session.id,
    masked,
    keeping: async (ids) => (ids.size === 0 ? masked : (await maskedCopy(ids)).masked),
    async unmasked() {
      const { text, notes } = await render(
        copyOf(home, session, entries, (text) => text),
        () => undefined,
      );
      return { text, notes: [...losses, ...notes] };
    },
  };
}
