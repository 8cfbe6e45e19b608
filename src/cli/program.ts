import { Command } from 'commander';
import { version } from '../../package.json';
import { TAKE_OVER, wantsJson } from './failure';
import { say } from './output';

type Group = () => Promise<(program: Command) => void>;

/** In the order of the help. A command loads only its own group, since loading takes longer than most commands do. */
const GROUPS: [names: string[], load: Group][] = [
  [['list', 'status'], async () => (await import('./listing')).addListing],
  [['show', 'context'], async () => (await import('./reading')).addReading],
  [['search'], async () => (await import('./search')).addSearch],
  [['blame'], async () => (await import('./blame')).addBlame],
  [['ask'], async () => (await import('./ask')).addAsk],
  [['setup', 'sign-in'], async () => (await import('./setup')).addSetup],
  [['branch', 'rewind', 'fork'], async () => (await import('./moves')).addMoves],
  [['diff', 'cat', 'restore'], async () => (await import('./files')).addFiles],
  [
    ['revert', 'pick', 'merge', 'finish'],
    async () => (await import('./revert-pick-merge')).addRevertPickMerge,
  ],
  [['commit', 'log', 'describe'], async () => (await import('./commits')).addCommits],
  [['try', 'keep'], async () => (await import('./trying')).addTrying],
  [['bisect'], async () => (await import('./bisect')).addBisect],
  [['hook', 'mcp'], async () => (await import('./hook')).addHook],
  [['import', 'export'], async () => (await import('./import-export')).addImportExport],
  [['sync', 'delete', 'undelete', 'doctor', 'shrink'], async () => (await import('./store')).addStore],
];

export async function programFor(name = ''): Promise<Command> {
  const program = new Command('coppice')
    .description('AI conversations as a tree. Sessions are stored in COPPICE_HOME, or ~/.coppice.')
    .version(version)
    .option(TAKE_OVER, 'ask an idle window to let go of the session, and do not exit with 3')
    .showHelpAfterError(!wantsJson())
    .configureOutput({ outputError: (message) => void (wantsJson() || say(message.trimEnd())) })
    .exitOverride();
  const own = GROUPS.filter(([names]) => names.includes(name));
  for (const [, load] of own.length > 0 ? own : GROUPS) (await load())(program);
  return program;
}
