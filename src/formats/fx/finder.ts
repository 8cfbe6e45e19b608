import { join } from 'node:path';
import { describeFiles, pathsIn, workspaceMatcher } from '../common/finding';
import type { Finder } from '../reader';
import { openSource } from '../source-file';
import { describeSession, fxReader } from './reader';

export const findFxSessions: Finder = async ({ workspace, home }) => {
  const isWorkspace = await workspaceMatcher(workspace);
  const paths = (await pathsIn(join(home, '.fx', 'sessions'))).map((folder) => join(folder, 'events.jsonl'));

  return describeFiles(fxReader.agent, paths, async (path) => {
    const session = await describeSession(await openSource(path));
    if (!session || !isWorkspace(session.workspace)) return undefined;
    return { id: session.id, title: session.title ?? session.prompt };
  });
};
