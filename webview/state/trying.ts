// The ways into trying: each has the host open the form, filled in as it was last used in this workspace.
import type { CopyCommand } from '../../src/api/page/views';
import type { OutlineTurn } from '../core/outline';
import { beginEdit } from './prompt';
import { act, complain, setState } from './store';

export const beginTry = (): void => act({ type: 'try' });

export const tryAgain = (turn: OutlineTurn): void => void beginEdit(turn).then(beginTry, complain);

export const showRace = ({ id }: OutlineTurn): void => setState({ pane: { type: 'race', turnId: id } });

export const fillIn = (command: CopyCommand): void => setState({ pane: { type: 'form', command } });
