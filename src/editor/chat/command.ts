// A chat's request as a command.
import type * as vscode from 'vscode';
import { parseSlash } from '../../api/slash';
import type { Command } from '../../api/commands';
import { usualAgentId } from '../../engine/runs/choice';
import type { Draft } from '../../api/draft';
import { StoredBlobs } from '../../store/blobs';
import type { Actions } from '../actions';
import { attachmentsOf } from './attachments';
import type { ReadHistory } from './history';
import { asShown } from './panel/exchanges';

/** `returned` is the prompt that Coppice last put back in the input box, which holds only its text. */
export async function commandIn(
  { service, agents }: Actions,
  request: vscode.ChatRequest,
  { mark, replacedPromptId }: ReadHistory,
  returned: Draft | undefined,
): Promise<Command> {
  const text = request.prompt.trim();
  const typed = request.command ? `/${request.command} ${text}`.trim() : text;
  const attach = (): Promise<Draft['attachments']> =>
    attachmentsOf(request, new StoredBlobs(service.store.home));
  if (returned?.text.trim() === typed) {
    const added = (await attach()).filter(
      ({ blob }) => !returned.attachments.some((old) => old.blob === blob),
    );
    return { type: 'prompt', text: returned.text, attachments: [...returned.attachments, ...added] };
  }
  if (mark && replacedPromptId) {
    const original = await service.inspect({ at: mark }, ({ here }) =>
      here.require().textOf(here.require().tree.node(replacedPromptId)),
    );
    // The editor's Retry sends the prompt as it was drawn.
    if (asShown(original).trim() === typed) return { type: 'prompt', insteadOf: replacedPromptId };
  }
  const isAgents =
    typed.startsWith('/') &&
    agents.isOwnCommand(await usualAgentId(agents, service.state, service.current.session), typed);
  return (isAgents ? undefined : parseSlash(typed)) ?? { type: 'prompt', text, attachments: await attach() };
}
