import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { fits } from '../common/schemas';
import type { Finder } from '../finder';
import { firstRecords, lastRecords, openSource } from '../source-file';
import { findThread, homeAbove } from './folders';
import { historyOf, metaIn } from './history';
import { NAMES_FILE, threadNames } from './names';
import { openingOf } from './opening';
import { metaOf } from './records';

const ofSubagent = z.object({ subagent: z.union([z.string(), z.object({})]) });
const turnEvent = z.object({
  payload: z.object({ type: z.enum(['task_started', 'task_complete', 'turn_aborted']) }),
});
const withBranch = z.object({ payload: z.object({ git: z.object({ branch: z.string() }) }) });

export const codexFinder: Finder = {
  async describe(path) {
    const records = await firstRecords(path);
    const meta = metaOf(records[0]);
    if (!meta || fits(ofSubagent, meta.source)) return [];
    const { prompt, folder } = openingOf(records);
    const title = (await threadNames(dirname(path))).get(meta.id) ?? prompt;
    const ending = [...records, ...(await lastRecords(path))]
      .map((it) => turnEvent.safeParse(it).data)
      .findLast(Boolean);
    const isMidTurn = ending?.payload.type === 'task_started';
    const branch = withBranch.safeParse(records[0]).data?.payload.git.branch;
    return [{ id: meta.id, title, workspace: meta.cwd ?? folder, branch, isMidTurn, origin: meta.coppice }];
  },

  /** The threads that it goes on from and has spawned, and its name. */
  sideFiles: {
    pattern: /agent_id\\*": ?\\*"([\w-]+)/g,
    inName: /([\da-f-]{36})\.jsonl$/,
    async find(log, subagentIds) {
      const file = await openSource(log);
      const meta = await metaIn(file);
      const earlier = meta ? (await historyOf(file, meta)).stretches.slice(0, -1) : [];
      const files = new Map<string, string | Buffer>();
      for (const id of [...earlier.map(({ threadId }) => threadId), ...subagentIds]) {
        const path = await findThread(id, log);
        if (path) files.set(basename(path, '.zst'), path);
      }
      const name = meta && (await threadNames(homeAbove(log) ?? dirname(log))).get(meta.id);
      if (name) files.set(NAMES_FILE, Buffer.from(`${JSON.stringify({ id: meta.id, thread_name: name })}\n`));
      return files;
    },
  },
};
