import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, type Command } from 'commander';
import type { HookedAgentId, HookSettings } from '../workspace/hook/install';
import { type Options, store, subcommand, surroundings } from './command';
import { print } from './output';

const AGENTS: HookedAgentId[] = ['claude-code', 'codex'];

async function settingsOf(agent: HookedAgentId): Promise<HookSettings> {
  const { HookSettings } = await import('../workspace/hook/install');
  return new HookSettings(agent, store.home, surroundings());
}

export function addHook(program: Command): void {
  const hook = program
    .command('hook')
    .description('record the files of agents that run outside Coppice; bare, it is what the agent calls')
    .action(async () => (await import('../workspace/hook/respond')).respond(store.home));

  subcommand(hook, 'install', "add the hook to an agent's settings")
    .addArgument(new Argument('<agent>').choices(AGENTS))
    .action(async (agent: HookedAgentId, options: Options) => {
      const settings = await settingsOf(agent);
      const message = await settings.install(dirname(fileURLToPath(import.meta.url)));
      const { path, addition } = settings;
      print(options, { path, addition, message }, () => `${addition}\n\n${message}`);
    });

  subcommand(hook, 'remove', "take the hook out of an agent's settings")
    .addArgument(new Argument('<agent>').choices(AGENTS))
    .action(async (agent: HookedAgentId, options: Options) => {
      const settings = await settingsOf(agent);
      const message = await settings.remove();
      print(options, { path: settings.path, message }, () => message);
    });
}
