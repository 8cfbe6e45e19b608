// What a turn's card and its row have in common: its state, its name for a screen reader, and its clicks.
import type { HTMLAttributes, RefAttributes } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Card } from '../../src/api/page/views';
import { openMenu } from '../chrome/turn-menu';
import type { Content, Piece } from '../core/fold';
import { isNumbered } from '../core/layout';
import { nameOf } from '../core/words';
import { useCard } from '../state/cards';
import { showTurn } from '../state/navigation';
import { act, isLeaving, useNavigator } from '../state/store';
import { classes } from '../ui/classes';
import { useRovingFocus } from './focus';

/** The first click of a double click may have been on a fold, which this turn then took the place of. */
let firstClick: { id: string; timeStamp: number } | undefined;
const LONGEST_DOUBLE_CLICK_MS = 1000;

export interface ShownTurn {
  card: Card | undefined;
  label: string | undefined;
  isLeaf: boolean;
  isLive: boolean;
  /** Such as `2/3`, where it has siblings. */
  sibling: string | undefined;
  element: HTMLAttributes<HTMLDivElement> & RefAttributes<HTMLDivElement>;
}

export function useTurn(piece: Piece<Extract<Content, { type: 'turn' }>>, className: string): ShownTurn {
  const {
    id,
    content: { turn },
  } = piece;
  const card = useCard(id);
  const label = useNavigator((state) => state.labels.get(id));
  const focus = useRovingFocus<HTMLDivElement>(id);
  const sibling = useNavigator(({ outline }) => {
    const siblings = outline.siblingsOf(turn);
    return siblings.length > 1 ? `${siblings.indexOf(turn) + 1}/${siblings.length}` : undefined;
  });
  const is = useNavigator(
    useShallow((state) => ({
      'on-path': state.outline.isOnPath(turn),
      leaf: state.outline.leaf === turn,
      live: state.session?.liveIds.includes(id) ?? false,
      selected: state.selectedId === id,
      leaving: isLeaving(state, piece),
      dropped: state.session?.droppedIds.includes(id),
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
    is.dropped && 'dropped from the context',
    card?.fromStep && `from step ${card.fromStep} of the turn above`,
    card?.isAttempt && 'an attempt',
    card?.isSideQuestion && 'a side question',
    is.live ? 'replying' : card?.check ? `check ${card.check}` : card?.status,
    turn.children.length > 1 && `${turn.children.length} branches`,
  ];

  const element: ShownTurn['element'] = {
    ...focus,
    className: classes(`${className} ${turn.kind}`, {
      ...is,
      summary: !isNumbered(turn),
      changing: Boolean(card?.files),
    }),
    role: 'group',
    'aria-roledescription': 'turn',
    'aria-label': [`${nameOf(turn)}: ${card?.prompt ?? ''}`, ...notes].filter(Boolean).join(', '),
    'aria-current': is.leaf || undefined,
    onContextMenu: (event) => openMenu(event, id),
    onClick({ detail, timeStamp }) {
      if (detail <= 1) {
        firstClick = { id, timeStamp };
        showTurn(id);
      } else if (
        detail === 2 &&
        firstClick?.id === id &&
        timeStamp - firstClick.timeStamp < LONGEST_DOUBLE_CLICK_MS
      )
        act({ type: 'branch', turn: id });
    },
  };
  return { card, label, isLeaf: is.leaf, isLive: is.live, sibling, element };
}
