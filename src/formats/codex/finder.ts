import { join } from 'node:path';
import * as z from 'zod';
import { describeFiles, workspaceMatcher } from '../common/finding';
import { fits } from '../common/schemas';
import type { Finder } from '../reader';
import { sampleOf } from '../source-file';
import { codexHome, rolloutsIn } from './folders';
import { threadNames } from './names';
import { openingOf } from './opening';
import { metaOf } from './records';

/** Enough for nearly every header. Every workspace's threads share the folder, so most end here. */
const HEADER_BYTES = 64 * 1024;

const ofSubagent = z.object({ subagent: z.union([z.string(), z.object({})]) });

export const findCodexSessions: Finder = async (surroundings) => {
  const isHere = await workspaceMatcher(surroundings.workspace);
  const home = codexHome(surroundings);
  const names = await threadNames(home);

  return describeFiles('codex', await rolloutsIn(join(home, 'sessions')), async (path) => {
    const folder = metaOf((await sampleOf(path, HEADER_BYTES)).records[0])?.cwd;
    if (folder && !isHere(folder)) return undefined;

    const { records } = await sampleOf(path);
    const meta = metaOf(records[0]);
    const opening = openingOf(records);
    if (!meta || !isHere(meta.cwd ?? opening.folder) || fits(ofSubagent, meta.source)) return undefined;
    return { id: meta.id, title: names.get(meta.id) || opening.prompt, origin: meta.coppice };
  });
};
