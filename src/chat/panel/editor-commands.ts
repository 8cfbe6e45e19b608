// The editor's commands for its chat panel. They are no documented API, so they are all here, and each may fail.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../sessions/commands';
import { log } from '../../views/log';
import { anchoredAt, PARTICIPANT_ID } from '../anchor';

export interface Exchange {
  request: string;
  response: Pick<vscode.MarkdownString, 'value' | 'isTrusted'>[];
  place: Place;
}

export interface Drawing {
  /** The editor keeps a chat under this id, with its unsent draft, until the window closes. */
  chatId: string;
  exchanges: Exchange[];
}

async function attempt(what: string, work: () => Thenable<unknown>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch {
    log.warn(`The editor refused to ${what}.`);
    return false;
  }
}

export function fillInput(text: string, send: boolean): Promise<boolean> {
  const query = `@coppice ${text}`;
  return attempt('fill the chat input', () =>
    vscode.commands.executeCommand('workbench.action.chat.open', { query, isPartialQuery: !send }),
  );
}

/** Replaces the panel's chat, by importing an export. A drawing shown before comes back as it was left. */
export function showDrawing(
  extension: vscode.Extension<unknown>,
  { chatId, exchanges }: Drawing,
): Promise<boolean> {
  const agent = {
    id: PARTICIPANT_ID,
    name: 'coppice',
    fullName: 'Coppice',
    extensionId: { value: extension.id, _lower: extension.id.toLowerCase() },
    extensionPublisherId: extension.id.split('.')[0],
    publisherDisplayName: 'Coppice',
    extensionDisplayName: 'Coppice',
    metadata: {},
    slashCommands: [],
    locations: ['panel'],
    modes: ['ask'],
    disambiguation: [],
  };
  const requests = exchanges.map(({ request, response, place }) => ({
    requestId: `request_${crypto.randomUUID()}`,
    message: `@coppice ${request}`,
    variableData: { variables: [] },
    response,
    result: anchoredAt(place),
    agent,
  }));

  return attempt('redraw the chat', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'coppice-'));
    try {
      const file = join(folder, 'chat.json');
      await writeFile(
        file,
        JSON.stringify({
          sessionId: chatId,
          responderUsername: 'Coppice',
          initialLocation: 'panel',
          requests,
        }),
      );
      const options = { inputPath: vscode.Uri.file(file), target: 'chatViewPane' };
      await vscode.commands.executeCommand('workbench.action.chat.import', options);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}
