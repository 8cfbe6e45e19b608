import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { listOf } from '../common/schemas';
import type { Description, Finder } from '../finder';
import { lastRecords, SAMPLE_BYTES, sampleOf } from '../source-file';
import { message, promptOf, typedText } from './message';
import { header, projectRoot, update } from './reader';

export const geminiCliFinder: Finder = {
  describe,

  /** Older versions name a project only by the hash of its path. */
};

async function describe(path: string): Promise<Description[]> {
  const { document, records } = await sampleOf(path);
  const { sessionId, kind, summary, messages = [] } = header.parse(document);
  if (kind === 'subagent') return [];
  const changes = listOf(update)
    .parse([...records, ...(await lastRecords(path))])
    .map(({ $set }) => $set);
  const prompt = listOf(message)
    .parse([...messages, ...records, ...changes.flatMap((change) => change.messages)])
    .find((item) => promptOf(item) !== undefined);
  const title =
    changes.findLast((change) => change.summary)?.summary ?? summary ?? (prompt && typedText(prompt));
  // Every start of the program leaves a file, used or not.
  const isUnused = title === undefined && (await stat(path)).size <= SAMPLE_BYTES;
  return isUnused ? [] : [{ id: sessionId, title, workspace: await projectRoot(dirname(dirname(path))) }];
}
