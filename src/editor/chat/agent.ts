import type * as vscode from 'vscode';
import type { Agent } from '../../agents/agent';
import type { Session } from '../../sessions/session';
import type { Actions } from '../actions';
import { editorModelId, VENDOR } from '../agents/agents';
import { EditorModel } from '../agents/editor-model';
import { chooseAgent, usualAgentId } from '../window/agent-choice';
import { attachedTools } from './editor-tools';
import { isPlaceholder } from './models/provider';

/** The session's program, if it has one, until the model in the chat's picker is changed. */
export async function agentOf(
  { shared: { agents }, window: { state } }: Actions,
  request: vscode.ChatRequest,
  session: Session | undefined,
): Promise<Agent> {
  const { model } = request;
  const tools = attachedTools(request);
  const usual = await usualAgentId(agents, state, session);
  if (isPlaceholder(model)) return agents.find(usual, tools);

  const id = editorModelId(model);
  const { chatModelId = id } = state.values;
  state.update({ chatModelId: id });
  if (id === chatModelId && agents.programs.get(usual)) return agents.find(usual);
  if (agents.models.some((choice) => choice.id === id)) chooseAgent(state, session, id);
  return model.vendor === VENDOR ? agents.find(id, tools) : agents.around(new EditorModel(model), id, tools);
}
