import { join } from 'node:path';
import { describeFiles, pathsIn, workspaceMatcher } from '../common/finding';
import type { Finder } from '../reader';
import { sampleOf } from '../source-file';
import { codewhaleReader, session } from './reader';

const METADATA_BYTES = 16 * 1024;

export const findCodewhaleSessions: Finder = async ({ workspace, home, env }) => {
  const isWorkspace = await workspaceMatcher(workspace);
  const roots = env.CODEWHALE_HOME
    ? [env.CODEWHALE_HOME]
    : [join(home, '.codewhale'), join(home, '.deepseek')];
  const paths = await Promise.all(roots.map((root) => pathsIn(join(root, 'sessions'), /\.json$/)));

  return describeFiles(codewhaleReader.agent, paths.flat(), async (path) => {
    const { metadata } = session.parse((await sampleOf(path, METADATA_BYTES)).document);
    return isWorkspace(metadata.workspace) ? { id: metadata.id, title: metadata.title } : undefined;
  });
};
