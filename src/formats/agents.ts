// Every agent whose sessions Coppice knows, and where it keeps them. Listing them needs none of `formats.ts`, whose
// schemas take longer to load than most commands take to run.
import { createHash } from 'node:crypto';
import { basename, join, resolve, sep } from 'node:path';
import { previewOf } from '../tree/text';
import { projectsFolder } from './claude-code/folders';
import { codexHome, everyRollout } from './codex/folders';
import { editorFolders, pathsIn, pathsInEach, withoutSuperseded } from './common/finding';
import { realWorkspace } from './common/real-workspace';
import type { FoundSession } from './finder';
import { piHome, sessionsFolder } from './pi/folders';
import type { Surroundings } from './reader';

interface KnownAgent {
  /** As its reader has it. */
  agent: string;
  /** Shown to people, such as `Claude Code`. */
  name: string;
  /** Where its sessions may be, of every project. Files need not exist. */
  files?(surroundings: Surroundings): Promise<string[]>;
  /** Adds what a file alone does not tell. */
  complete?(surroundings: Surroundings): Promise<(session: FoundSession) => FoundSession>;
}

const NOT_A_SUBAGENT = /^(?!agent-).*\.jsonl$/;
const CLINE_EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'];
export const CLINE_TASK_FILE = 'api_conversation_history.json';

export const KNOWN_AGENTS: readonly KnownAgent[] = [
  {
    agent: 'claude-code',
    name: 'Claude Code',
    files: async (surroundings) => pathsInEach(await pathsIn(projectsFolder(surroundings)), NOT_A_SUBAGENT),
  },
  {
    agent: 'codex',
    name: 'Codex',
    files: (surroundings) => everyRollout(codexHome(surroundings)),
    async complete(surroundings) {
      const { threadNames } = await import('./codex/names');
      const names = await threadNames(codexHome(surroundings));
      return (session) => ({ ...session, title: previewOf(names.get(session.id) ?? '') || session.title });
    },
  },
  {
    agent: 'pi',
    name: 'pi',
    async files(surroundings) {
      const folders = new Set(await pathsIn(join(piHome(surroundings), 'sessions')));
      if (surroundings.env.PI_CODING_AGENT_SESSION_DIR) folders.add(sessionsFolder('', surroundings));
      return pathsInEach([...folders], /\.jsonl$/);
    },
  },
  {
    agent: 'vscode-chat',
    name: 'VS Code Chat',
    async files(surroundings) {
      const editors = editorFolders(surroundings);
      const storages = new Set(await pathsInEach(editors.map((editor) => join(editor, 'workspaceStorage'))));
      if (surroundings.editorWorkspaceStorage) storages.add(surroundings.editorWorkspaceStorage);
      const folders = [
        ...[...storages].map((storage) => join(storage, 'chatSessions')),
        ...editors.map((editor) => join(editor, 'globalStorage', 'emptyWindowChatSessions')),
      ];
      return withoutSuperseded(await pathsInEach(folders, /\.jsonl?$/));
    },
    complete: ({ workspace, editorWorkspaceStorage: own }) =>
      Promise.resolve((session) =>
        own && session.path.startsWith(own + sep) ? { ...session, workspace } : session,
      ),
  },
  {
    agent: 'copilot-cli',
    name: 'Copilot CLI',
    async files({ home, env }) {
      const paths = await pathsIn(join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state'));
      // Early versions kept a session as one file, with no folder.
      return paths.map((path) => (path.endsWith('.jsonl') ? path : join(path, 'events.jsonl')));
    },
  },
  {
    agent: 'cursor',
    name: 'Cursor',
    async files({ home }) {
      const projects = await pathsIn(join(home, '.cursor', 'projects'));
      const paths = await pathsInEach(projects.map((project) => join(project, 'agent-transcripts')));
      return paths.map((path) => (path.endsWith('.jsonl') ? path : join(path, `${basename(path)}.jsonl`)));
    },
  },
  {
    agent: 'gemini-cli',
    name: 'Gemini CLI',
    async files({ home, env }) {
      const projects = await pathsIn(join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp'));
      const folders = projects.map((project) => join(project, 'chats'));
      return withoutSuperseded(await pathsInEach(folders, /^session-.*\.jsonl?$/));
    },
    async complete(surroundings) {
      const workspace = await realWorkspace(surroundings);
      const hash = createHash('sha256').update(workspace).digest('hex');
      return (session) => (session.path.includes(hash) ? { ...session, workspace } : session);
    },
  },
  {
    agent: 'opencode',
    name: 'opencode',
    async files({ home, env }) {
      const folder = join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode');
      if (env.OPENCODE_DB) return [resolve(folder, env.OPENCODE_DB)];
      return pathsInEach(
        [folder, ...(env.APPDATA ? [join(env.APPDATA, 'opencode')] : [])],
        /^opencode.*\.db$/,
      );
    },
  },
  {
    agent: 'cline',
    name: 'Cline or Roo Code',
    async files(surroundings) {
      const { home, env } = surroundings;
      const storages = new Set(editorFolders(surroundings).map((editor) => join(editor, 'globalStorage')));
      if (surroundings.editorGlobalStorage) storages.add(surroundings.editorGlobalStorage);
      const tasks = await pathsInEach(
        [...storages].flatMap((storage) => CLINE_EXTENSIONS.map((name) => join(storage, name, 'tasks'))),
      );
      const data = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
      const sessions = await pathsIn(env.CLINE_SESSION_DATA_DIR || join(data, 'sessions'));
      return [
        ...tasks.map((folder) => join(folder, CLINE_TASK_FILE)),
        ...sessions.map((folder) => join(folder, `${basename(folder)}.messages.json`)),
      ];
    },
  },
  {
    agent: 'codewhale',
    name: 'CodeWhale',
    files({ home, env }) {
      const roots = env.CODEWHALE_HOME
        ? [env.CODEWHALE_HOME]
        : [join(home, '.codewhale'), join(home, '.deepseek')];
      return pathsInEach(
        roots.map((root) => join(root, 'sessions')),
        /\.json$/,
      );
    },
  },
  {
    agent: 'fx',
    name: 'fx',
    files: async ({ home }) =>
      (await pathsIn(join(home, '.fx', 'sessions'))).map((folder) => join(folder, 'events.jsonl')),
  },
  { agent: 'chatgpt', name: 'ChatGPT' },
  { agent: 'claude-ai', name: 'Claude.ai' },
];

export const knownAgent = (agent: string): KnownAgent | undefined =>
  KNOWN_AGENTS.find((it) => it.agent === agent);

export const agentName = (agent: string): string => knownAgent(agent)?.name ?? agent;
