// `@coppice` and its models in the editor's chat.
import * as vscode from 'vscode';
import type { Actions } from '../actions';
import { log } from '../log';
import { marked, PARTICIPANT_ID } from './history';
import { registerModels } from './models/provider';
import { ChatMirror } from './panel/mirror';

/** An editor may lack any part of that API, and Coppice works without it. */
export function registerChat(context: vscode.ExtensionContext, actions: Actions): vscode.Disposable {
  const mirror = (actions.mirror = new ChatMirror(context, actions));
  const parts = {
    participants: () => registerParticipant(context, actions, mirror),
    'model providers': () => registerModels(context.globalState, actions.shared.agents),
  };
  const registered = Object.entries(parts).flatMap(([name, register]) => {
    try {
      return register();
    } catch {
      log.info(`This editor's chat takes no ${name}.`);
      return [];
    }
  });
  return vscode.Disposable.from(mirror, ...registered);
}

function registerParticipant(
  { extensionUri }: vscode.ExtensionContext,
  actions: Actions,
  mirror: ChatMirror,
): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(
    PARTICIPANT_ID,
    async (request, context, stream, token) => {
      const { respond } = await import('./respond');
      return marked(await mirror.during(respond(actions, mirror, { request, context, stream, token })));
    },
  );
  participant.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  return participant;
}
