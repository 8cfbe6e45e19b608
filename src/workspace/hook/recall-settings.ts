// Adding Coppice's MCP server to the user's own Claude Code or Codex, and taking it out.
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { codexHome } from '../../formats/codex/folders';
import type { Surroundings } from '../../formats/reader';
import type { Home } from '../../store/home';
import { prepareEdit } from '../settings-file';
import { HOOKED_AGENTS, type HookedAgentId } from './install';
import { placeRecallLauncher, RECALL_LAUNCHER } from './program';
import { parseSettings, withSetting } from './settings-text';

const claudeState = z.object({ mcpServers: z.object({ coppice: z.unknown().optional() }).optional() });
const CODEX_TABLE = /\n?^\[mcp_servers\.coppice\]\r?\n(?:(?!\[).+\n?)*/m;

export class RecallSettings {
  readonly agent: { name: string };
  readonly path: string;
  private readonly server: { command: string; args: string[] };

  constructor(
    private readonly id: HookedAgentId,
    private readonly home: Home,
    surroundings: Surroundings,
  ) {
    this.agent = HOOKED_AGENTS[id];
    this.path =
      id === 'codex'
        ? join(codexHome(surroundings), 'config.toml')
        : join(surroundings.env.CLAUDE_CONFIG_DIR || surroundings.home, '.claude.json');
    const launcher = join(home.hook, RECALL_LAUNCHER);
    this.server =
      process.platform === 'win32'
        ? { command: 'node', args: [`${launcher}.mjs`] }
        : { command: launcher, args: [] };
  }

  /** What installing adds. */
  get addition(): string {
    const { command, args } = this.server;
    return this.id === 'codex'
      ? `[mcp_servers.coppice]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`
      : `"mcpServers": { "coppice": ${JSON.stringify(this.server)} }`;
  }

  /** Resolves with what to tell the user. `built` is the folder of Coppice's own bundles. */
  async install(built: string): Promise<string> {
    const write = await this.prepare(true);
    await placeRecallLauncher(this.home, built);
    await write?.();
    return `Recall for ${this.agent.name} ${write ? 'is now' : 'was already'} in ${this.path}. Sessions that you start from now on have its tools.`;
  }

  async remove(): Promise<string> {
    const write = await this.prepare(false);
    await write?.();
    return write ? `Removed recall from ${this.path}.` : `${this.path} has no server of Coppice's.`;
  }

  private prepare(isWanted: boolean): ReturnType<typeof prepareEdit> {
    if (this.id === 'codex') return prepareEdit(this.path, (text) => this.inToml(text, isWanted), '');
    return prepareEdit(this.path, (text) => {
      const found = claudeState.parse(parseSettings(text)).mcpServers?.coppice;
      const wanted = isWanted ? this.server : undefined;
      return JSON.stringify(found) === JSON.stringify(wanted)
        ? text
        : withSetting(text, ['mcpServers', 'coppice'], wanted);
    });
  }

  private inToml(text: string, isWanted: boolean): string {
    if (isWanted && text.includes(this.addition)) return text;
    const edited = text.replace(CODEX_TABLE, '') + (isWanted ? `\n${this.addition}\n` : '');
    // Codex would not start with a table that is named twice.
    parse(edited.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
    return edited;
  }
}
