import type { Outcome } from '../../api/wording/notice';
import type { Origin } from '../../engine/commands/scope';
import type { Command, CommandName } from '../../api/commands';
import { StoredBlobs } from '../../store/blobs';
import { contentAt, storeAttachment } from '../attachments';
import { addEndpoint } from '../models/add-endpoint';
import { addAgent, pickAgent, setAgentOption, setUpAgent, signIn } from '../models/program-dialogs';
import { withProgress } from '../progress';
import { blame, fileTurns } from './blame';
import { diff, openFile } from './changes';
import { check } from './check';
import type { Dialog, EditorContext } from './context';
import { exportTo } from './export';
import { installHook, removeHook } from './hook';
import { restoreFiles } from './restore';
import { searchAll } from './search';
import { follow, importFile, resume } from './sessions';
import { share } from './share';
import { bisect, followUp, keep, openInWindow, tryWays } from './trying';
import { branch, fork, label, name, rewind } from './turns';
import { undelete } from './undelete';

const DIALOGS: { [Name in CommandName]?: Dialog<Name> } = {
  branch,
  rewind,
  fork,
  label,
  name,
  resume,
  follow,
  import: importFile,
  searchAll,
  share,
  blame,
  fileTurns,
  export: exportTo,
  bringFiles: restoreFiles,
  undoBringFiles: restoreFiles,
  diff,
  openFile,
  try: tryWays,
  followUp,
  keep,
  bisect,
  openInWindow,
  checkSessions: check,
  installHook,
  removeHook,
  addAgent,
  setUpAgent,
  signIn,
  setAgentOption,
  undelete,

  sync: ({ service }, command) =>
    withProgress("Syncing other agents' sessions", (reading) => service.run(command, { reading })),

  takeOver: ({ service }, command, origin) =>
    withProgress('Waiting for the other window to finish its reply and hand over', (reading) =>
      service.run(command, { ...origin, reading }),
    ),

  async chooseAgent(context, command) {
    const agent = command.agent ?? (await pickAgent(context, 'Answer with which agent or model?'));
    context.agents.programs.refresh();
    return agent === undefined ? undefined : context.service.run({ ...command, agent });
  },

  async retry(context, command, origin) {
    if (command.agent !== '') return context.service.run(command, origin);
    const agent = await pickAgent(context, 'Retry with which agent or model?');
    return agent === undefined ? undefined : context.service.run({ ...command, agent }, origin);
  },

  async addEndpoint({ service, agents, secrets }, command) {
    const outcome = await service.run(command);
    await addEndpoint(secrets);
    await agents.endpoints.refresh();
    return outcome;
  },

  async attachSelection(context) {
    const { service, selection } = context;
    const attachment = await storeAttachment(
      new StoredBlobs(service.store.home),
      await contentAt(selection.require()),
    );
    const navigator = await context.navigator();
    navigator.reveal(true);
    navigator.post({ type: 'attach', attachment });
    return undefined;
  },
};

export function runWithDialogs(
  context: EditorContext,
  command: Command,
  origin: Origin,
): Promise<Outcome | undefined> {
  const dialog = DIALOGS[command.type] as
    ((...args: [EditorContext, Command, Origin]) => Promise<Outcome | undefined>) | undefined;
  return dialog ? dialog(context, command, origin) : context.service.run(command, origin);
}
