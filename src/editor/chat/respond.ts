import type * as vscode from 'vscode';
import type { Command } from '../../api/commands';
import type { RunUpdate } from '../../engine/runs/runs';
import { previewOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import type { Actions } from '../actions';
import type { ChatAnchor, ChatHistory } from '../window/chats';
import type { Sender } from '../window/dispatch';
import { type Outcome, samePlace } from '../window/place';
import type { Window } from '../window/window';
import { agentOf } from './agent';
import { commandIn } from './command';
import { readHistory } from './history';
import { identify } from './panel/editor-commands';
import type { ChatMirror } from './panel/mirror';
import { showUpdate, tell } from './reply';

export interface Exchange {
  request: vscode.ChatRequest;
  context: vscode.ChatContext;
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** Carries out one request of a chat, and resolves with the mark for its response. */
export async function respond(
  actions: Actions,
  mirror: ChatMirror,
  { request, context, stream, token }: Exchange,
): Promise<ChatAnchor> {
  const { window } = actions;
  const history = { ...readHistory(request, context), ...identify(request) };
  mirror.isInUse = !history.isInTab;
  await window.reopen();

  // The run's first words may come before Coppice has said where it began.
  let early: RunUpdate[] | undefined = [];
  const show = (update: RunUpdate): void => showUpdate(stream, update, window.engine.host.workspace);
  const sender: Sender = {
    at: window.chats.locate(history, !request.command),
    agent: (session) => agentOf(actions, request, session),
    onUpdate: (update) => (early ? early.push(update) : show(update)),
  };
  let command: Command | undefined;
  let outcome: Outcome | undefined;
  try {
    command = await commandIn(actions, request, history, mirror.returned);
    outcome = await actions.run(command, sender, 'chat');
    outcome ??= {
      ...(await window.run({ type: 'cancel' }, sender)),
      message: 'Nothing was chosen, and nothing changed.',
    };
  } catch (error) {
    await window.run({ type: 'cancel' });
    outcome = window.refusal(error, sender);
  }
  const finish = window.chats.arrive(history, outcome);
  const where = whereNotice(window, history, outcome, command);

  if (outcome.type !== 'started') {
    const message = outcome.message || (command?.type === 'tree' ? 'The tree is open.' : '');
    tell(stream, [where, message].filter(Boolean).join(' '), outcome.place, outcome.offers);
    if (outcome.type === 'moved') mirror.redrawSoon(outcome);
    else if (outcome.type === 'failed' && command?.type === 'prompt' && command.text !== undefined)
      mirror.giveBack({ text: command.text, attachments: command.attachments ?? [] });
    return finish(outcome.place);
  }

  const { run, finished } = outcome;
  mirror.returned = undefined;
  tell(stream, [where, outcome.message].filter(Boolean).join(' '), outcome.place);
  early.forEach(show);
  early = undefined;
  const stopping = token.onCancellationRequested(() => run.stop());
  if (token.isCancellationRequested) run.stop();
  const result = await finished.finally(() => void stopping.dispose());
  // A side question leaves the chat where it was.
  const place = run.isInCopy ? outcome.place : { sessionId: run.session.id, entryId: run.at };
  tell(stream, result.message, place, result.offers);
  // A cancelled response takes no more text, so the way on has to be offered elsewhere.
  if (token.isCancellationRequested) mirror.redrawAfterStop({ ...outcome, ...result, place });
  else if (history.isUncut) {
    const message = result.message || 'The edited prompt began a branch. The earlier turns are in the tree.';
    mirror.redrawSoon({ ...outcome, ...result, place, message });
  }
  return finish(place);
}

/** Says so when a request does not act where its chat ends. */
function whereNotice(
  { current }: Window,
  { mark, unanswered }: ChatHistory,
  outcome: Outcome,
  command: Command | undefined,
): string {
  const { from, type } = outcome;
  const { session } = current;
  if (type === 'started' && from.sessionId === null)
    return mark?.sessionId === null ? '' : 'This begins a new session.';
  const isRelative = type === 'started' || type === 'armed' || command?.type === 'label';
  const isShown = mark ? unanswered.length > 0 || samePlace(mark, from) : from.entryId === null;
  if (!isRelative || isShown || from.sessionId !== session?.id) return '';
  const { tree } = session;
  return `Going on from ${turnName(tree, from.entryId)} of “${previewOf(tree.title, 60)}”, which this chat does not show. \`/tree\` shows the whole path, and \`/new\` starts afresh.`;
}
