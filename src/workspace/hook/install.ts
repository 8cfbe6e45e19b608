// Adding the hook to an agent's settings, and taking it out. Both happen only when the user asks.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codexHome } from '../../formats/codex/folders';
import type { Surroundings } from '../../formats/reader';
import type { Home } from '../../store/home';
import { inProse } from '../../tree/text';
import { prepareEdit } from '../settings-file';
import { HOOK_NAME, hookCommand, placeProgram } from './program';
import { MOST_SECONDS } from './respond';
import { type HookGroups, withHook, withoutHook } from './settings-text';

interface HookedAgent {
  name: string;
  settings(surroundings: Surroundings): string;
  /** The events after a call, the tools that they are wanted for, and the events that end a turn. */
  afterCall: string[];
  tools: string;
  atEnd: string[];
  /** Those that only tell whether it waits for the user. */
  states: string[];
  /** What the user has left to do. */
  next: string;
}

export const HOOKED_AGENTS = {
  'claude-code': {
    name: 'Claude Code',
    settings: ({ home, env }) => join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    afterCall: ['PostToolUse', 'PostToolUseFailure'],
    tools: 'Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit',
    atEnd: ['Stop', 'StopFailure'],
    states: ['PermissionRequest', 'SessionEnd'],
    next: 'Sessions that you start from now on are recorded.',
  },
  codex: {
    name: 'Codex',
    settings: (surroundings) => join(codexHome(surroundings), 'hooks.json'),
    afterCall: ['PostToolUse'],
    tools: 'Bash|apply_patch',
    atEnd: ['Stop', 'Interrupt'],
    states: ['PermissionRequest'],
    next: 'Codex skips a hook until you trust it: start Codex, and type /hooks.',
  },
} satisfies Record<string, HookedAgent>;
export type HookedAgentId = keyof typeof HOOKED_AGENTS;

export class HookSettings {
  readonly agent: HookedAgent;
  readonly path: string;
  private readonly groups: HookGroups;

  constructor(
    id: HookedAgentId,
    private readonly home: Home,
    surroundings: Surroundings,
  ) {
    this.agent = HOOKED_AGENTS[id];
    this.path = this.agent.settings(surroundings);
    const hooks = [{ type: 'command', command: hookCommand(home), timeout: MOST_SECONDS * 2 }];
    const { afterCall, tools: matcher, atEnd, states } = this.agent;
    const each = (events: string[], group: object): HookGroups =>
      Object.fromEntries(events.map((it) => [it, group]));
    this.groups = {
      UserPromptSubmit: { hooks },
      ...each(afterCall, { matcher, hooks }),
      ...each([...atEnd, ...states], { hooks }),
    };
  }

  /** What installing adds, as JSON. */
  get addition(): string {
    const events = Object.entries(this.groups).map(
      ([event, group]) => `  "${event}": [${JSON.stringify(group)}]`,
    );
    return `"hooks": {\n${events.join(',\n')}\n}`;
  }

  /** The same in a sentence, which fits in a dialog. */
  get summary(): string {
    const events = inProse(Object.keys(this.groups));
    return `In ${this.path}, the hooks ${events} each get this command, and the rest stays as it is:\n${hookCommand(this.home)}`;
  }

  get isInstalled(): boolean {
    return existsSync(this.path) && readFileSync(this.path, 'utf8').includes(HOOK_NAME);
  }

  /** Resolves with what to tell the user. `built` is the folder of Coppice's own bundles. */
  async install(built: string): Promise<string> {
    const { name, next } = this.agent;
    const write = await prepareEdit(this.path, (text) => withHook(text, this.groups));
    await placeProgram(this.home, built);
    await write?.();
    return `The hook for ${name} ${write ? 'is now' : 'was already'} in ${this.path}. ${next}`;
  }

  async remove(): Promise<string> {
    const write = await prepareEdit(this.path, withoutHook);
    await write?.();
    return write ? `Removed the hook from ${this.path}.` : `${this.path} has no hook of Coppice's.`;
  }
}
