import * as vscode from 'vscode';
import { HOOKED_AGENTS, type HookedAgentId, HookSettings } from '../../workspace/hook/install';
import type { Window } from '../window/window';
import { choose } from './choose';
import type { Dialog } from './context';

const INSTALL = 'Install';

function pickAgent({ engine: { store, host } }: Window, title: string): Promise<HookSettings | undefined> {
  const all = (Object.keys(HOOKED_AGENTS) as HookedAgentId[]).map(
    (id) => new HookSettings(id, store.home, host.surroundings()),
  );
  const choices = all.map((value) => ({ label: value.agent.name, description: value.path, value }));
  return choose(title, 'Choose an agent', choices);
}

export const installHook: Dialog<'installHook'> = async ({ window }) => {
  const outcome = await window.say('');
  const settings = await pickAgent(window, 'Record the files of which agent?');
  if (!settings) return undefined;
  const question = `Record what ${settings.agent.name} changes in your files, also with no editor open?`;
  const detail = `This is added to ${settings.path}, and the rest stays as it is:\n\n${settings.addition}`;
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail }, INSTALL);
  return answer && { ...outcome, type: 'done', message: await settings.install(__dirname) };
};

export const removeHook: Dialog<'removeHook'> = async ({ window }) => {
  const outcome = await window.say('');
  const settings = await pickAgent(window, 'Stop recording the files of which agent?');
  return settings && { ...outcome, type: 'done', message: await settings.remove() };
};
