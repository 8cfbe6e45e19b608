import type * as vscode from 'vscode';
import type { Actions } from '../actions';
import { marked } from './history';
import { modelProvider } from './models/provider';
import { ChatMirror } from './panel/mirror';
import type { Chat } from './register';

/** What answers for `@coppice` and its models. */
export function startChat(extension: vscode.ExtensionContext, actions: Actions): Chat {
  const mirror = (actions.mirror = new ChatMirror(extension, actions));
  extension.subscriptions.push(mirror);
  return {
    async respond(request, context, stream, token) {
      const { respond } = await import('./respond');
      return marked(await mirror.during(respond(actions, mirror, { request, context, stream, token })));
    },
    models: modelProvider(extension, actions.agents),
  };
}
