// The programs of this window, from the user's settings.
import * as vscode from 'vscode';
import { ProgramDirectory } from '../../agents/acp/directory';
import { type Machine, thisMachine } from '../../agents/acp/launch';
import { readPrograms } from '../../agents/acp/programs';
import { type Recall, recallFrom } from '../../agents/recall';
import { Home } from '../../store/home';
import { settings } from '../settings';

export const AGENTS_SETTING = 'coppice.agents';

export const editorMachine = (): Machine => thisMachine(new Home(settings.home()));

export const editorRecall = (): Recall => recallFrom(__dirname, new Home(settings.home()), settings.recall);

export function editorPrograms(onChange: () => void): ProgramDirectory {
  const machine = editorMachine();
  // The user's own setting alone: a workspace must not name a program.
  const listed = (): unknown => vscode.workspace.getConfiguration().inspect(AGENTS_SETTING)?.globalValue;
  return new ProgramDirectory({
    machine: () => machine,
    added: () => readPrograms(listed(), `the setting ${AGENTS_SETTING}`),
    onChange,
    recall: editorRecall(),
  });
}
