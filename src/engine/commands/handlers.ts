import { annotate, label } from './annotating';
import { approve, carry, carryOn, chooseAgent, compact, prompt, retry, stop } from './asking';
import { copyForWindow, findBreak } from '../../features/bisect/commands';
import { remove, undelete } from './deleting';
import { follow, fork, openSample, resume, startNew, takeOver } from './entering';
import { restoreFiles } from './files';
import { branch, confirm, retrace, rewind } from './moving';
import { NOTHING, type Result } from '../../api/wording/notice';
import type { Scope } from './scope';
import { sync } from './syncing';
import type { Command, CommandName, CommandOf } from '../../api/commands';
import { followUp, keep, tryWays } from '../../features/race/commands';
import { check, exportTo } from './upkeep';

type Handler<Name extends CommandName> = (scope: Scope, command: CommandOf<Name>) => Promise<Result> | Result;

const nothing = (): Result => NOTHING;

const HANDLERS: { [Name in CommandName]: Handler<Name> } = {
  prompt,
  retry,
  continue: carryOn,
  compact,
  carry,
  stop,
  approve,
  chooseAgent,
  branch,
  rewind,
  confirm,
  undo: retrace,
  redo: retrace,
  fork,
  resume,
  follow,
  openSample,
  new: startNew,
  takeOver,
  label,
  name: annotate,
  pin: annotate,
  archive: annotate,
  bringFiles: restoreFiles,
  undoBringFiles: restoreFiles,
  try: tryWays,
  followUp,
  keep,
  bisect: findBreak,
  openInWindow: copyForWindow,
  export: exportTo,
  delete: remove,
  undelete,
  sync,
  checkSessions: check,
  cancel: nothing,
  tree: nothing,
  diff: nothing,
  openFile: nothing,
  import: nothing,
  share: nothing,
  blame: nothing,
  fileTurns: nothing,
  searchAll: nothing,
  addEndpoint: nothing,
  installHook: nothing,
  removeHook: nothing,
  addAgent: nothing,
  setUpAgent: nothing,
  signIn: nothing,
  setAgentOption: nothing,
  attachSelection: nothing,
};

export async function handle(scope: Scope, command: Command): Promise<Result> {
  return (HANDLERS[command.type] as (scope: Scope, command: Command) => Promise<Result> | Result)(
    scope,
    command,
  );
}
