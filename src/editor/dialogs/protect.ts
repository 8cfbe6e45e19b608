// The one offer of a first start: to keep agents' sessions, and to record what they do in a terminal.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { type Offer, sentences } from '../../api/wording/result';
import { count, inProse } from '../../tree/text';
import { HOOKED_AGENTS, type HookedAgentId, HookSettings } from '../../workspace/hook/install';
import { settings } from '../settings';
import type { Dialog, EditorContext } from './context';

/** About what is left of a transcript when it is packed. */
const PACKED_SHARE = 1 / 8;

/** The agents that are on this machine, and have no hook yet. */
const unrecorded = ({ window: { engine } }: EditorContext): HookSettings[] =>
  (Object.keys(HOOKED_AGENTS) as HookedAgentId[])
    .map((id) => new HookSettings(id, engine.store.home, engine.host.surroundings()))
    .filter((hook) => existsSync(dirname(hook.path)) && !hook.isInstalled);

export async function describeProtection(context: EditorContext): Promise<string> {
  const unkept = (await context.directory.sessions()).filter(({ stored, isKept }) => !stored && !isKept);
  const bytes = unkept.reduce((all, { source }) => all + (source?.bytes ?? 0), 0) * PACKED_SHARE;
  const names = unrecorded(context).map(({ agent }) => agent.name);
  return sentences(
    !settings.keepSessions() &&
      `Agents delete old sessions, Claude Code after 30 days, so Coppice can keep a copy of each: about ${Math.ceil(bytes / 1e6)} MB for the ${count(unkept.length, 'session')} here.`,
    names.length > 0 &&
      `With a hook in ${inProse(names)}, it also records what their commands change. That runs git status after each command.`,
  );
}

export const protect: Dialog<'protect'> = async (context) => {
  const { window } = context;
  const hooks = unrecorded(context);
  if (hooks.length > 0 || !settings.keepSessions()) {
    const detail = [
      await describeProtection(context),
      ...hooks.map(({ summary }) => summary),
      hooks.length > 0 && '“Coppice: Remove Recording Hook” takes it out again.',
    ]
      .filter(Boolean)
      .join('\n\n');
    const choices = hooks.length > 0 ? ['Keep and Record', 'Only Keep'] : ['Keep'];
    const answer = await vscode.window.showInformationMessage(
      'Protect your work?',
      { modal: true, detail },
      ...choices,
    );
    if (!answer) return undefined;
    await vscode.workspace
      .getConfiguration('coppice')
      .update('keepSessions', true, vscode.ConfigurationTarget.Global);
    if (answer === 'Only Keep') hooks.length = 0;
  }
  const said = ['Coppice keeps every agent’s sessions.'];
  for (const hook of hooks) said.push(await hook.install(__dirname));
  const latest = (await context.directory.sessions()).find(await context.directory.inProject());
  const review: Offer[] = latest
    ? [
        {
          title: 'Review Your Latest Session',
          command: { type: 'review', sessionId: latest.id },
          isLasting: true,
        },
      ]
    : [];
  return { ...(await window.say(said.join(' '))), offers: review };
};
