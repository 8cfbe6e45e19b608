import { useReactFlow, useViewportStore } from '@xyflow/react';
import type { CSSProperties, MouseEvent, ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Piece } from '../core/fold';
import { nearestTo } from '../core/visible';
import { select } from '../state/navigation';
import { getState } from '../state/store';
import { Captions } from './captions';
import { Shape } from './shape';

const DOTS_ZOOM = 0.06;

/** From afar the tree is drawn like a commit graph, with lines and text of a steady size. */
export function FarView({ pieces }: { pieces: Piece[] }): ReactElement {
  const flow = useReactFlow();
  const [x, y, zoom] = useViewportStore(useShallow(({ transform }) => transform));
  const zoomIn = ({ clientX, clientY }: MouseEvent): void => {
    const point = flow.screenToFlowPosition({ x: clientX, y: clientY });
    select(nearestTo(getState().layout, point.x, point.y).id, true);
  };
  return (
    <div className="far-view" style={{ translate: `${x}px ${y}px`, '--margin': `${x}px` } as CSSProperties}>
      <svg role="img" aria-label="The tree's shape" onClick={zoomIn}>
        <Shape pieces={pieces} scaleX={zoom} scaleY={zoom} hasDots={zoom >= DOTS_ZOOM} />
      </svg>
      <Captions pieces={pieces} zoom={zoom} />
    </div>
  );
}
