import { ViewportPortal } from '@xyflow/react';
import type { ReactElement } from 'react';
import type { Style } from '../core/filters';
import type { Piece } from '../core/fold';
import { WIDTH } from '../core/layout';
import { middleOf } from '../core/rows';
import { useNavigator } from '../state/store';

/** An arrow to each revert, pick and merge from its source. As edges they would need both ends to be mounted. */
export function TransferLinks(): ReactElement {
  const { byId, style } = useNavigator((state) => state.layout);
  const transfers = useNavigator(({ session }) => session?.transfers) ?? [];
  return (
    <ViewportPortal>
      <svg className="transfer-links" aria-hidden>
        {transfers.map(([turnId, sourceId]) => {
          const [from, to] = [byId.get(sourceId), byId.get(turnId)];
          return from && to && <path key={turnId} d={arrow(from, to, style)} />;
        })}
      </svg>
    </ViewportPortal>
  );
}

/** It runs down the free strip to the left of its source. */
function arrow(from: Piece, to: Piece, style: Style): string {
  const strip = style === 'rows' ? 6 : from.x - 10;
  const tip = style === 'rows' ? to.x - 8 : to.x < from.x ? to.x + WIDTH : to.x;
  const back = tip < strip ? 4 : -4;
  return `M${from.x} ${middleOf(from)}H${strip}V${middleOf(to)}H${tip}m${back} -4l${-back} 4l${back} 4`;
}
