import type { Command, CommandName } from '../../api/commands';
import { StoredBlobs } from '../../store/blobs';
import { addEndpoint } from '../agents/add-endpoint';
import { approve } from '../agents/approval-dialog';
import { addAgent, askAside, continueReply, pickAgent, setUpAgent, signIn } from '../agents/program-dialogs';
import { contentAt, storeAttachment } from '../attachments';
import { withProgress } from '../progress';
import type { Sender } from '../window/dispatch';
import type { Outcome } from '../window/place';
import type { WindowCommand } from '../window/window';
import { blame, fileTurns } from './blame';
import { diff, openFile } from './changes';
import { check } from './check';
import { commit, describe, log } from './commits';
import type { Dialog, EditorContext } from './context';
import { exportTo } from './export';
import { installHook, installRecall, removeHook, removeRecall } from './hook';
import { protect } from './protect';
import { restoreFiles } from './restore';
import { searchAll } from './search';
import { follow, importFile, resume } from './sessions';
import { share } from './share';
import { transfer } from './transfer';
import { deleteForever, emptyTrash, undelete } from './trash';
import { bisect, followUp, keep, openInWindow, tryWays, whenEnded } from './trying';
import { branch, fork, label, name, rewind } from './turns';
import { finish, newTask, worktree } from './worktree';

/** A command that the window cannot run has to have one. */
type Dialogs = { [Name in CommandName]?: Dialog<Name> } & {
  [Name in Exclude<CommandName, WindowCommand['type']>]: Dialog<Name>;
};

const DIALOGS: Dialogs = {
  tree: ({ window }, _, sender) => window.say('', sender),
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
  revert: transfer,
  pick: transfer,
  merge: transfer,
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
  approve,
  btw: askAside,
  continue: continueReply,
  undelete,
  deleteForever,
  emptyTrash,
  installRecall,
  removeRecall,
  protect,
  commit,
  log,
  describe,
  worktree,
  newTask,
  finish,

  reject: async (context, command, sender) => whenEnded(context, await context.window.run(command, sender)),

  async review({ window, review }, { sessionId }, sender) {
    const outcome = await window.say('', sender);
    await (
      await review()
    ).show(sessionId ?? ((sender.at ?? sender.shown) && (outcome.place.sessionId ?? undefined)));
    return outcome;
  },

  comment: async ({ review }) => void (await (await review()).comments.addAtSelection()),

  sendComments: async ({ review }) => (await review()).comments.send(),

  nextWaiting: async ({ window, attention }) =>
    (await attention().goToNext()) ? undefined : window.say('No session needs you.'),

  async openTab({ window, tabs }, { sessionId }, sender) {
    await tabs().show(sessionId ?? (await window.inspect(sender, ({ session }) => session.id)));
    return undefined;
  },

  shrinkStore: ({ window }, command) =>
    withProgress('Shrinking the store', (progress) => window.run(command, { progress })),

  sync: ({ window }, command) =>
    withProgress("Syncing other agents' sessions", (progress) => window.run(command, { progress })),

  takeOver: ({ window }, command, sender) =>
    withProgress('Waiting for the other window to finish its reply and hand over', (progress) =>
      window.run(command, { ...sender, progress }),
    ),

  async chooseAgent(context, command) {
    const agent = command.agent ?? (await pickAgent(context, 'Answer with which agent or model?'));
    context.agents.programs.refresh();
    return agent === undefined ? undefined : context.window.run({ ...command, agent });
  },

  async retry(context, command, sender) {
    if (command.agent !== '') return context.window.run(command, sender);
    const agent = await pickAgent(context, 'Retry with which agent or model?');
    return agent === undefined ? undefined : context.window.run({ ...command, agent }, sender);
  },

  async addEndpoint({ window, agents, secrets }) {
    const outcome = await window.say('');
    await addEndpoint(secrets);
    await agents.endpoints.refresh();
    return outcome;
  },

  async attachSelection(context) {
    const { window, selection } = context;
    const attachment = await storeAttachment(
      new StoredBlobs(window.engine.store.home),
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
  sender: Sender,
): Promise<Outcome | undefined> {
  const dialog = DIALOGS[command.type] as
    ((...args: [EditorContext, Command, Sender]) => Promise<Outcome | undefined>) | undefined;
  return dialog ? dialog(context, command, sender) : context.window.run(command as WindowCommand, sender);
}
