import { describeFiles, pathsIn, workspaceMatcher } from '../common/finding';
import { realWorkspace } from '../common/real-workspace';
import { listOf } from '../common/schemas';
import type { Finder } from '../reader';
import { lastRecords, sampleOf } from '../source-file';
import { commandOf, draftsOf } from './drafts';
import { projectFolders } from './folders';
import { sessionIdOf } from './identity';
import { claudeLine, isMessage, titleIn } from './lines';

const NOT_A_SUBAGENT = /^(?!agent-).*\.jsonl$/;

export const findClaudeCodeSessions: Finder = async (surroundings) => {
  const isHere = await workspaceMatcher(surroundings.workspace);
  const folders = await projectFolders(await realWorkspace(surroundings), surroundings);
  const paths = await Promise.all(folders.map((folder) => pathsIn(folder, NOT_A_SUBAGENT)));

  return describeFiles('claude-code', paths.flat(), async (path) => {
    const { records: start } = await sampleOf(path);
    const lines = listOf(claudeLine).parse([...start, ...(await lastRecords(path))]);
    const messages = lines.filter((line) => isMessage(line) && !line.isSidechain);
    if (messages.length === 0) return undefined;
    // Folder names are ambiguous: a/b and a-b share one.
    if (!messages.some(({ cwd }) => cwd === undefined || isHere(cwd))) return undefined;

    const prompt = messages.flatMap((line) => draftsOf(line).drafts).find(({ type }) => type === 'prompt');
    return {
      id: sessionIdOf(path, messages[0]),
      title: titleIn(lines) ?? prompt?.text ?? messages.map(commandOf).find(Boolean),
      origin: lines.find((line) => line.coppice)?.coppice,
    };
  });
};
