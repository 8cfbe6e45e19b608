import * as vscode from 'vscode';
import * as z from 'zod';
import type { Actions } from '../actions';
import { showTurn } from '../dialogs/turn-links';
import { blameDocument, byline } from './lookup';

const OPEN = 'coppice.blame.open';
/** The pointer crosses many lines of a document that has not changed. */
const FRESH_MS = 10_000;

const link = z.object({ sessionId: z.string(), turnId: z.string(), path: z.string().nullable() });

let last: { key: string; at: number; blamed: ReturnType<typeof blameDocument> } | undefined;

export async function hoverFor(
  { window }: Actions,
  document: vscode.TextDocument,
  line: number,
): Promise<vscode.Hover | undefined> {
  const key = `${document.uri.toString()} ${document.version}`;
  if (last?.key !== key || Date.now() - last.at > FRESH_MS)
    last = { key, at: Date.now(), blamed: blameDocument(window, document) };
  const author = (await last.blamed).owners[line];
  if (!author) return undefined;
  const target = encodeURIComponent(JSON.stringify([link.parse(author)]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  const text = new vscode.MarkdownString()
    .appendText(`“${author.prompt}”\n${byline(author)} · `)
    .appendMarkdown(`[Open turn ${author.turn}](command:${OPEN}?${target})`);
  text.isTrusted = { enabledCommands: [OPEN] };
  return new vscode.Hover(text);
}

export async function openLink(actions: Actions, argument: unknown): Promise<void> {
  const turn = link.safeParse(argument).data;
  if (turn) actions.report(await showTurn(actions.context, turn, { takesFocus: false }));
}
