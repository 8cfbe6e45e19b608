import { useReactFlow, useViewportStore } from '@xyflow/react';
import { memo, type MouseEvent, type ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Piece } from '../core/fold';
import { centreOf } from '../core/shape';
import { nearestTo } from '../core/visible';
import { figure } from '../core/words';
import { select } from '../state/navigation';
import { getState, useGraph } from '../state/store';
import { Shape } from './shape';

const DOTS_ZOOM = 0.06;
const CAPTIONS_ZOOM = 0.12;
const LONGEST_CAPTION = 24;

/** From afar the tree is drawn like a commit graph, with lines and text of a steady size. */
export function FarView({ pieces }: { pieces: Piece[] }): ReactElement {
  const flow = useReactFlow();
  const [x, y, zoom] = useViewportStore(useShallow(({ transform }) => transform));
  const zoomIn = ({ clientX, clientY }: MouseEvent): void => {
    const point = flow.screenToFlowPosition({ x: clientX, y: clientY });
    select(nearestTo(getState().layout, point.x, point.y).id, true);
  };
  return (
    <svg className="far-view" role="img" aria-label="The tree's shape" style={{ translate: `${x}px ${y}px` }}>
      <g onClick={zoomIn}>
        <Drawing pieces={pieces} zoom={zoom} />
      </g>
    </svg>
  );
}

const Drawing = memo(function Drawing({ pieces, zoom }: { pieces: Piece[]; zoom: number }): ReactElement {
  const labels = useGraph((state) => state.labels);
  const scale = { x: zoom, y: zoom };
  const captionOf = ({ id, content }: Piece): string | undefined => {
    if (zoom < CAPTIONS_ZOOM) return labels.get(id)?.slice(0, LONGEST_CAPTION);
    if (content.type === 'fold') return `+${figure(content.turns.length)}`;
    if (content.type !== 'turn') return content.type === 'door' ? content.door.kind : undefined;
    return labels.get(id)?.slice(0, LONGEST_CAPTION) ?? `${content.turn.number || ''}`;
  };
  return (
    <>
      <Shape pieces={pieces} scaleX={scale.x} scaleY={scale.y} hasDots={zoom >= DOTS_ZOOM} />
      {pieces.map((piece) => {
        const caption = captionOf(piece);
        const [x, y] = centreOf(piece, scale);
        return (
          caption && (
            <text key={piece.id} x={x + 12} y={y}>
              {caption}
            </text>
          )
        );
      })}
    </>
  );
});
