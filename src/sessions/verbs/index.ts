import type { ArmedRewind } from '../../tree/rewind';
import type { Command, Result } from '../commands';
import type { Desk } from '../desk';
import { annotate, label, remove } from './annotate';
import { follow, fork, resume, startNew } from './enter';
import { askAgain, branch, retrace, rewind } from './moves';

/** `armed` is the rewind that was waiting when this command came. */
export function carryOut(desk: Desk, command: Command, armed: ArmedRewind | undefined): Promise<Result> {
  switch (command.type) {
    case 'disarm':
      return Promise.resolve({ type: 'done', message: '' });
    case 'branch':
      return branch(desk, command.turn);
    case 'rewind':
      return rewind(desk, command.by, armed);
    case 'confirm':
      return rewind(desk, String(armed?.by), armed);
    case 'undo':
    case 'redo':
      return retrace(desk, command.type);
    case 'edit':
    case 'retry':
      return askAgain(desk, command.turn, command.type === 'retry');
    case 'fork':
      return fork(desk, command);
    case 'resume':
      return resume(desk, command);
    case 'follow':
      return follow(desk, command);
    case 'new':
      return startNew(desk);
    case 'label':
      return label(desk, command.turn, command.label);
    case 'name':
    case 'pin':
    case 'archive':
      return annotate(desk, command);
    case 'delete':
      return remove(desk, command.sessionId);
  }
}
