import { useViewportStore } from '@xyflow/react';
import type { PointerEvent, ReactElement } from 'react';
import { setState, useNavigator } from '../state/store';

/** Rows are moved by React Flow's camera, so the browser draws no scroll bar for them. */
export function Scrollbar(): ReactElement {
  const whole = useNavigator(({ layout }) => layout.bounds.height);
  const top = useViewportStore(({ transform }) => -transform[1]);
  const seen = useViewportStore(({ height }) => height);
  const look = ({ buttons, currentTarget: bar, pointerId, clientY }: PointerEvent<HTMLElement>): void => {
    if (buttons !== 1) return;
    bar.setPointerCapture(pointerId);
    setState({
      aim: { type: 'look', x: 0, y: ((clientY - bar.getBoundingClientRect().top) / seen) * whole },
    });
  };
  const share = (100 * top) / (whole - seen);
  return (
    <div
      className="scrollbar nopan"
      hidden={whole <= seen}
      aria-hidden
      onPointerDown={look}
      onPointerMove={look}
    >
      <div style={{ height: `${(100 * seen) / whole}%`, top: `${share}%`, translate: `0 ${-share}%` }} />
    </div>
  );
}
