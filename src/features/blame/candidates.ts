// The sessions that may have changed a file, told without reading any of them whole.
import { createReadStream } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isCommandTool } from '../../ingest/derive/frontier';
import { twinsOf } from '../../ingest/found/project';
import { kindOfCall } from '../../tree/calls';
import { historyOf } from '../../tree/file-history';
import type { SessionTree } from '../../tree/tree';
import { repositoryAround } from '../../workspace/git/layout';
import { pathWithin, real } from '../../workspace/paths';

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

/** For a session in some folder. Undefined where that neither holds the file nor lies in its repository. */
export async function viewsOf(path: string): Promise<(workspace: string | null) => View | undefined> {
  const file = real(path);
  const root = repositoryAround(dirname(file));
  const worktrees = await twinsOf(root ? [root] : []);
  const viewFrom = (workspace: string): View | undefined => {
    const folder = real(workspace);
    const below = pathWithin(folder, file) || pathWithin(workspace, path);
    if (below) return { folder, path: below };
    const top = repositoryAround(folder);
    if (!root || !top || !worktrees.includes(top)) return undefined;
    const twin = join(root, relative(top, folder));
    return { folder: twin, path: relative(twin, file).replaceAll(sep, '/') };
  };
  const views = new Map<string | null, View | undefined>();
  return (workspace) => {
    if (workspace && isAbsolute(workspace) && !views.has(workspace))
      views.set(workspace, viewFrom(workspace));
    return views.get(workspace);
  };
}

export function clueTo(path: string): Clue {
  const name = basename(path);
  return { isWanted: (it) => it.endsWith(name), words: /^[\w.+@ -]+$/.test(name) ? [name] : undefined };
}

/** Only its `journal` tells what a session's commands changed, where that is not derived or lies outside its folder. */
export async function mayHaveChanged(tree: SessionTree, journal: string, clue: Clue): Promise<boolean> {
  if ([...historyOf(tree).writes.keys()].some(clue.isWanted)) return true;
  const replies = tree.allNodes().flatMap(({ head }) => (head.type === 'reply' && head.imported ? head : []));
  const isOpaque = (name: string): boolean => name === 'exec' || kindOfCall(name) === 'agent';
  if (replies.some(({ tools, edited }) => tools?.some(isOpaque) || edited?.some(clue.isWanted))) return true;
  const hasCommands = replies.some(({ tools }) => tools?.some(isCommandTool));
  return hasCommands && (await mayHold(journal, ['"bashEditDiff"'])) && mayHold(journal, clue.words);
}

/** False only where an agent's file is plain text, and has none of the words. */
export async function mayHold(transcript: string, words: Clue['words']): Promise<boolean> {
  if (!/\.jsonl?$/.test(transcript) || !words) return true;
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(transcript, {
    highWaterMark: 1 << 20,
  }) as AsyncIterable<Buffer>) {
    const window = Buffer.concat([tail, chunk]);
    if ([...words, ...DELEGATES].some((word) => window.includes(word))) return true;
    tail = window.subarray(-256);
  }
  return false;
}
