// What can be done with a turn: the one list behind a node's buttons, its menu and its keys.
import type { Intent } from '../../src/views/graph/protocol';
import { isNumbered } from '../core/layout';
import { tipOf, type Turn } from '../core/outline';
import { compare, select } from './navigation';
import { act, setState, type State } from './store';

export interface Verb {
  name: string;
  icon: string;
  key?: string;
  applies?(turn: Turn, state: State): boolean;
  run(turn: Turn, state: State): void;
}

const asks = (type: 'branch' | 'fork' | 'rewind' | 'edit' | 'retry' | 'label') => (turn: Turn) =>
  act({ type, turnId: turn.id });

const continueIn = (name: string, agent: Extract<Intent, { type: 'handBack' }>['agent']): Verb => ({
  name: `Continue in ${name}`,
  icon: 'terminal',
  run: ({ id }) => act({ type: 'handBack', turnId: id, agent }),
});

export const MOVES: Verb[] = [
  { name: 'Branch here', icon: 'git-branch', key: 'B', run: asks('branch') },
  { name: 'Fork here', icon: 'repo-forked', key: 'F', run: asks('fork') },
  {
    name: 'Rewind to here',
    icon: 'discard',
    key: 'R',
    applies: (turn, { outline }) =>
      outline.isOnPath(turn) && turn.depth < (outline.path.findLast(isNumbered)?.depth ?? 0),
    run: asks('rewind'),
  },
];

export const CHANGES: Verb[] = [
  { name: 'Edit prompt', icon: 'edit', key: 'E', applies: isNumbered, run: asks('edit') },
  { name: 'Retry', icon: 'refresh', key: 'T', applies: isNumbered, run: asks('retry') },
  { name: 'Label…', icon: 'tag', key: 'L', run: asks('label') },
];

export const VIEWS: Verb[] = [
  {
    name: 'Compare with the current branch',
    icon: 'git-compare',
    key: 'C',
    applies: (turn, { outline }) => outline.leaf !== undefined && !outline.isOnPath(turn),
    run: (turn, { outline }) => {
      select(turn.id);
      compare((outline.leaf ?? turn).id, tipOf(turn).id);
    },
  },
  {
    name: 'Compare with…',
    icon: 'diff',
    key: 'D',
    applies: (_, { outline }) => outline.turns.length > 1,
    run: ({ id }) => setState({ comparingId: id, pane: null }),
  },
  {
    name: 'Show what the model gets',
    icon: 'eye',
    key: 'M',
    run: ({ id }) => {
      select(id);
      setState({ pane: { type: 'context' } });
    },
  },
];

export const HAND_BACKS = [
  continueIn('Claude Code', 'claude-code'),
  continueIn('Codex', 'codex'),
  continueIn('pi', 'pi'),
];

export function offered(verbs: Verb[], turn: Turn, state: State): Verb[] {
  return verbs.filter((verb) => verb.applies?.(turn, state) ?? true);
}
