// What Coppice uses of the chat panel that is no documented API. It is all here, and each part may fail.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Attachment } from '../../../tree/entries';
import { log } from '../../log';
import type { ChatAnchor, ChatHistory } from '../../window/chats';
import { marked, PARTICIPANT_ID, REQUEST_TAG, STORED_ATTACHMENT } from '../history';

/** Every button in the chat runs this, with the offer and the place where it was made. */
export const ACCEPT_COMMAND = 'coppice.accept';

export interface Exchange {
  /** A slash command, which `request` is the argument of. */
  command?: string;
  /** As it is shown. */
  request: string;
  /** The turn that it stands for, with its prompt exactly. */
  turn?: { number: number; promptId: string; text: string; attachments: Attachment[] };
  response: Pick<vscode.MarkdownString, 'value' | 'isTrusted'>[];
  mark: ChatAnchor;
}

export interface Drawing {
  /** The editor keeps a chat under this id, with its unsent draft, until the window closes. */
  chatId: string;
  title: string;
  exchanges: Exchange[];
}

const toolToken = z.object({ sessionResource: z.object({ path: z.string() }) });

/** Which chat a request comes from, as far as the editor lets that show. */
export function identify({
  toolInvocationToken,
}: vscode.ChatRequest): Pick<ChatHistory, 'chatId' | 'isInTab'> {
  // The stable API has no name for a chat's tab, but its class has no fields.
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const isChatTab =
    typeof input === 'object' &&
    input !== null &&
    Object.keys(input).length === 0 &&
    !(input instanceof vscode.TabInputTerminal);
  return { chatId: toolToken.safeParse(toolInvocationToken).data?.sessionResource.path, isInTab: isChatTab };
}

/** The editor's Edit sends a request's attachments again. It shows each of them, so the tag is named for its turn. */
function variablesOf(requestId: string, { number, attachments }: NonNullable<Exchange['turn']>): object[] {
  const stored = attachments.map((it, index) => ({
    id: `${STORED_ATTACHMENT}.${index}`,
    name: it.name,
    value: JSON.stringify(it),
  }));
  const tag = { id: REQUEST_TAG, name: `Turn ${number}`, value: requestId };
  return [...stored, tag].map((variable) => ({ kind: 'generic', ...variable }));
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
export async function showDrawing(
  { extension }: vscode.ExtensionContext,
  { chatId, title, exchanges }: Drawing,
): Promise<boolean> {
  const agent = {
    id: PARTICIPANT_ID,
    name: 'coppice',
    fullName: 'Coppice',
    extensionId: { value: extension.id, _lower: extension.id.toLowerCase() },
    extensionPublisherId: extension.id.split('.')[0],
    publisherDisplayName: 'Coppice',
    extensionDisplayName: 'Coppice',
    metadata: { themeIcon: { id: 'git-branch' } },
    slashCommands: [],
    locations: ['panel'],
    modes: ['ask'],
    disambiguation: [],
  };
  const idOf = (index: number): string => `request_${chatId}_${index}`;
  const requests = exchanges.map(({ command, request, turn, response, mark }, index) => ({
    requestId: idOf(index),
    // The panel shows a message's parts. Its text is what Edit starts from, and the first one names the chat.
    message: { ...parsed(agent, command, request), text: turn ? `@coppice ${turn.text}` : title },
    variableData: { variables: turn ? variablesOf(idOf(index), turn) : [] },
    response,
    result: marked(mark, {
      nextRequestId: idOf(index + 1),
      nextPromptId: exchanges[index + 1]?.turn?.promptId,
    }),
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

/** A request as the editor's parser leaves it. Retry sends it to the agent in its parts, or else to Copilot. */
function parsed(agent: object, command: string | undefined, request: string): object {
  const slash = command
    ? [
        { kind: 'text', text: ' ' },
        { kind: 'subcommand', text: `/${command}`, command: { name: command, description: '' } },
      ]
    : [];
  let text = '';
  const parts = [
    { kind: 'agent', text: '@coppice', agent },
    ...slash,
    { kind: 'text', text: ` ${request}` },
  ].map((part) => {
    const [start, end] = [text.length, (text += part.text).length];
    const editorRange = { startLineNumber: 1, startColumn: start + 1, endLineNumber: 1, endColumn: end + 1 };
    return { ...part, range: { start, endExclusive: end }, editorRange };
  });
  return { text, parts };
}
