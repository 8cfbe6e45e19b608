// What can be done with a turn: the one list behind a node's buttons, its menu and its keys.
import { isNumbered } from '../core/layout';
import { type OutlineTurn, tipOf } from '../core/outline';
import { compare, select } from './navigation';
import { beginEdit } from './prompt';
import { act, complain, setState, type State } from './store';
import { showRace, tryAgain } from './trying';

export interface TurnAction {
  name: string;
  /** How it differs from its like. */
  phrase?: string;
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
  | 'worktree'
  | 'openInWindow';

const asks = (type: OnTurn) => (turn: OutlineTurn) => act({ type, turn: turn.id });

const continueIn = (name: string, format: string): TurnAction => ({
  name: `Continue in ${name}`,
  run: ({ id }) => act({ type: 'export', format, turn: id }),
});

export const MOVES: (TurnAction & { icon: string })[] = [
  {
    name: 'Branch here',
    phrase: 'Go on from this turn, in this session',
    icon: 'git-branch',
    key: 'B',
    run: asks('branch'),
  },
  {
    name: 'Fork here',
    phrase: 'Go on from this turn, in a new session',
    icon: 'repo-forked',
    key: 'F',
    run: asks('fork'),
  },
  {
    name: 'Rewind to here',
    phrase: 'Go back, and get the next prompt to reword',
    icon: 'debug-reverse-continue',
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

const isOnPath = (turn: OutlineTurn, { outline }: State): boolean => outline.isOnPath(turn);
const isElsewhere = (turn: OutlineTurn, state: State): boolean => !isOnPath(turn, state);
const isAttempt = ({ id }: OutlineTurn, { cards }: State): boolean => cards.get(id)?.isAttempt ?? false;
const hasFiles = ({ id }: OutlineTurn, { cards }: State): boolean => cards.get(id)?.files !== 0;
/** A change of a mode, a name or white space leaves no lines to tell by. */
const mayBeUncommitted = ({ id }: OutlineTurn, { fates }: State): boolean =>
  fates.has(id) && (fates.get(id)?.state ?? 'uncommitted') === 'uncommitted';

/** What one mostly wants of a turn like this one. */
const FITTING: TurnAction[] = [
  { name: 'Compare attempts', applies: isAttempt, run: showRace },
  { name: 'Keep this', key: 'K', applies: isAttempt, run: asks('keep') },
  { name: 'Show this turn’s changes', applies: hasFiles, run: asks('diff') },
  { name: 'Revert this turn…', applies: isOnPath, run: asks('revert') },
  {
    name: 'Commit this turn…',
    applies: (turn, state) => isOnPath(turn, state) && mayBeUncommitted(turn, state),
    run: ({ id }) => act({ type: 'commit', message: '', turns: [id] }),
  },
  { name: 'Pick this turn into Current…', applies: isElsewhere, run: asks('pick') },
  { name: 'Merge this branch into Current…', applies: isElsewhere, run: asks('merge') },
  { name: 'Label…', key: 'L', run: asks('label') },
];

const AGAIN: TurnAction[] = [
  ...ASKING,
  { name: 'Try this prompt several ways…', applies: isNumbered, run: tryAgain },
  { name: 'Try several ways from here…', run: ({ id }) => act({ type: 'try', after: id }) },
];

const FILES: TurnAction[] = [
  {
    name: 'Show the branch’s changes up to here',
    run: ({ id }) => act({ type: 'diff', turn: id, from: '0' }),
  },
  { name: 'Open a file as it was…', run: asks('openFile') },
  { name: 'Bring files here…', run: asks('bringFiles') },
  { name: 'Find the turn that broke it…', run: asks('bisect') },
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

const ELSEWHERE: TurnAction[] = [
  { name: 'Fork into a worktree…', run: asks('worktree') },
  { name: 'Open in a new window…', run: asks('openInWindow') },
  continueIn('Claude Code', 'claude-code'),
  continueIn('Codex', 'codex'),
  continueIn('pi', 'pi'),
];

/** The menu. A group with a name is closed until it is asked for. */
export const MENU: { name?: string; actions: TurnAction[] }[] = [
  { actions: MOVES },
  { actions: FITTING },
  { name: 'Ask again', actions: AGAIN },
  { name: 'Files', actions: FILES },
  { name: 'Inspect', actions: VIEWS },
  { name: 'Go on elsewhere', actions: ELSEWHERE },
];

export const actionForKey = (key: string, turn: OutlineTurn, state: State): TurnAction | undefined =>
  offered(
    MENU.flatMap(({ actions }) => actions),
    turn,
    state,
  ).find((it) => it.key === key.toUpperCase());

export function offered<Action extends TurnAction>(
  actions: Action[],
  turn: OutlineTurn,
  state: State,
): Action[] {
  return actions.filter((action) => action.applies?.(turn, state) ?? true);
}
