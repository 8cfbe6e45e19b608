// The programs that speak the Agent Client Protocol: those that Coppice knows, and the user's own.
import * as z from 'zod';
import { CoppiceError } from '../../tree/errors';

export interface Program {
  /** Where Coppice reads or writes the agent's files, it is the name of their format. */
  id: string;
  name: string;
  command: string;
  args?: string[];
  env?: Record<string, string>;
  /** For one that stores even a session with no prompt: with these it does not, so it can be asked what it offers. */
  envToStoreNothing?: Record<string, string>;
  /** The package that has `command`. */
  package?: string;
  adapter?: Adapter;
  asksNoPermission?: true;
}

/** What Coppice installs for an agent that does not speak the protocol itself. */
export interface Adapter {
  version: string;
  leastNode: string;
  /** On disk: alone, and with a copy of the agent. */
  megabytes: { alone: number; whole: number };
  /** The agent's own program, the variable that names it to the adapter, and its package unless the adapter brings it. */
  agent: { command: string; variable: string; package?: string };
}

export const KNOWN_PROGRAMS: Program[] = [
  {
    id: 'claude-code',
    name: 'Claude Code',
    command: 'claude-agent-acp',
    package: '@agentclientprotocol/claude-agent-acp',
    env: {
      // Each would cost a request to the model, and Coppice does not show them.
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
      // Its file is then whole by the time that it answers, as those of Codex and pi are.
      CLAUDE_CODE_EAGER_FLUSH: '1',
    },
    adapter: {
      version: '0.101.0',
      leastNode: '22.0',
      megabytes: { alone: 65, whole: 400 },
      agent: { command: 'claude', variable: 'CLAUDE_CODE_EXECUTABLE' },
    },
  },
  {
    id: 'codex',
    name: 'Codex',
    command: 'codex-acp',
    package: '@agentclientprotocol/codex-acp',
    adapter: {
      version: '2.13.0',
      leastNode: '20.0',
      megabytes: { alone: 16, whole: 470 },
      agent: { command: 'codex', variable: 'CODEX_PATH' },
    },
  },
  {
    id: 'pi',
    name: 'pi',
    command: 'pi-acp',
    package: 'pi-acp',
    asksNoPermission: true,
    adapter: {
      version: '0.0.34',
      leastNode: '22.19',
      megabytes: { alone: 6, whole: 140 },
      agent: {
        command: 'pi',
        variable: 'PI_ACP_PI_COMMAND',
        package: '@earendil-works/pi-coding-agent@1.10.0',
      },
    },
  },
  {
    id: 'opencode',
    name: 'opencode',
    command: 'opencode',
    args: ['acp'],
    package: 'opencode-ai',
    envToStoreNothing: { OPENCODE_DB: ':memory:' },
  },
  { id: 'gemini-cli', name: 'Gemini CLI', command: 'gemini', args: ['--acp'], package: '@google/gemini-cli' },
  { id: 'copilot-cli', name: 'Copilot CLI', command: 'copilot', args: ['--acp'], package: '@github/copilot' },
];

const NEEDS_ID = 'It needs an "id" of lower-case letters, digits and hyphens.';

const item = z.object(
  {
    id: z.string({ error: NEEDS_ID }).regex(/^[a-z][a-z0-9-]{0,39}$/, NEEDS_ID),
    name: z.string({ error: '"name" is a text.' }).min(1, '"name" is empty.').optional(),
    command: z.string({ error: '"command" is a text.' }).min(1, '"command" is empty.').optional(),
    args: z.array(z.string({ error: '"args" holds texts.' }), { error: '"args" is a list.' }).optional(),
    env: z
      .record(z.string(), z.string({ error: '"env" holds texts.' }), { error: '"env" is an object.' })
      .optional(),
  },
  { error: 'It is no object.' },
);

/** Each item of the user's list, or what is wrong with it. One with a known id changes that program. */
export function readPrograms(list: unknown, source: string): (Program | CoppiceError)[] {
  return [list ?? []].flat().map((value, index) => {
    const { data, error } = item.safeParse(value);
    const known = KNOWN_PROGRAMS.find(({ id }) => id === data?.id);
    const command = data?.command ?? known?.command;
    if (!data || !command) {
      const fault = error?.issues[0]?.message ?? 'It needs a "command".';
      return new CoppiceError(`Item ${index + 1} of ${source} is not valid. ${fault}`);
    }
    // A program that the user names is never replaced by one that Coppice installs.
    const own = data.command && { adapter: undefined, package: undefined };
    return { name: data.id, ...known, ...own, ...data, command, env: { ...known?.env, ...data.env } };
  });
}
