// What can be done with a turn: the one list behind a node's buttons, its menu and its keys.
import { isNumbered } from '../core/layout';
import { type OutlineTurn, tipOf } from '../core/outline';
import { compare, select } from './navigation';
import { beginEdit } from './prompt';
import { act, complain, setState, type State } from './store';
import { showRace, tryAgain } from './trying';

export interface TurnAction {
  name: string;
  key?: string;
  applies?(turn: OutlineTurn, state: State): boolean;
  run(turn: OutlineTurn, state: State): void;
}

type OnTurn =
  | 'branch'
  | 'fork'
  | 'retry'
  | 'label'
  | 'diff'
  | 'openFile'
  | 'bringFiles'
  | 'revert'
  | 'pick'
  | 'merge'
  | 'keep'
  | 'bisect'
  | 'openInWindow';

const asks = (type: OnTurn) => (turn: OutlineTurn) => act({ type, turn: turn.id });

const continueIn = (name: string, format: string): TurnAction => ({
  name: `Continue in ${name}`,
  run: ({ id }) => act({ type: 'export', format, turn: id }),
});

export const MOVES: TurnAction[] = [
  { name: 'Branch here', key: 'B', run: asks('branch') },
  { name: 'Fork here', key: 'F', run: asks('fork') },
  {
    name: 'Rewind to here',
    key: 'R',
    applies: (turn, { outline }) => outline.isOnPath(turn) && turn !== outline.leaf,
    run: ({ id }) => act({ type: 'rewind', to: id }),
  },
];

/** These are also buttons above a turn's prompt. */
export const ASKING: (TurnAction & { icon: string })[] = [
  {
    name: 'Edit',
    icon: 'edit',
    key: 'E',
    applies: isNumbered,
    run: (turn) => void beginEdit(turn).catch(complain),
  },
  { name: 'Retry', icon: 'refresh', key: 'T', applies: isNumbered, run: asks('retry') },
  {
    name: 'Retry with…',
    icon: 'arrow-swap',
    key: 'W',
    applies: isNumbered,
    run: ({ id }) => act({ type: 'retry', turn: id, agent: '' }),
  },
];

const CHANGES: TurnAction[] = [...ASKING, { name: 'Label…', key: 'L', run: asks('label') }];

const FILES: TurnAction[] = [
  { name: 'Show this turn’s changes', run: asks('diff') },
  {
    name: 'Show the branch’s changes up to here',
    run: ({ id }) => act({ type: 'diff', turn: id, from: '0' }),
  },
  { name: 'Open a file as it was…', run: asks('openFile') },
  { name: 'Bring files here…', run: asks('bringFiles') },
];

const isOnPath = (turn: OutlineTurn, { outline }: State): boolean => outline.isOnPath(turn);
const isElsewhere = (turn: OutlineTurn, state: State): boolean => !isOnPath(turn, state);

const TRANSFERS: TurnAction[] = [
  { name: 'Revert this turn…', applies: isOnPath, run: asks('revert') },
  { name: 'Pick this turn into Current…', applies: isElsewhere, run: asks('pick') },
  { name: 'Merge this branch into Current…', applies: isElsewhere, run: asks('merge') },
];

const isAttempt = ({ id }: OutlineTurn, { cards }: State): boolean => cards.get(id)?.isAttempt ?? false;

const TRYING: TurnAction[] = [
  { name: 'Compare attempts', applies: isAttempt, run: showRace },
  { name: 'Keep this', key: 'K', applies: isAttempt, run: asks('keep') },
  { name: 'Try this prompt several ways…', applies: isNumbered, run: tryAgain },
  {
    name: 'Try several ways from here…',
    run: ({ id }) => act({ type: 'try', after: id }),
  },
  { name: 'Find the turn that broke it…', run: asks('bisect') },
  { name: 'Open in a new window…', run: asks('openInWindow') },
];

const VIEWS: TurnAction[] = [
  {
    name: 'Compare with the current branch',
    key: 'C',
    applies: (turn, { outline }) => outline.leaf !== undefined && !outline.isOnPath(turn),
    run: (turn, { outline }) => {
      select(turn.id);
      compare((outline.leaf ?? turn).id, tipOf(turn).id);
    },
  },
  {
    name: 'Compare with…',
    key: 'D',
    applies: (_, { outline }) => outline.turns.length > 1,
    run: ({ id }) => setState({ comparingId: id, pane: null }),
  },
  {
    name: 'Show what the model gets',
    key: 'M',
    run: ({ id }) => {
      select(id);
      setState({ pane: { type: 'context', turnId: id } });
    },
  },
];

const HAND_BACKS = [
  continueIn('Claude Code', 'claude-code'),
  continueIn('Codex', 'codex'),
  continueIn('pi', 'pi'),
];

/** All of them, grouped as in the menu. */
export const TURN_ACTIONS = [MOVES, TRANSFERS, CHANGES, FILES, TRYING, VIEWS, HAND_BACKS];

export function offered<Action extends TurnAction>(
  actions: Action[],
  turn: OutlineTurn,
  state: State,
): Action[] {
  return actions.filter((action) => action.applies?.(turn, state) ?? true);
}
