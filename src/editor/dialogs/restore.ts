import { previewRestore, previewUndo } from '../../engine/commands/restore';
import { turnName } from '../../tree/turn-name';
import { writeChosenFiles } from './choose-files';
import type { Dialog } from './context';

export const restoreFiles: Dialog<'bringFiles' | 'undoBringFiles'> = (context, command, sender) =>
  'transferId' in command
    ? context.window.run(command, sender)
    : writeChosenFiles(context, sender, {
        async preview(it) {
          const { tree } = it.session;
          if (command.type === 'undoBringFiles') {
            const { plan } = await previewUndo(it);
            return {
              plan,
              title: `Undo ${plan.transferId ? turnName(tree, plan.transferId) : 'bringing files along'}`,
            };
          }
          const { plan, to = null } = await previewRestore(it, command);
          return { plan, title: `Bring files along to ${turnName(tree, to)}` };
        },
        command: (writing) => ({ ...command, ...writing }),
      });
