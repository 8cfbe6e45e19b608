// Choosing an agent, and getting one ready.
import * as vscode from 'vscode';
import type { Launch } from '../../agents/acp/launch';
import { choose, heading } from '../dialogs/choose';
import type { Dialog, EditorContext } from '../dialogs/context';
import { forLabel } from '../inert';
import { withProgress } from '../progress';
import type { Outcome } from '../window/place';
import { AGENTS_SETTING } from './programs';

export function pickAgent({ agents }: EditorContext, title: string): Promise<string | undefined> {
  agents.programs.refresh();
  const groups = [...new Set(agents.choices.map(({ group }) => group))];
  const choices = groups.flatMap((group) => [
    heading(forLabel(group)),
    ...agents.choices
      .filter((it) => it.group === group)
      .map(({ id, name, presence }) => ({
        label: forLabel(name),
        description: presence === 'ready' ? undefined : presence,
        value: id,
      })),
  ]);
  return choose(title, 'Search by name', choices);
}

function pickProgram({ agents }: EditorContext, title: string): Promise<string | undefined> {
  const choices = agents.programs.offered.map(({ id, name }) => {
    const size = agents.programs.sizeToInstall(id);
    return { label: forLabel(name), description: size && `installs ${size}`, value: id };
  });
  return choose(title, '', choices);
}

const done = ({ window }: EditorContext, message: string): Outcome =>
  window.atCurrent({ type: 'done', message });

export const setUpAgent: Dialog<'setUpAgent'> = async (context, { agent }) => {
  const { programs } = context.agents;
  const id = agent ?? (await pickProgram(context, 'Set up which agent?'));
  if (id === undefined) return undefined;
  const { name } = programs.require(id);
  const lacking = programs.lacking(id);
  if (lacking)
    await withProgress(`Installing the adapter for ${name}, ${lacking.size}`, (it) =>
      programs.install(id, it),
    );
  programs.refresh();
  return done(context, `${name} is ready.`);
};

export const signIn: Dialog<'signIn'> = async (context, { agent }) => {
  const { programs } = context.agents;
  const id = agent ?? (await pickProgram(context, 'Sign in to which agent?'));
  if (id === undefined) return undefined;
  const { name } = programs.require(id);
  if (!vscode.workspace.isTrusted)
    return context.window.atCurrent({
      type: 'failed',
      message: `${name} does not start in a workspace that is not trusted.`,
    });
  const title = `Sign in to ${name}`;
  const isDone = await programs.signIn(id, {
    choose: (methods) =>
      choose(
        title,
        '',
        methods.map((it) => ({
          label: forLabel(it.name),
          detail: forLabel(it.description ?? ''),
          value: it,
        })),
      ),
    runInTerminal: (launch) => runInTerminal(title, launch),
    wait: (method, work) =>
      withProgress(`${title}: ${method.description ?? method.name}`, ({ signal }) => work(signal)),
  });
  return done(context, isDone ? `${name} has finished its sign-in.` : 'The sign-in was not finished.');
};

/** The program is the terminal's own, so no shell reads its arguments. */
function runInTerminal(name: string, { command, args, env }: Launch): Promise<boolean> {
  const terminal = vscode.window.createTerminal({
    name,
    shellPath: command,
    shellArgs: args,
    env,
    isTransient: true,
  });
  terminal.show();
  return new Promise((resolve) => {
    const listener = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      listener.dispose();
      resolve(terminal.exitStatus?.code === 0);
    });
  });
}

export const continueReply: Dialog<'continue'> = async (context, command, sender) => {
  const { window } = context;
  if (command.agent !== '') return window.run(command, sender);
  const agent = await pickAgent(context, 'Go on with which agent or model?');
  if (agent === undefined) return undefined;
  const outcome = await window.run({ ...command, agent }, sender);
  if (outcome.type === 'started') await window.run({ type: 'chooseAgent', agent });
  return outcome;
};

export const askAside: Dialog<'btw'> = async (context, command, sender) => {
  const text =
    command.text ??
    (await vscode.window.showInputBox({
      title: 'Ask a side question',
      prompt: 'It changes no file, and leaves Current alone.',
    }));
  if (text === undefined) return undefined;
  const outcome = await context.window.run({ ...command, text }, sender);
  const turnId = outcome.type === 'started' ? outcome.run.turnId : undefined;
  // A chat shows the answer itself.
  if (turnId && !sender.onUpdate)
    (await context.navigator()).post({ type: 'pane', pane: { type: 'aside', turnId } });
  return outcome;
};

export const addAgent: Dialog<'addAgent'> = async () => {
  const revealSetting = { key: AGENTS_SETTING, edit: true };
  const command = vscode.env.remoteName ? 'openRemoteSettingsFile' : 'openSettingsJson';
  await vscode.commands.executeCommand(`workbench.action.${command}`, { revealSetting });
  return undefined;
};
