// Adding the recording hook or recall to an agent's own settings, and taking either out.
import * as vscode from 'vscode';
import { HOOKED_AGENTS, type HookedAgentId, HookSettings } from '../../workspace/hook/install';
import { RecallSettings } from '../../workspace/hook/recall-settings';
import type { Outcome } from '../window/place';
import type { Window } from '../window/window';
import { choose } from './choose';
import type { EditorContext } from './context';

type Settings = HookSettings | RecallSettings;
type Kind = typeof HookSettings | typeof RecallSettings;

function pickAgent(
  { engine: { store, host } }: Window,
  kind: Kind,
  title: string,
): Promise<Settings | undefined> {
  const all = (Object.keys(HOOKED_AGENTS) as HookedAgentId[]).map(
    (id) => new kind(id, store.home, host.surroundings()),
  );
  return choose(
    title,
    'Choose an agent',
    all.map((value) => ({ label: value.agent.name, description: value.path, value })),
  );
}

const installing =
  (kind: Kind, title: string, question: (agent: string) => string) =>
  async ({ window }: EditorContext): Promise<Outcome | undefined> => {
    const outcome = await window.say('');
    const settings = await pickAgent(window, kind, title);
    if (!settings) return undefined;
    const detail =
      'summary' in settings
        ? settings.summary
        : `This is added to ${settings.path}, and the rest stays as it is:\n\n${settings.addition}`;
    const answer = await vscode.window.showInformationMessage(
      question(settings.agent.name),
      { modal: true, detail },
      'Install',
    );
    return answer && { ...outcome, type: 'done', message: await settings.install(__dirname) };
  };

const removing =
  (kind: Kind, title: string) =>
  async ({ window }: EditorContext): Promise<Outcome | undefined> => {
    const outcome = await window.say('');
    const settings = await pickAgent(window, kind, title);
    return settings && { ...outcome, type: 'done', message: await settings.remove() };
  };

export const installHook = installing(
  HookSettings,
  'Record the files of which agent?',
  (agent) => `Record what ${agent} changes in your files, also with no editor open?`,
);
export const removeHook = removing(HookSettings, 'Stop recording the files of which agent?');
export const installRecall = installing(
  RecallSettings,
  'Add recall to which agent?',
  (agent) => `Let ${agent} look up the earlier sessions of the project that it works in?`,
);
export const removeRecall = removing(RecallSettings, 'Remove recall from which agent?');
