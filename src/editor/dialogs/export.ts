import { join } from 'node:path';
import * as vscode from 'vscode';
import { notesOnExport } from '../../api/wording/sessions';
import { CONTAINER_ENDING } from '../../engine/export/export';
import { WRITERS } from '../../formats/writers';
import { choose, heading } from './choose';
import type { Dialog } from './context';
import { shareAs } from './share';

export const exportTo: Dialog<'export'> = async (context, command, sender) => {
  const { window } = context;
  const { id } = await window.inspect(sender, ({ session }) => session);
  const format = command.format ?? (await pickFormat());
  if (!format) return undefined;
  if (format === 'html' || format === 'markdown') {
    const isWholeTree = format === 'html' && command.turn === undefined;
    return shareAs(context, { format, isWholeTree }, command.turn, sender);
  }

  let out: string | undefined;
  if (format === 'coppice') {
    const defaultUri = vscode.Uri.file(
      join(window.engine.host.surroundings().workspace, `${id}.${CONTAINER_ENDING}`),
    );
    out = (await vscode.window.showSaveDialog({ title: 'Export the session', defaultUri }))?.fsPath;
    if (!out) return undefined;
  }

  // The save dialog has asked before replacing a file.
  const outcome = await window.run(
    { ...command, format, out, overwrite: true },
    { at: sender.at ?? { sessionId: id } },
  );
  const { answer } = outcome;
  const agent = WRITERS.find((writer) => writer.agent === format);
  if (!answer?.resume || !agent) return outcome;
  const opened = openTerminal(agent.name, answer.resume, answer.folder);
  return {
    ...outcome,
    message: [`Handed this branch to ${agent.name} as a new session.`, opened, ...notesOnExport(answer)].join(
      ' ',
    ),
  };
};

function pickFormat(): Promise<string | undefined> {
  return choose('Export to what?', '', [
    { label: '$(archive) Coppice container', description: 'the whole tree in one file', value: 'coppice' },
    { label: '$(markdown) Markdown', description: 'this branch, for people to read', value: 'markdown' },
    {
      label: '$(globe) Web page',
      description: 'every branch, in one file that opens offline',
      value: 'html',
    },
    heading('Hand this branch to another agent'),
    ...WRITERS.map(({ agent, name }) => ({ label: `$(terminal) Continue in ${name}`, value: agent })),
  ]);
}

/** The user's shell finds the program as they would. It gets a name, flags and an id, and nothing else. */
function openTerminal(name: string, words: string[], cwd: string | undefined): string {
  const command = words.join(' ');
  const mayRun = vscode.workspace.isTrusted && words.every((word) => /^[\w-]+$/.test(word));
  if (!mayRun) return `Resume it with \`${command}\`.`;
  const terminal = vscode.window.createTerminal({ name, cwd });
  terminal.show();
  terminal.sendText(command);
  return `The terminal runs \`${command}\`.`;
}
