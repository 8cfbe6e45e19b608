// What is shared is made from a copy in memory, masked before any of it is shortened, compared or formatted.
import { handoversOf } from '../../engine/runs/answerer';
import { Session } from '../../sessions/session';
import { UnsavedSession } from '../../sessions/unsaved';
import { type Blobs, MemoryBlobs } from '../../store/blobs';
import { hashesIn } from '../../store/collect';
import type { Home } from '../../store/home';
import { type ConversationEntry, type Entry, isConversation } from '../../tree/entries';
import { historyOf } from '../../tree/file-history';
import { parseJson } from '../../tree/json';
import { storedPreview } from '../../tree/text';
import { pathTo } from '../../tree/turns';
import { isBinary } from '../../workspace/merge/file';

export interface Extent {
  /** Where the reader starts, and where the one branch ends. */
  at: string | null;
  isWholeTree: boolean;
  /** Where the session's folder is now, if it has moved. */
  folder?: string;
}

/** Enough for the first line of a key in PEM to be seen with its last. */
const NEIGHBOURS = 60;

type Change = (text: string) => string;

/** These tie entries and blobs together, and are no text of anyone's. */
const STRUCTURE = /^(type|id|\w+Ids?|to|moment|blob|before|after|patch|status|origin|role)$/;

/** Without what only providers and other agents need: their records hold much that no reader is shown. */
export const forReaders = ({
  body: { source, providerState, notice, ...body },
  ...head
}: ConversationEntry): ConversationEntry => ({
  ...head,
  body,
});

export async function entriesToShare(session: Session, { at, isWholeTree }: Extent): Promise<Entry[]> {
  const { tree } = session;
  const nodes = isWholeTree ? tree.allNodes() : pathTo(tree.node(at));
  const said = await session.read(nodes);
  const ids = new Set(said.map(({ id }) => id));
  const { derived, snapshotsById } = historyOf(tree);
  // Only the turns' own changes: the rest of a snapshot is the user's folder.
  const snapshots = [...snapshotsById.values()].map(
    ({ listing, user, others, git, renames, commits, ...own }) => own,
  );
  const inForce = (id: string): string => tree.node(id)?.id ?? id;
  const about = [...tree.entriesOf('check'), ...derived.values(), ...snapshots]
    .map((head) => ({ ...head, targetId: inForce(head.targetId) }))
    .filter(({ targetId }) => ids.has(targetId));
  const stamp = { parentId: null, time: 0 };
  const labels = [...tree.labels].filter(([targetId]) => ids.has(targetId));
  return [
    ...said.map(forReaders),
    ...about,
    ...handoversOf(tree, nodes),
    ...labels.map(([targetId, label], index): Entry => ({
      type: 'label',
      id: `label-${index}`,
      ...stamp,
      targetId,
      label,
    })),
    { type: 'title', id: 'shared-title', ...stamp, title: tree.name },
    { type: 'move', id: 'shared-leaf', ...stamp, to: at, reason: isWholeTree ? 'share' : 'excerpt' },
  ];
}

/** Every text of the entries, of the files that they changed, and of what their checks printed. */
export async function* textsIn(entries: Entry[], blobs: Blobs): AsyncGenerator<string> {
  const hashes = new Set<string>();
  for (const entry of entries) {
    const texts: string[] = [];
    changed({ ...entry, preview: undefined }, (text) => (texts.push(text), text));
    yield* texts;
    const head = JSON.stringify({ ...entry, body: undefined });
    for (const hash of hashesIn(Buffer.from(head))) hashes.add(hash);
  }
  const seen = new Set<string>();
  for (const hash of hashes) {
    const bytes = await blobs.find(hash);
    if (bytes && !isBinary(bytes)) yield* unseenParts(bytes.toString(), seen);
  }
}

/** Versions of a file are mostly alike, so only the lines that are new are looked through, with their neighbours. */
export function* unseenParts(text: string, seen: Set<string>): Generator<string> {
  const lines = text.split('\n');
  const fresh = [...lines.keys()].filter((at) => !seen.has(lines[at] ?? ''));
  for (const at of fresh) seen.add(lines[at] ?? '');
  let [start, end] = [0, 0];
  for (const at of fresh) {
    if (at - NEIGHBOURS > end) {
      if (end > 0) yield lines.slice(start, end).join('\n');
      start = at - NEIGHBOURS;
    }
    end = at + NEIGHBOURS + 1;
  }
  if (end > 0) yield lines.slice(start, end).join('\n');
}

export function copyOf(home: Home, session: Session, entries: Entry[], change: Change): Session {
  const { header, blobs } = session;
  const workspace = header.workspace && change(header.workspace);
  const copy = new UnsavedSession({ ...header, workspace }, new ChangedBlobs(blobs, change));
  copy.addAll(
    entries.map((entry) => {
      const made = changed(entry, change);
      // A preview may end in half a secret.
      return isConversation(made) ? { ...made, preview: storedPreview(made.body?.text ?? '') } : made;
    }),
  );
  return new Session(home, '', copy);
}

export function changed<Value>(value: Value, change: Change): Value;
export function changed(value: unknown, change: Change): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item: unknown) => changed(item, change));
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.entries(value).map(([key, member]: [string, unknown]): [string, unknown] => {
    if (key === 'arguments' && typeof member === 'string') return [key, changedJson(member, change)];
    return [key, STRUCTURE.test(key) ? member : changed(member, change)];
  });
  return Object.fromEntries(members);
}

/** Each string as it reads, since an escape could hide a secret; then the whole, which ties values to names. */
function changedJson(json: string, change: Change): string {
  const value = parseJson(json);
  const inStrings = (_: string, member: unknown): unknown =>
    typeof member === 'string' ? change(member) : member;
  return change(value === undefined ? json : JSON.stringify(value, inStrings));
}

class ChangedBlobs extends MemoryBlobs {
  constructor(
    private readonly originals: Blobs,
    private readonly change: Change,
  ) {
    super();
  }

  override async find(hash: string): Promise<Buffer | undefined> {
    const bytes = await this.originals.find(hash);
    return bytes && !isBinary(bytes) ? Buffer.from(this.change(bytes.toString())) : bytes;
  }
}
