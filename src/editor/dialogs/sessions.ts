// The dialogs that lead into another session.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Command, CommandOf } from '../../api/commands';
import type { Conversation } from '../../ingest/import/followed-session';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import { forLabel } from '../inert';
import { withProgress } from '../progress';
import type { SessionDirectory } from '../sessions-view/directory';
import { ageOf, describe, type Group, type SessionItem, withDepth } from '../sessions-view/item';
import { fileNamedBy } from '../window/entering';
import { type Choice, choose, heading } from './choose';
import type { Dialog } from './context';

export const resume: Dialog<'resume'> = async (context, command, sender) => {
  const { window, directory } = context;
  if (command.target === undefined) {
    await window.run({ type: 'cancel' });
    const chosen = await pickSession(directory);
    if (chosen?.type === 'follow') return follow(context, chosen, sender);
    return chosen?.type === 'resume' ? resume(context, chosen, sender) : undefined;
  }
  // Where the asker is does not matter to where this leads, and may be a session that has gone.
  const path = fileNamedBy(window.engine, command.target);
  if (path === undefined)
    return withProgress('Opening the session', (progress) => window.run(command, { progress }));

  const { listConversations } = await import('../../ingest/import/followed-session');
  const several = await withProgress(`Reading ${basename(path)}`, (reading) =>
    listConversations(path, reading),
  );
  const only = several && (await pickConversation(several));
  if (several && only === undefined) return undefined;
  return withProgress(`Importing ${basename(path)}`, (progress) =>
    window.run({ ...command, only: only || undefined }, { progress }),
  );
};

export const follow: Dialog<'follow'> = ({ window }, command) =>
  withProgress(`Reading ${basename(command.path)}`, (progress) => window.run(command, { progress }));

export const importFile: Dialog<'import'> = async (context, _, sender) => {
  const command = await pickFile();
  return command && resume(context, command, sender);
};

function choicesOf(groups: Group[]): Choice<SessionItem>[] {
  return groups.flatMap(({ name, items }) => [
    heading(name),
    ...withDepth(items).map(({ item, depth }) => ({
      label: `${'\u2003'.repeat(Math.min(depth, 6))}$(${item.icon}) ${forLabel(item.title)}`,
      description: forLabel(`${describe(item)} · ${item.id}`),
      value: item,
    })),
  ]);
}

async function pickSession(directory: SessionDirectory): Promise<Command | undefined> {
  const file = {
    label: '$(folder-opened) Open a file…',
    description: 'an export of Coppice or of another agent',
    value: 'file' as const,
    alwaysShow: true,
  };
  const choices = directory.groups().then((groups) => [...choicesOf(groups), heading(''), file]);
  const chosen = await choose<SessionItem | 'file'>(
    'Resume which session?',
    'Search by title or id',
    choices,
  );
  return chosen === 'file' ? pickFile() : chosen?.open;
}

async function pickFile(): Promise<CommandOf<'resume'> | undefined> {
  const [uri] =
    (await vscode.window.showOpenDialog({ title: 'Import a session', openLabel: 'Import' })) ?? [];
  return uri && { type: 'resume', target: uri.fsPath };
}

export async function pickSessionId(directory: SessionDirectory, title: string): Promise<string | undefined> {
  const choices = choicesOf(await directory.groups());
  if (!choices.some(({ value }) => value))
    throw new CoppiceError('There is no session yet. Send a prompt to start one.');
  return (await choose(title, 'Search by title or id', choices))?.id;
}

/** An empty id stands for all of them. */
function pickConversation(conversations: Conversation[]): Promise<string | undefined> {
  const choices = conversations
    .toSorted((a, b) => b.time - a.time)
    .map(({ id, title, turns, time }) => ({
      label: forLabel(title || 'Untitled conversation'),
      description: `${count(turns, 'turn')} · ${ageOf(time)}`,
      value: id,
    }));
  const all = { label: `$(files) All ${count(choices.length, 'conversation')}`, value: '' };
  return choose('Import which conversation?', 'Search by title', [all, ...choices]);
}
