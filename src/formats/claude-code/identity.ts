import { basename } from 'node:path';
import type { ForeignConversation, SourceFile } from '../reader';
import { claudeLine, isMessage, type Line } from './lines';

const SESSION_FILE = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$/i;

/** The file's name comes first: lines copied from a resumed session can keep that session's id. */
export function sessionIdOf(path: string, first: Line | undefined): string {
  return (
    SESSION_FILE.exec(basename(path))?.[1] ?? first?.sessionId ?? first?.uuid ?? basename(path, '.jsonl')
  );
}

/** Reads as far as the main thread's first message. A file that has none is a subagent's. */
export async function identify(
  file: SourceFile,
): Promise<{ conversation: ForeignConversation; isSubagent: boolean } | undefined> {
  let origin: ForeignConversation['origin'];
  let first: Line | undefined;
  for await (const { value } of file.records()) {
    const line = claudeLine.safeParse(value).data;
    origin ??= line?.coppice;
    if (!line || !isMessage(line) || (first && line.isSidechain)) continue;
    first = line;
    if (!line.isSidechain) break;
  }
  if (!first) return undefined;

  const { isSidechain: isSubagent = false, agentId, uuid, sessionId, forkedFrom, timestamp, cwd } = first;
  const ids = isSubagent
    ? { id: `agent-${agentId ?? uuid}`, parentId: sessionId }
    : { id: sessionIdOf(file.path, first), parentId: forkedFrom?.sessionId };
  return { conversation: { ...ids, time: timestamp, workspace: cwd, origin }, isSubagent };
}
