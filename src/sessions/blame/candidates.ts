// The sessions that may have changed a file, told without reading any of them whole.
import { createReadStream } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { kindOfCall } from '../../tree/calls';
import { historyOf } from '../../tree/file-history';
import type { SessionTree } from '../../tree/tree';
import { repositoryAround } from '../../workspace/capture/git';
import { pathWithin, real } from '../../workspace/paths';
import { projectOf } from '../found/project';

/** A subagent's edits are in a file of its own. */
const DELEGATES = ['"agentId"', '"spawn_agent"'];

const below = (folder: string, file: string): string | undefined => pathWithin(folder, file) || undefined;

/** What a session in some folder would call the file, or its twin in another worktree of its repository. */
export async function namesFor(path: string): Promise<(workspace: string | null) => string | undefined> {
  const file = real(path);
  const root = repositoryAround(dirname(file));
  const isInProject = await projectOf(root ? [root] : []);
  const nameIn = (workspace: string): string | undefined => {
    const folder = real(workspace);
    const other = isInProject(folder) ? repositoryAround(folder) : undefined;
    const twin =
      root && other && other !== root ? below(folder, join(other, relative(root, file))) : undefined;
    return below(folder, file) ?? below(workspace, path) ?? twin;
  };
  const names = new Map<string | null, string | undefined>();
  return (workspace) => {
    if (workspace && isAbsolute(workspace) && !names.has(workspace)) names.set(workspace, nameIn(workspace));
    return names.get(workspace);
  };
}

export function mayHaveChanged(tree: SessionTree, path: string): boolean {
  if (historyOf(tree).writes.has(path)) return true;
  return tree.allNodes().some(({ head }) => {
    if (head.type !== 'reply' || !head.imported) return false;
    const isOpaque = head.tools?.some((name) => name === 'exec' || kindOfCall(name) === 'agent');
    return isOpaque || head.edited?.some((edited) => edited.endsWith(basename(path)));
  });
}

/** False only where an agent's file is plain text, and nowhere names the file. */
export async function mayName(transcript: string, path: string): Promise<boolean> {
  const name = basename(path);
  if (!/\.jsonl?$/.test(transcript) || !/^[\w.+@ -]+$/.test(name)) return true;
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(transcript, {
    highWaterMark: 1 << 20,
  }) as AsyncIterable<Buffer>) {
    const window = Buffer.concat([tail, chunk]);
    if ([name, ...DELEGATES].some((word) => window.includes(word))) return true;
    tail = window.subarray(-256);
  }
  return false;
}
