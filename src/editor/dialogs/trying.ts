// What runs in a scratch copy is first shown in a form in the navigator, so that the user has seen every command.
import * as vscode from 'vscode';
import type { CopyCommand } from '../../api/page/protocol';
import type { Outcome, Result } from '../../api/wording/notice';
import type { Origin } from '../../engine/commands/scope';
import { usualAgentId } from '../../engine/runs/choice';
import { attemptOf } from '../../tree/attempts';
import { CoppiceError } from '../../tree/errors';
import { findPoint } from '../../tree/find-turn';
import { forLabel } from '../inert';
import { choose } from './choose';
import type { Dialog, EditorContext } from './context';

export const tryWays: Dialog<'try'> = async (context, command, origin) => {
  if (!command.recipe) {
    const { text, after } = command;
    const agents = await firstEntrants(context);
    const outcome = await showForm(context, { type: 'try', after, agents }, origin);
    if (text) (await context.navigator()).post({ type: 'offer-draft', draft: { text, attachments: [] } });
    return outcome;
  }
  const outcome = await context.service.run(command, origin);
  const turnId = outcome.aside?.runs[0]?.turnId;
  if (turnId) (await context.navigator()).post({ type: 'pane', pane: { type: 'race', turnId } });
  return whenEnded(context, outcome);
};

/** Those of the last race, or else whoever would answer a prompt. */
async function firstEntrants({ service: { state, current }, agents }: EditorContext): Promise<string[]> {
  const last = state.values.trying?.agents ?? [];
  if (last.length > 0) return last;
  const usual = (await usualAgentId(agents, state, current.session)) ?? agents.chosenId;
  return usual === undefined ? [] : [usual];
}

export const followUp: Dialog<'followUp'> = async (context, command, origin) =>
  whenEnded(context, await context.service.run(command, origin));

export const bisect: Dialog<'bisect'> = async (context, command, origin) => {
  if (!command.recipe) return showForm(context, command, origin);
  const outcome = await context.service.run(command, origin);
  return whenEnded(context, outcome, async ({ bisected, offers: [changes] = [] }) => {
    const { sessionId, entryId } = outcome.place;
    const { session } = context.service.current;
    if (!bisected || session?.id !== sessionId) return false;
    const found = session.tree.entriesOf('bisect').at(-1);
    const turnId = session.tree.turn(found?.targetId ?? found?.parentId ?? entryId)?.id;
    const navigator = await context.navigator();
    if (turnId) navigator.post({ type: 'select', turnId });
    if (changes) await context.run(changes.command, { at: { sessionId } }, 'navigator');
    return navigator.isVisible;
  });
};

export const openInWindow: Dialog<'openInWindow'> = async (context, command, origin) => {
  if (!command.recipe) return showForm(context, command, origin);
  return whenEnded(context, await context.service.run(command, origin), async ({ folder }) => {
    if (folder === undefined) return false;
    await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(folder), {
      forceNewWindow: true,
    });
    return false;
  });
};

export const keep: Dialog<'keep'> = async (context, command, origin) => {
  const turn = command.turn ?? (await pickAttempt(context, origin));
  return turn === undefined
    ? undefined
    : whenEnded(context, await context.service.run({ ...command, turn }, origin));
};

async function pickAttempt({ service }: EditorContext, origin: Origin): Promise<string | undefined> {
  const { tree } = await service.inspect(origin, ({ here }) => here.require());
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

async function showForm(context: EditorContext, command: CopyCommand, origin: Origin): Promise<Outcome> {
  const { service } = context;
  // The form outlasts this command, so it names its turn by id.
  const turn = await service.inspect(origin, ({ here }) => {
    if (command.type === 'try') return undefined;
    const at = command.turn ? findPoint(here.require().tree, here.entryId, command.turn) : here.entryId;
    return here.require().tree.node(at)?.head.id ?? '0';
  });
  const usual = service.state.values.trying?.recipe;
  const recipe = { ...usual, check: (command.type === 'bisect' && command.check) || usual?.check };
  const navigator = await context.navigator();
  navigator.reveal(true);
  navigator.post({
    type: 'pane',
    pane: { type: 'form', command: { ...command, ...(turn && { turn }), recipe } },
  });
  const outcome = await service.run({ type: 'cancel' }, origin);
  return { ...outcome, message: origin.shown ? '' : 'Go on in the navigator.' };
}

/** `show` says whether the result is now in sight, and needs no message. */
function whenEnded(
  context: EditorContext,
  outcome: Outcome,
  show?: (result: Result & { type: 'done' }) => Promise<boolean>,
): Outcome {
  void outcome.aside?.finished
    .then(async (result) => {
      if (result.type === 'done' && (await show?.(result))) return undefined;
      const { from, place, isAtLeaf } = outcome;
      return { ...result, from, place, isAtLeaf };
    })
    .catch((error: unknown) => context.service.refusal(error, {}))
    .then((ended) => context.report(ended));
  return outcome;
}
