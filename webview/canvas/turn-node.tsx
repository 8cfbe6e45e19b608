import type { NodeProps } from '@xyflow/react';
import type { MouseEvent, ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Mark } from '../../src/api/page/protocol';
import { openMenu } from '../chrome/turn-menu';
import { isNumbered } from '../core/layout';
import type { OutlineTurn } from '../core/outline';
import { MARK_ICONS, nameOf } from '../core/words';
import { useCard } from '../state/cards';
import { showTurn } from '../state/navigation';
import { act, getState, isLeaving, useNavigator } from '../state/store';
import { MOVES, offered } from '../state/turn-actions';
import { classes } from '../ui/classes';
import { Icon, IconButton } from '../ui/icon';
import { CardFace } from './card-face';
import type { PieceNode } from './elements';
import { useRovingFocus } from './focus';

/** The first click of a double click may have been on a fold, which this card then took the place of. */
let firstClick: { id: string; timeStamp: number } | undefined;
const LONGEST_DOUBLE_CLICK_MS = 1000;

const keep = (event: MouseEvent): void => event.stopPropagation();

export function TurnNode({ id, data: { piece } }: NodeProps<PieceNode<'turn'>>): ReactElement {
  const { turn } = piece.content;
  const card = useCard(id);
  const label = useNavigator((state) => state.labels.get(id));
  const focus = useRovingFocus<HTMLDivElement>(id);
  const is = useNavigator(
    useShallow((state) => ({
      'on-path': state.outline.isOnPath(turn),
      leaf: state.outline.leaf === turn,
      live: state.session?.liveIds.includes(id) ?? false,
      selected: state.selectedId === id,
      leaving: isLeaving(state, piece),
      hit: state.search?.ids.has(id),
      compared:
        state.comparingId === id ||
        (state.pane?.type === 'compare' && (state.pane.left === id || state.pane.right === id)),
    })),
  );
  const notes = [
    label && `labelled ${label}`,
    is.leaf ? 'current' : !is['on-path'] && 'on another branch',
    is.leaving && 'would be left',
    card?.fromStep && `from step ${card.fromStep} of the turn above`,
    card?.isAttempt && 'an attempt',
    card?.isSideQuestion && 'a side question',
    is.live ? 'replying' : card?.check ? `check ${card.check}` : card?.status,
    turn.children.length > 1 && `${turn.children.length} branches`,
  ];

  return (
    <div
      {...focus}
      className={classes(`card ${turn.kind}`, { ...is, summary: !isNumbered(turn) })}
      role="group"
      aria-roledescription="turn"
      aria-label={[`${nameOf(turn)}: ${card?.prompt ?? ''}`, ...notes].filter(Boolean).join(', ')}
      aria-current={is.leaf || undefined}
      onClick={({ detail, timeStamp }) => {
        if (detail <= 1) {
          firstClick = { id, timeStamp };
          showTurn(id);
        } else if (
          detail === 2 &&
          firstClick?.id === id &&
          timeStamp - firstClick.timeStamp < LONGEST_DOUBLE_CLICK_MS
        )
          act({ type: 'branch', turn: id });
      }}
      onContextMenu={(event) => openMenu(event, id)}
    >
      {card?.marks && <MarkButtons turnId={id} marks={card.marks} tabIndex={focus.tabIndex} />}
      <CardFace turn={turn} card={card} label={label} isLeaf={is.leaf} isLive={is.live} />
      <Buttons turn={turn} tabIndex={focus.tabIndex} />
    </div>
  );
}

/** They sit on the card's upper edge, since they happened between the turn before and this one. */
function MarkButtons({
  turnId,
  marks,
  tabIndex,
}: {
  turnId: string;
  marks: Mark[];
  tabIndex: number;
}): ReactElement {
  return (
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
  );
}

function Buttons({ turn, tabIndex }: { turn: OutlineTurn; tabIndex: number }): ReactElement {
  const actions = useNavigator(useShallow((state) => offered(MOVES, turn, state)));
  return (
    <div className="card-buttons nopan" onClick={keep} onDoubleClick={keep}>
      {actions.map((action) => (
        <button key={action.name} tabIndex={tabIndex} onClick={() => action.run(turn, getState())}>
          {action.name}
        </button>
      ))}
      <IconButton icon="ellipsis" name="More actions" onClick={(event) => openMenu(event, turn.id)} />
    </div>
  );
}
