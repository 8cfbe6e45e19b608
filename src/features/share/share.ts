// A session made ready for other people, and what they should not get to see.
import { damageNotes } from '../../engine/export/damage-notes';
import type { Session } from '../../sessions/session';
import type { Home } from '../../store/home';
import { LostBlobs } from '../../store/lost-blobs';
import { type ConversationEntry, type Entry, isConversation } from '../../tree/entries';
import { CoppiceError } from '../../tree/errors';
import { UNKNOWN } from '../../tree/file-change';
import type { Node } from '../../tree/turns';
import type { Secret } from './detect/secret';
import { fileNameFor } from './file-name';
import { type Finding, homeFolders, Mask } from './mask';
import type { StandIn } from './private/calls';
import { LeftOut } from './private/leave-out';
import { PrivateFiles } from './private/private-files';
import { type FileText, secretFilesOf, valuesIn } from './private/secret-files';
import { distinct, findSecrets } from './secrets';
import { changed, copyOf, entriesToShare, type Extent, forReaders, textsIn } from './shared-tree';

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
  const files = await privateFilesOf(session, entries, extent.folder, userHome);
  const onDisk = await secretFilesOf(files);
  if (!files.rules && header.workspace && entries.some(({ body }) => body?.toolCalls))
    onDisk.notes.push(ELSEWHERE);
  const secrets = await secretsOf(session, entries, files, onDisk.texts);
  const losses = [...(await new LostBlobs(blobs).inJournal(journal)), ...damageNotes(journal, 'export')];

  const maskedCopy = async (kept: ReadonlySet<string>): Promise<{ title: string; masked: Masked }> => {
    const leftOut = new LeftOut(files, kept);
    const mask = new Mask(secrets, homeFolders(userHome, header.workspace), kept);
    const copy = copyOf(home, session, leftOut.apply(entries), mask.apply);
    const { text, notes } = await render(copy, leftOut.standIn);
    const findings = [...leftOut.findings, ...mask.findingsIn(text)];
    return {
      title: copy.tree.title,
      masked: { text, notes: [...losses, ...onDisk.notes, ...notes], findings },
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

function privateFilesOf(
  { header }: Session,
  entries: Entry[],
  folder: string | undefined,
  userHome: string,
): Promise<PrivateFiles> {
  const others = entries.flatMap(
    (entry) => (entry.type === 'prompt' && (entry.attempt?.folder ?? entry.folder)) || [],
  );
  return PrivateFiles.of(
    folder ?? header.workspace,
    [...new Set([...others, header.workspace ?? []].flat())],
    userHome,
  );
}

/** Some of a session's entries, masked as for sharing. `folder` is where the project is now. */
export async function maskedEntries(
  session: Session,
  nodes: Node[],
  { folder, userHome, keepsHome }: { folder?: string; userHome: string; keepsHome?: boolean },
): Promise<{ entries: ConversationEntry[]; mask: (text: string) => string }> {
  const all = (await session.read(session.tree.allNodes())).map(forReaders);
  const said = (await session.read(nodes)).map(forReaders);
  const files = await privateFilesOf(session, all, folder, userHome);
  const secrets = await secretsOf(session, said, files, (await secretFilesOf(files)).texts, all);
  const { apply: mask } = new Mask(secrets, keepsHome ? [] : homeFolders(userHome, session.header.workspace));
  const copy = new LeftOut(files, new Set()).apply(said).map((entry) => changed(entry, mask));
  return {
    entries: copy.flatMap(({ body, ...head }) => (body && isConversation(head) ? { ...head, body } : [])),
    mask,
  };
}

/** A secret file counts as it is on disk, and as `all` of the session saw it: a value that has been replaced may still work. */
async function secretsOf(
  { blobs }: Session,
  entries: Entry[],
  files: PrivateFiles,
  onDisk: FileText[],
  all = entries,
): Promise<Secret[]> {
  const seen = new LeftOut(files, new Set());
  seen.apply(all);
  const texts = [...onDisk, ...seen.texts];
  for (const { path, before, after } of all.flatMap((entry) => ('changes' in entry && entry.changes) || [])) {
    for (const hash of files.nameOf(path) ? [before, after] : []) {
      const bytes = hash && hash !== UNKNOWN ? await blobs.find(hash) : undefined;
      if (bytes) texts.push({ path: files.locate(path), text: bytes.toString() });
    }
  }
  return distinct([...(await findSecrets(textsIn(entries, blobs))), ...(await valuesIn(texts, files))]);
}
