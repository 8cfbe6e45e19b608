import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, useCallback, useLayoutEffect, useMemo, useRef } from 'react';
import { type OutlineTurn, pathTo } from '../core/outline';
import { setState, useNavigator } from '../state/store';
import { IconButton } from '../ui/icon';
import { TurnPart } from './turn-part';

const USUAL_ROW_HEIGHT = 180;
/** Within this many pixels of the end, the conversation keeps up with a reply. */
const NEAR_END = 48;

interface Row {
  turn: OutlineTurn;
  part: number;
  next: OutlineTurn | undefined;
}

/** The path to Current, or to the turn that was selected off it. Only the rows in sight exist. */
export function Conversation({ isCovered }: { isCovered: boolean }): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const rows = useRows();
  const scroll = useNavigator((state) => state.scroll);
  // eslint-disable-next-line react-hooks/incompatible-library -- it is read only while rendering
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    getItemKey: useCallback((index: number) => `${rows[index]?.turn.id} ${rows[index]?.part}`, [rows]),
    estimateSize: () => USUAL_ROW_HEIGHT,
    initialOffset: rows.length * USUAL_ROW_HEIGHT,
    overscan: 3,
    paddingEnd: 12,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: NEAR_END,
  });
  // Rows get their height when their steps come. On the way up, the list would let those above push the rest.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ end }) => end <= Math.ceil(list.scrollOffset ?? 0);

  // The end stays in sight when the conversation is given less room, as by a diff beside it or a growing prompt box.
  const isAtEnd = useRef(true);
  const { width, height } = list.scrollRect ?? {};
  useLayoutEffect(() => {
    if (isAtEnd.current) list.scrollToEnd();
  }, [list, width, height]);

  useLayoutEffect(() => {
    const { turnId, part = 0 } = scroll;
    const index = turnId ? rows.findIndex((row) => row.turn.id === turnId && row.part === part) : -1;
    isAtEnd.current = index < 0;
    if (index >= 0) list.scrollToIndex(index, { align: 'start' });
    else list.scrollToEnd();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- rows that arrive later are no reason to scroll again
  }, [scroll]);

  return (
    <>
      <div
        ref={ref}
        className="conversation"
        role="group"
        aria-label="Turns"
        tabIndex={0}
        inert={isCovered}
        onScroll={({ currentTarget: it }) =>
          (isAtEnd.current = it.scrollHeight - it.scrollTop - it.clientHeight < NEAR_END)
        }
      >
        <div className="rows" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start, size }) => {
            const row = rows[index];
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                className="row"
                style={{ top: start }}
              >
                {row && <TurnPart {...row} height={size} />}
              </div>
            );
          })}
        </div>
        {rows.length === 0 && (
          <p className="at-start quiet">
            You are at the start. Your next prompt grows a new branch from here.
          </p>
        )}
      </div>
      {!isCovered && !list.isAtEnd(4 * NEAR_END) && (
        <div className="to-end floating">
          <IconButton icon="arrow-down" name="Scroll to the end" onClick={() => setState({ scroll: {} })} />
        </div>
      )}
    </>
  );
}

function useRows(): Row[] {
  const end = useNavigator(({ viewed, outline }) => viewed ?? outline.leaf);
  const lastParts = useNavigator(() => end?.parts ?? 0);
  return useMemo(() => {
    const path = pathTo(end);
    const rows: Row[] = [];
    for (const [depth, turn] of path.entries()) {
      const parts = turn === end ? lastParts : turn.parts;
      for (let part = 0; part < parts; part++) rows.push({ turn, part, next: path[depth + 1] });
    }
    return rows;
  }, [end, lastParts]);
}
