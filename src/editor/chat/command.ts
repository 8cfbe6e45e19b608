// A chat's request as a command.
import type * as vscode from 'vscode';
import type { Command } from '../../api/commands';
import { parseSlash } from '../../api/slash';
import { StoredBlobs } from '../../store/blobs';
import type { Draft } from '../../tree/draft';
import type { Actions } from '../actions';
import { usualAgentId } from '../window/agent-choice';
import { attachmentsOf } from './attachments';
import type { ReadHistory } from './history';
import { asShown } from './panel/exchanges';

/** `returned` is the prompt that Coppice last put back in the input box, which holds only its text. */
export async function commandIn(
  { window, shared: { agents } }: Actions,
  request: vscode.ChatRequest,
  { mark, replacedPromptId }: ReadHistory,
  returned: Draft | undefined,
): Promise<Command> {
  const text = request.prompt.trim();
  const typed = request.command ? `/${request.command} ${text}`.trim() : text;
  const attach = (): Promise<Draft['attachments']> =>
    attachmentsOf(request, new StoredBlobs(window.engine.store.home));
  if (returned?.text.trim() === typed) {
    const added = (await attach()).filter(
      ({ blob }) => !returned.attachments.some((old) => old.blob === blob),
    );
    return { type: 'prompt', text: returned.text, attachments: [...returned.attachments, ...added] };
  }
  if (mark && replacedPromptId) {
    const original = await window.inspect({ at: mark }, ({ session }) =>
      session.textOf(session.tree.node(replacedPromptId)),
    );
    // The editor's Retry sends the prompt as it was drawn.
    if (asShown(original).trim() === typed) return { type: 'prompt', insteadOf: replacedPromptId };
  }
  const isAgents =
    typed.startsWith('/') &&
    agents.isOwnCommand(await usualAgentId(agents, window.state, window.current.session), typed);
  return (isAgents ? undefined : parseSlash(typed)) ?? { type: 'prompt', text, attachments: await attach() };
}
