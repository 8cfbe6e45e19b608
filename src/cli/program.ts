import { Command } from 'commander';
import { version } from '../../package.json';
import { addAsk } from './ask';
import { addBisect } from './bisect';
import { addBlame } from './blame';
import { wantsJson } from './failure';
import { addFiles } from './files';
import { addHook } from './hook';
import { addMoves } from './moves';
import { say } from './output';
import { addReading } from './reading';
import { addRevertPickMerge } from './revert-pick-merge';
import { addSearch } from './search';
import { addSetup } from './setup';
import { addSync } from './sync';
import { addTransfers } from './transfers';
import { addTrying } from './trying';

export const program = new Command('coppice')
  .description('AI conversations as a tree. Sessions are stored in COPPICE_HOME, or ~/.coppice.')
  .version(version)
  .showHelpAfterError(!wantsJson())
  .configureOutput({ outputError: (message) => void (wantsJson() || say(message.trimEnd())) })
  .exitOverride();

for (const add of [
  addReading,
  addSearch,
  addBlame,
  addAsk,
  addSetup,
  addMoves,
  addFiles,
  addRevertPickMerge,
  addTrying,
  addBisect,
  addHook,
  addTransfers,
  addSync,
])
  add(program);
