// The tools with which an agent looks up earlier sessions, and the program that answers them.
import { join } from 'node:path';
import * as z from 'zod';
import type { Home } from '../store/home';

export const RECALL_SERVER = 'coppice';

const page = z.int().min(1).optional().describe('From 1');

export const RECALL_TOOLS = {
  search: {
    description: 'Search earlier sessions with any coding agent. Each hit says what became of its work.',
    input: z.object({
      query: z.string().min(1).max(1000).describe('Words, "a phrase", file:PATH or since:7d'),
      page,
    }),
  },
  read: {
    description:
      'Read a turn of an earlier session, or of this one even if it was compacted. With no turn, list the turns.',
    input: z.object({
      session: z.string().optional().describe('This one if left out'),
      turn: z.union([z.string(), z.int()]).optional().describe('Its id or number'),
      page,
    }),
  },
  blame: {
    description: 'Find the turns that wrote a file, or some of its lines.',
    input: z.object({
      path: z.string(),
      startLine: z.int().min(1).optional(),
      endLine: z.int().min(1).optional(),
      page,
    }),
  },
};

export const RECALL_SCOPES = ['project', 'everywhere', 'off'] as const;
export type RecallScope = (typeof RECALL_SCOPES)[number];

export interface RecallServer {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** For an agent at work in `folder`, which may be a copy of the user's, `origin`. */
export type Recall = (folder: string, origin?: string) => RecallServer | undefined;

/** `built` is the folder of Coppice's own bundles. */
export function recallFrom(built: string, home: Home, scope: () => RecallScope): Recall {
  return (folder, origin = folder) => {
    if (scope() === 'off') return undefined;
    const args = [join(built, 'cli.js'), 'mcp', '--project', origin, '--folder', folder];
    // Agents start a server with little of their own environment, and these say where other agents keep sessions.
    const places = Object.entries(process.env).filter(([name]) =>
      /^(HOME|USERPROFILE|(CLAUDE|CODEX|PI|XDG)_\w*(DIR|HOME))$/.test(name),
    );
    const env = {
      ...(Object.fromEntries(places) as Record<string, string>),
      COPPICE_HOME: home.root,
      ELECTRON_RUN_AS_NODE: '1',
    };
    return {
      command: process.execPath,
      args: scope() === 'everywhere' ? [...args, '--everywhere'] : args,
      env,
    };
  };
}
