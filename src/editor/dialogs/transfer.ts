// Revert, pick and merge: which turn, then its diff with a list to tick.
import { previewTransfer } from '../../features/transfer/commands';
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { turnName } from '../../tree/turn-name';
import { lineage } from '../../tree/turns';
import type { Sender } from '../window/dispatch';
import { writeChosenFiles } from './choose-files';
import type { Dialog, EditorContext } from './context';
import { pickSessionId } from './sessions';
import { OTHER_SESSION, pickTurn, spotOf } from './turns';

const DROP = {
  label: '$(eye-closed) Also drop it from the conversation',
  description: 'The agent no longer sees it. The tree keeps it, struck out.',
};
const TITLES = { revert: 'Revert', pick: 'Pick', merge: 'Merge the branch up to' };

export const transfer: Dialog<'revert' | 'pick' | 'merge'> = async (context, command, sender) => {
  const named =
    command.turn === undefined ? await askWhich(context, command.type, sender) : { turn: command.turn };
  if (!named) return undefined;
  const whole = { ...command, ...named };
  return writeChosenFiles(context, sender, {
    async preview(it) {
      const { plan, source, turns } = await previewTransfer(it, whole.type, whole);
      const end = turns.at(-1)?.at(-1);
      const canDrop =
        whole.type === 'revert' &&
        [...lineage(it.session.tree.turn(it.at))].some((turn) => turn === end?.turn);
      return {
        plan,
        title: `${TITLES[whole.type]} ${turnName(source.tree, end?.id ?? null)}`,
        option: canDrop ? { ...DROP, picked: 'drop' in whole && whole.drop === true } : undefined,
      };
    },
    hasHunks: true,
    command: (writing, drop) => ({ ...whole, ...writing, ...(whole.type === 'revert' && { drop }) }),
  });
};

async function askWhich(
  { window, directory }: EditorContext,
  type: keyof typeof TITLES,
  sender: Sender,
): Promise<{ turn: string; from?: string } | undefined> {
  const spot = await spotOf(window, sender);
  if (type === 'revert') {
    if (spot.entryId === null) throw new CoppiceError('There is no turn to revert: this branch has 0 turns.');
    return { turn: findTurn(spot.tree, spot.entryId, spot.entryId).id };
  }
  const title = `${TITLES[type]} which turn?`;
  const turn = await pickTurn(spot, title, [OTHER_SESSION]);
  if (turn !== OTHER_SESSION.value) return turn === undefined ? undefined : { turn };
  const from = await pickSessionId(directory, 'From which session?');
  const other = from && (await pickTurn(await spotOf(window, { at: { sessionId: from } }), title));
  return other ? { turn: other, from } : undefined;
}
