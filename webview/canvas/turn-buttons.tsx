import type { MouseEvent, ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Mark } from '../../src/api/page/views';
import { openMenu } from '../chrome/turn-menu';
import type { OutlineTurn } from '../core/outline';
import { MARK_ICONS } from '../core/words';
import { act, getState, useNavigator } from '../state/store';
import { MOVES, offered } from '../state/turn-actions';
import { Icon, IconButton } from '../ui/icon';

const keep = (event: MouseEvent): void => event.stopPropagation();

interface MarkButtonsProps {
  turnId: string;
  marks: Mark[] | undefined;
  tabIndex: number | undefined;
}

/** What happened to the files between the turn before and this one. */
export function MarkButtons({ turnId, marks, tabIndex }: MarkButtonsProps): ReactElement | undefined {
  return (
    marks && (
      <div className="card-marks nopan" onClick={keep} onDoubleClick={keep}>
        {marks.map(({ snapshotId, by, text }) => (
          <button
            key={snapshotId + by}
            tabIndex={tabIndex}
            title={text}
            aria-label={text}
            onClick={() => act({ type: 'diff', turn: turnId, mark: { snapshotId, by } })}
          >
            <Icon name={MARK_ICONS[by]} />
          </button>
        ))}
      </div>
    )
  );
}

/** A card shows their names, and a row their icons. */
export function MoveButtons({
  turn,
  tabIndex,
}: {
  turn: OutlineTurn;
  tabIndex: number | undefined;
}): ReactElement {
  const actions = useNavigator(useShallow((state) => offered(MOVES, turn, state)));
  return (
    <div className="card-buttons nopan" onClick={keep} onDoubleClick={keep}>
      {actions.map((action) => (
        <button
          key={action.name}
          className="move"
          tabIndex={tabIndex}
          aria-label={action.name}
          title={`${action.name}. ${action.phrase}`}
          onClick={() => action.run(turn, getState())}
        >
          <Icon name={action.icon} />
          <span>{action.name}</span>
        </button>
      ))}
      <IconButton icon="ellipsis" name="More actions" onClick={(event) => openMenu(event, turn.id)} />
    </div>
  );
}
