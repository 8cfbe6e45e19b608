// What agents in a terminal call: the hook that records their files, and the server from which they recall.
import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { version } from '../../package.json';
import { type HookedAgentId, HookSettings } from '../workspace/hook/install';
import { RecallSettings } from '../workspace/hook/recall-settings';
import { type Options, store, subcommand, surroundings } from './command';
import { print } from './output';

const AGENTS: HookedAgentId[] = ['claude-code', 'codex'];

export function addHook(program: Command): void {
  const hook = program
    .command('hook')
    .description('record the files of agents that run outside Coppice; bare, it is what the agent calls')
    .action(async () => (await import('../workspace/hook/respond')).respond(store.home));
  addInstalling(hook, 'the hook', (agent) => new HookSettings(agent, store.home, surroundings()));

  const mcp = program
    .command('mcp')
    .description('serve search, read and blame to an agent, over standard input and output')
    .option('--everywhere', 'reach the sessions of every project, and not only of this one')
    .option('--project <folder>', 'the project, if not this folder')
    .option('--folder <folder>', 'the copy of the project in which the agent works')
    .action(async ({ everywhere = false, project = '.', folder = project }: Served) => {
      const { serveRecall } = await import('../api/recall/server');
      const around = { ...surroundings(), workspace: resolve(project) };
      await serveRecall(
        { store, surroundings: around, folder: resolve(folder), isEverywhere: everywhere },
        version,
      );
    });
  addInstalling(mcp, 'this server', (agent) => new RecallSettings(agent, store.home, surroundings()));
}

interface Served {
  everywhere?: boolean;
  project?: string;
  folder?: string;
}

function addInstalling(
  parent: Command,
  what: string,
  settingsOf: (agent: HookedAgentId) => HookSettings | RecallSettings,
): void {
  subcommand(parent, 'install', `add ${what} to an agent's settings`)
    .addArgument(new Argument('<agent>').choices(AGENTS))
    .action(async (agent: HookedAgentId, options: Options) => {
      const settings = settingsOf(agent);
      const message = await settings.install(__dirname);
      const { path, addition } = settings;
      print(options, { path, addition, message }, () => `${addition}\n\n${message}`);
    });

  subcommand(parent, 'remove', `take ${what} out of an agent's settings`)
    .addArgument(new Argument('<agent>').choices(AGENTS))
    .action(async (agent: HookedAgentId, options: Options) => {
      const settings = settingsOf(agent);
      const message = await settings.remove();
      print(options, { path: settings.path, message }, () => message);
    });
}
