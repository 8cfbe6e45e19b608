import * as vscode from 'vscode';
import type { SessionService } from '../window/window';
import { HOOKED_AGENTS, type HookedAgentId, HookSettings } from '../../workspace/hook/install';
import { choose } from './choose';
import type { Dialog } from './context';

const INSTALL = 'Install';

function pickAgent({ store, host }: SessionService, title: string): Promise<HookSettings | undefined> {
  const all = (Object.keys(HOOKED_AGENTS) as HookedAgentId[]).map(
    (id) => new HookSettings(id, store.home, host.surroundings()),
  );
  const choices = all.map((value) => ({ label: value.agent.name, description: value.path, value }));
  return choose(title, 'Choose an agent', choices);
}

export const installHook: Dialog<'installHook'> = async ({ service }, command) => {
  const outcome = await service.run(command);
  const settings = await pickAgent(service, 'Record the files of which agent?');
  if (!settings) return undefined;
  const question = `Record what ${settings.agent.name} changes in your files, also with no editor open?`;
  const detail = `This is added to ${settings.path}, and the rest stays as it is:\n\n${settings.addition}`;
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail }, INSTALL);
  return answer && { ...outcome, type: 'done', message: await settings.install(__dirname) };
};

export const removeHook: Dialog<'removeHook'> = async ({ service }, command) => {
  const outcome = await service.run(command);
  const settings = await pickAgent(service, 'Stop recording the files of which agent?');
  return settings && { ...outcome, type: 'done', message: await settings.remove() };
};
