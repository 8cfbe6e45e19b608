import { stat } from 'node:fs/promises';
import { parse } from 'node:path';
import * as z from 'zod';
import { listOf } from '../common/schemas';
import type { Description, Finder } from '../finder';
import { lastRecords, openSource, SAMPLE_BYTES } from '../source-file';
import { logStart, MutationLog } from './mutation-log';
import { chatHead, vscodeChatReader, workspaceOf } from './reader';
import { requestHead } from './request';

const OWN_PARTICIPANT = 'coppice.chat';
const OWN_MENTION = /^\s*@coppice\b/;

const glimpse = listOf(requestHead.partial());
const appendOrTitle = z.object({ k: z.tuple([z.literal(['requests', 'customTitle'])]) });

export const vscodeChatFinder: Finder = {
  describe,

  /** The storage of a workspace of several folders, or of a remote one, names no folder. */
};

async function describe(path: string): Promise<Description[]> {
  const file = await openSource(path);
  const sample = await file.sample();
  if (!vscodeChatReader.recognises(sample)) return [];
  const isLog = logStart.safeParse(sample.document).success;
  const isPartial = (await stat(path)).size > SAMPLE_BYTES;

  const log = new MutationLog();
  log.apply(isLog ? sample.document : { kind: 0, v: sample.document });
  for (const line of isLog ? sample.records.slice(1) : []) log.apply(line);
  // The middle is unread, so the end's changes inside a request could land on the wrong one.
  for (const line of isLog && isPartial ? await lastRecords(path) : []) {
    if (appendOrTitle.safeParse(line).success) log.apply(line);
  }

  const requests = glimpse.parse(log.requests).filter(({ agent, message }) => agent ?? message);
  const foreign = requests.find(({ agent, message = '' }) =>
    agent ? agent.id !== OWN_PARTICIPANT : !OWN_MENTION.test(message),
  );
  if (!foreign && (requests.length > 0 || !isPartial)) return [];
  const { sessionId = parse(path).name, customTitle } = chatHead.parse(log.state);
  return [{ id: sessionId, title: customTitle ?? foreign?.message, workspace: await workspaceOf(file) }];
}
