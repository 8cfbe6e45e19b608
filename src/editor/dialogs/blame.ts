// From the editor's line or file to the turns that wrote it.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { CoppiceError } from '../../tree/errors';
import { count } from '../../tree/text';
import { fileOf } from '../diffs';
import { withProgress } from '../progress';
import { choose } from './choose';
import type { Dialog } from './context';
import { showTurn, turnChoice } from './turn-links';

function requireEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !fileOf(editor.document.uri)) throw new CoppiceError('Open a file first.');
  return editor;
}

const doubtAbout = (problems: string[]): string =>
  problems.length > 0 ? ' Not everything could be read: see Output › Coppice.' : '';

export const blame: Dialog<'blame'> = async (context) => {
  const { document, selection } = requireEditor();
  const { line } = selection.active;
  const { blameDocument, byline } = await import('../blame/lookup');
  const { owners, problems } = await withProgress('Reading sessions', (reading) =>
    blameDocument(context.window, document, reading),
  );
  const author = owners[line];
  if (author) {
    const message = `Line ${line + 1} was written for “${author.prompt}” (${byline(author)}).`;
    return showTurn(context, author, { takesFocus: false, message });
  }
  const message = `No turn is known to have written line ${line + 1}.${doubtAbout(problems)}`;
  return context.window.say(message);
};

export const fileTurns: Dialog<'fileTurns'> = async (context) => {
  const { uri: shown } = requireEditor().document;
  const uri = fileOf(shown) ?? shown;
  const name = basename(uri.fsPath);
  const { turnsOfFile } = await import('../blame/lookup');
  const { authors, problems } = await withProgress('Reading sessions', (reading) =>
    turnsOfFile(context.window, uri, reading),
  );
  if (authors.length === 0) {
    const message = `No turn is known to have changed ${name}.${doubtAbout(problems)}`;
    return context.window.say(message);
  }
  const choices = authors.map((author) => ({
    ...turnChoice(author, author.prompt),
    description: author.discarded,
  }));
  const author = await choose(
    `${count(authors.length, 'turn')} changed ${name}`,
    'Search by prompt',
    choices,
  );
  return author && showTurn(context, author, { takesFocus: false });
};
