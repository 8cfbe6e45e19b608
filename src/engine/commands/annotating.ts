// The commands that leave the leaf where it is.
import { CoppiceError } from '../../tree/errors';
import { findTurn } from '../../tree/find-turn';
import { previewOf } from '../../tree/text';
import type { NewEntry } from '../../sessions/session';
import { turnName } from '../../api/wording/sessions';
import type { Result } from '../../api/wording/notice';
import { required, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

const LONGEST_NAME = 200;

const tidy = (text: string | undefined): string | null =>
  previewOf(required(text, 'a text'), LONGEST_NAME) || null;

export async function label({ here }: Scope, command: CommandOf<'label'>): Promise<Result> {
  const { tree } = here.require();
  const turn =
    command.turn === undefined ? tree.turn(here.entryId) : findTurn(tree, here.entryId, command.turn).turn;
  if (!turn) throw new CoppiceError('There is no turn to label: this branch has 0 turns.');
  const label = tidy(command.label);
  if (label !== null && /^-?\d+$/.test(label)) {
    throw new CoppiceError(`“${label}” would be taken for a turn number. Put a letter in the label.`);
  }
  await (await here.stored()).append({ type: 'label', parentId: here.entryId, targetId: turn.id, label });
  const where = turnName(tree, turn.id);
  return {
    type: 'done',
    message: label === null ? `Removed the label of ${where}.` : `Labelled ${where} “${label}”.`,
  };
}

type Annotation = CommandOf<'name'> | CommandOf<'pin'> | CommandOf<'archive'>;

export async function annotate({ here }: Scope, command: Annotation): Promise<Result> {
  const [entry, done] = entryFor(command, here.entryId);
  const session = await here.stored();
  await session.append(entry);
  return { type: 'done', message: `${done} ${session.id}, “${session.tree.title}”.` };
}

function entryFor(command: Annotation, parentId: string | null): [NewEntry, done: string] {
  switch (command.type) {
    case 'name':
      return [{ type: 'title', parentId, title: tidy(command.title) }, 'Named'];
    case 'pin':
      return [{ type: 'pin', parentId, pinned: command.pinned }, command.pinned ? 'Pinned' : 'Unpinned'];
    case 'archive':
      return [
        { type: 'archive', parentId, archived: command.archived },
        command.archived ? 'Archived' : 'Unarchived',
      ];
  }
}
