// What runs in a scratch copy is first shown in a form in the navigator, so that the user has seen every command.
import * as vscode from 'vscode';
import type { CopyCommand } from '../../api/page/views';
import type { Result } from '../../api/wording/result';
import { attemptOf } from '../../tree/attempts';
import { CoppiceError } from '../../tree/errors';
import { findPoint } from '../../tree/find-turn';
import { forLabel } from '../inert';
import { usualAgentId } from '../window/agent-choice';
import type { Sender } from '../window/dispatch';
import type { Outcome } from '../window/place';
import { choose } from './choose';
import type { Dialog, EditorContext } from './context';

export const tryWays: Dialog<'try'> = async (context, command, sender) => {
  if (!command.recipe) {
    const { text, after } = command;
    const agents = await firstEntrants(context);
    const outcome = await showForm(context, { type: 'try', after, agents }, sender);
    if (text) (await context.navigator()).post({ type: 'offer-draft', draft: { text, attachments: [] } });
    return outcome;
  }
  const outcome = await context.window.run(command, sender);
  const turnId = outcome.background?.runs[0]?.turnId;
  if (turnId) (await context.navigator()).post({ type: 'pane', pane: { type: 'race', turnId } });
  return whenEnded(context, outcome);
};

/** Those of the last race, or else whoever would answer a prompt. */
async function firstEntrants({ window: { state, current }, agents }: EditorContext): Promise<string[]> {
  const last = state.values.trying?.agents ?? [];
  if (last.length > 0) return last;
  const usual = (await usualAgentId(agents, state, current.session)) ?? agents.chosenId;
  return usual === undefined ? [] : [usual];
}

export const followUp: Dialog<'followUp'> = async (context, command, sender) =>
  whenEnded(context, await context.window.run(command, sender));

export const bisect: Dialog<'bisect'> = async (context, command, sender) => {
  if (!command.recipe) return showForm(context, command, sender);
  const outcome = await context.window.run(command, sender);
  return whenEnded(context, outcome, async ({ offers: [changes] = [] }) => {
    const { sessionId, entryId } = outcome.place;
    const { session } = context.window.current;
    const found = await outcome.answer?.finished.catch(() => undefined);
    if (!found || session?.id !== sessionId) return false;
    const turnId = session.tree.turn(found.entry.targetId ?? outcome.answer?.at ?? entryId)?.id;
    const navigator = await context.navigator();
    if (turnId) navigator.post({ type: 'select', turnId });
    if (changes) await context.run(changes.command, { at: { sessionId } }, 'navigator');
    return navigator.isVisible;
  });
};

export const openInWindow: Dialog<'openInWindow'> = async (context, command, sender) => {
  if (!command.recipe) return showForm(context, command, sender);
  const outcome = await context.window.run(command, sender);
  return whenEnded(context, outcome, async () => {
    const { folder } = (await outcome.answer?.finished.catch(() => undefined)) ?? {};
    if (folder === undefined) return false;
    await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), {
      forceNewWindow: true,
    });
    return false;
  });
};

export const keep: Dialog<'keep'> = async (context, command, sender) => {
  const turn = command.turn ?? (await pickAttempt(context, sender));
  return turn === undefined
    ? undefined
    : whenEnded(context, await context.window.run({ ...command, turn }, sender));
};

async function pickAttempt({ window }: EditorContext, sender: Sender): Promise<string | undefined> {
  const { tree } = await window.inspect(sender, ({ session }) => session);
  const attempts = tree.turns.flatMap((turn) => {
    const attempt = attemptOf(turn);
    const detail = forLabel(turn.first.head.preview ?? '');
    return attempt
      ? {
          label: forLabel(attempt.agent),
          description: `turn ${turn.number} · ${turn.id}`,
          detail,
          value: turn.id,
        }
      : [];
  });
  if (attempts.length === 0) throw new CoppiceError('This session has no attempts. `/try` makes some.');
  return choose('Keep which attempt?', 'Newest first', attempts.reverse());
}

export async function showForm(
  context: EditorContext,
  command: CopyCommand,
  sender: Sender,
): Promise<Outcome> {
  const { window } = context;
  // The form outlasts this command, so it names its turn by id.
  const turn =
    command.type !== 'try' &&
    (command.type !== 'worktree' || !!command.turn) &&
    (await window.inspect(
      sender,
      ({ session, at }) => (command.turn ? findPoint(session.tree, at, command.turn) : at) ?? '0',
    ));
  const usual = window.state.values.trying?.recipe;
  const recipe = { ...usual, check: (command.type === 'bisect' && command.check) || usual?.check };
  const navigator = await context.navigator();
  navigator.reveal(true);
  navigator.post({
    type: 'pane',
    pane: { type: 'form', command: { ...command, ...(turn && { turn }), recipe } },
  });
  return window.say(sender.shown ? '' : 'Go on in the navigator.', sender);
}

/** `show` says whether the result is now in sight, and needs no message. */
export function whenEnded(
  context: EditorContext,
  outcome: Outcome,
  show?: (result: Result & { type: 'done' }) => Promise<boolean>,
): Outcome {
  void outcome.background?.finished
    .then(async (result) => {
      if (result.type === 'done' && (await show?.(result))) return undefined;
      const { from, place, isAtLeaf } = outcome;
      return { ...result, from, place, isAtLeaf };
    })
    .catch((error: unknown) => context.window.refusal(error, {}))
    .then((ended) => context.report(ended));
  return outcome;
}
