import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { endsMidTurn } from '../common/drafts';
import { pathsIn } from '../common/finding';
import type { Finder } from '../finder';
import { firstRecords, lastRecords } from '../source-file';
import { commandOf, draftsOf } from './drafts';
import { sessionIdOf } from './identity';
import { isMessage, linesAmong, titleIn } from './lines';

export const claudeCodeFinder: Finder = {
  async describe(path) {
    const lines = linesAmong([...(await firstRecords(path)), ...(await lastRecords(path))]);
    const messages = lines.filter((line) => isMessage(line) && !line.isSidechain);
    const lastPrompt = lines.findLast((line) => line.lastPrompt)?.lastPrompt;
    if (messages.length === 0 && !lastPrompt) return [];

    const drafts = messages.flatMap((line) => draftsOf(line));
    const prompt = drafts.find(({ type }) => type === 'prompt');
    return [
      {
        id: sessionIdOf(path, messages[0]),
        title: titleIn(lines) ?? prompt?.text ?? lastPrompt ?? messages.map(commandOf).find(Boolean),
        // Later lines name wherever the shell has gone.
        workspace: lines.find(({ cwd }) => cwd)?.cwd,
        branch: lines.findLast(({ gitBranch }) => gitBranch)?.gitBranch,
        isMidTurn: endsMidTurn(drafts),
        origin: lines.find((line) => line.coppice)?.coppice,
      },
    ];
  },

  sideFiles: {
    pattern: /"agentId": ?"([\w-]+)"/g,
    inName: /agent-([\w-]+)\.jsonl$/,
    async find(log, agentIds) {
      const folder = join(basename(log, '.jsonl'), 'subagents');
      const own = await pathsIn(join(dirname(log), folder), /\.jsonl$/);
      const paths = new Map(own.map((path) => [basename(path), path]));
      const missing = agentIds.map((id) => `agent-${id}.jsonl`).filter((name) => !paths.has(name));
      // Early ones lie beside the log, and those from before a resume under the session that was resumed.
      const sessions = missing.length > 0 ? await pathsIn(dirname(log), /^[\w-]+$/) : [];
      const places = [dirname(log), ...sessions.map((session) => join(session, 'subagents'))];
      for (const name of missing) {
        const path = places.map((place) => join(place, name)).find((it) => existsSync(it));
        if (path) paths.set(name, path);
      }
      return new Map([...paths].map(([name, path]) => [join(folder, name), path]));
    },
  },
};
