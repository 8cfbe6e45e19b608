import { basename } from 'node:path';
import { CLINE_TASK_FILE } from '../agents';
import { sidecar } from '../common/documents';
import type { Description, Finder } from '../finder';
import type { SourceFile } from '../reader';
import { openSource } from '../source-file';
import { classicIdentity, firstPrompt, manifest, manifestName, session } from './reader';

/** For the tasks that the two extensions keep in the editor's storage, and Cline's newer sessions. */
export const clineFinder: Finder = {
  describe: async (path) =>
    (basename(path) === CLINE_TASK_FILE ? describeTask : describeSession)(await openSource(path)),
};

async function describeTask(file: SourceFile): Promise<Description[]> {
  for await (const { value } of file.values('$.*')) {
    const { id, workspace } = classicIdentity(value);
    return [{ id, workspace, title: firstPrompt(value) }];
  }
  return [];
}

async function describeSession(file: SourceFile): Promise<Description[]> {
  const workspace = (await sidecar(file, manifestName(file.path), manifest))?.cwd;
  const { sessionId, messages } = session.parse((await file.sample()).document);
  return [{ id: sessionId, workspace, title: firstPrompt(messages[0]) }];
}
