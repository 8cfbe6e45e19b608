import { describeFiles, pathsIn, workspaceMatcher } from '../common/finding';
import { realWorkspace } from '../common/real-workspace';
import { listOf } from '../common/schemas';
import type { Finder } from '../reader';
import { lastRecords, sampleOf } from '../source-file';
import { sessionsFolder } from './folders';
import { draftOf, piHeader, piRecord } from './records';

export const findPiSessions: Finder = async (surroundings) => {
  const isHere = await workspaceMatcher(surroundings.workspace);
  const folder = sessionsFolder(await realWorkspace(surroundings), surroundings);

  return describeFiles('pi', await pathsIn(folder, /\.jsonl$/), async (path) => {
    const { records: start } = await sampleOf(path);
    const header = piHeader.safeParse(start[0]).data;
    // Folder names are ambiguous: a/b and a-b share one.
    if (!header || !isHere(header.cwd)) return undefined;

    const records = listOf(piRecord).parse([...start, ...(await lastRecords(path))]);
    const name = records.findLast(({ type }) => type === 'session_info')?.name;
    const prompt = records.find(({ message }) => message?.role === 'user');
    return { id: header.id, title: name || (prompt && draftOf(prompt).draft?.text), origin: header.coppice };
  });
};
