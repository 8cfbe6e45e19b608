import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { ForeignConversation, HandBackOrigin, SourceFile } from '../reader';
import { sampleOf } from '../source-file';
import { isMessage, type Line, lineOf, linesAmong } from './lines';

const SESSION_FILE = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$/i;

/** The file's name comes first: lines copied from a resumed session can keep that session's id. */
export function sessionIdOf(path: string, first: Line | undefined): string {
  return (
    SESSION_FILE.exec(basename(path))?.[1] ?? first?.sessionId ?? first?.uuid ?? basename(path, '.jsonl')
  );
}

const JUST_MADE_MS = 10_000;

/** The hand-back mark at a file's start. A file that was only just made may not have got that far. */
export async function markIn(path: string): Promise<{ mark?: HandBackOrigin; isTooEarly: boolean }> {
  const records = await sampleOf(path).then(
    (sample) => sample.records,
    () => [],
  );
  const lines = linesAmong(records);
  const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return {
    mark: lines.find((line) => line.coppice)?.coppice,
    isTooEarly: !lines.some(isMessage) && age < JUST_MADE_MS,
  };
}

/** Reads as far as the main thread's first message. A file that has none is a subagent's. */
export async function identify(
  file: SourceFile,
): Promise<{ conversation: ForeignConversation; isSubagent: boolean } | undefined> {
  let origin: ForeignConversation['origin'];
  let first: Line | undefined;
  for await (const { value } of file.records()) {
    const line = lineOf(value);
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
