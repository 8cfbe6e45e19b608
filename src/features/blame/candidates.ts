// The sessions that may have changed a file, told without reading any of them whole.
import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { isCommandTool } from '../../ingest/derive/frontier';
import type { KnownSession } from '../../ingest/found/every-session';
import type { SessionStore } from '../../sessions/session-store';
import type { Home } from '../../store/home';
import { contentIn } from '../../store/packed';
import { kindOfCall } from '../../tree/calls';
import { historyOf } from '../../tree/file-history';
import type { SessionTree } from '../../tree/tree';
import { pathWithin, real } from '../../workspace/paths';
import { type SessionFolder, twinFinder } from '../../workspace/projects';

/** A subagent's edits are in a file of its own. */
const DELEGATES = ['"agentId"', '"spawn_agent"'];

/** How a session sees a file. */
export interface View {
  /** The session's folder, or its twin in the file's worktree. */
  folder: string;
  /** From there. It starts with `../` for a file elsewhere in the repository. */
  path: string;
}

/** What a session has if it is worth reading. */
export interface Clue {
  /** Of a path that is whole, or from the session's folder. */
  isWanted: (path: string) => boolean;
  /** One of these stands in its transcript. Undefined where that cannot be told. */
  words: string[] | undefined;
}

/** Undefined for a session whose folder neither holds the file nor is of its repository. */
export function viewsOf(home: Home, path: string): (session: SessionFolder) => View | undefined {
  const file = real(path);
  const twinOf = twinFinder(home, dirname(file));
  const folders = new Map<string, string>();
  return (session) => {
    const { workspace } = session;
    if (workspace && isAbsolute(workspace)) {
      const folder = folders.get(workspace) ?? real(workspace);
      folders.set(workspace, folder);
      const below = pathWithin(folder, file) || pathWithin(workspace, path);
      if (below) return { folder, path: below };
    }
    const twin = twinOf(session);
    return twin === undefined ? undefined : { folder: twin, path: relative(twin, file).replaceAll(sep, '/') };
  };
}

export function clueTo(path: string): Clue {
  const name = basename(path);
  return { isWanted: (it) => it.endsWith(name), words: /^[\w.+@ -]+$/.test(name) ? [name] : undefined };
}

export async function mayHaveChanged(
  store: SessionStore,
  { id, stored, source }: KnownSession,
  clue: Clue,
): Promise<boolean> {
  if (!stored) return source !== undefined && mayHold(source.path, clue.words);
  return store.using(id, ({ tree }) => mayBeInJournal(tree, store.home.journal(id), clue));
}

/** Only its `journal` tells what a session's commands changed, where that is not derived or lies outside its folder. */
async function mayBeInJournal(tree: SessionTree, journal: string, clue: Clue): Promise<boolean> {
  if ([...historyOf(tree).writes.keys()].some(clue.isWanted)) return true;
  const replies = tree.allNodes().flatMap(({ head }) => (head.type === 'reply' && head.imported ? head : []));
  const isOpaque = (name: string): boolean => name === 'exec' || kindOfCall(name) === 'agent';
  if (replies.some(({ tools, edited }) => tools?.some(isOpaque) || edited?.some(clue.isWanted))) return true;
  const hasCommands = replies.some(({ tools }) => tools?.some(isCommandTool));
  return hasCommands && (await mayHold(journal, ['"bashEditDiff"'])) && mayHold(journal, clue.words);
}

/** False only where an agent's file is plain text, and has none of the words. */
async function mayHold(transcript: string, words: Clue['words']): Promise<boolean> {
  if (!/\.jsonl?$/.test(transcript) || !words) return true;
  let tail = Buffer.alloc(0);
  for await (const chunk of contentIn(transcript)) {
    const window = Buffer.concat([tail, chunk]);
    if ([...words, ...DELEGATES].some((word) => window.includes(word))) return true;
    tail = window.subarray(-256);
  }
  return false;
}
