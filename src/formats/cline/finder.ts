import { basename, join } from 'node:path';
import { sidecar } from '../common/documents';
import { describeFiles, pathsIn, workspaceMatcher } from '../common/finding';
import type { Finder } from '../reader';
import { openSource } from '../source-file';
import { classicIdentity, clineReader, firstPrompt, manifest, manifestName, session } from './reader';

const EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'];

/** The tasks that the two extensions keep in the editor's storage. Only a first message is read. */
export const findClineTasks: Finder = async ({ workspace, editorGlobalStorage }) => {
  if (!editorGlobalStorage) return [];
  const isWorkspace = await workspaceMatcher(workspace);
  const folders = await Promise.all(
    EXTENSIONS.map((name) => pathsIn(join(editorGlobalStorage, name, 'tasks'))),
  );
  const paths = folders.flat().map((folder) => join(folder, 'api_conversation_history.json'));

  return describeFiles(clineReader.agent, paths, async (path) => {
    for await (const { value } of (await openSource(path)).values('$.*')) {
      const task = classicIdentity(value);
      return isWorkspace(task.workspace) ? { id: task.id, title: firstPrompt(value) } : undefined;
    }
    return undefined;
  });
};

export const findClineSessions: Finder = async ({ workspace, home, env }) => {
  const isWorkspace = await workspaceMatcher(workspace);
  const data = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
  const folders = await pathsIn(env.CLINE_SESSION_DATA_DIR || join(data, 'sessions'));
  const paths = folders.map((folder) => join(folder, `${basename(folder)}.messages.json`));

  return describeFiles(clineReader.agent, paths, async (path) => {
    const file = await openSource(path);
    if (!isWorkspace((await sidecar(file, manifestName(path), manifest))?.cwd)) return undefined;
    const { sessionId, messages } = session.parse((await file.sample()).document);
    return { id: sessionId, title: firstPrompt(messages[0]) };
  });
};
