import { ReactFlow, ReactFlowProvider, useViewportStore } from '@xyflow/react';
import { type MouseEvent, type ReactElement, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { FAR_ZOOM, seenBy, type Viewport, windowAround } from '../core/camera';
import type { Style } from '../core/filters';
import type { Piece } from '../core/fold';
import { rowsIn } from '../core/rows';
import { piecesIn } from '../core/visible';
import { isOnPath, setState, useNavigator } from '../state/store';
import { Controls } from './controls';
import { edgesFor, nodeFor } from './elements';
import { FarFocus } from './far-focus';
import { FarView } from './far-view';
import { Lane, Link, linked } from './link';
import { FoldNode, ForkLinkNode, StartNode } from './markers';
import { Minimap } from './minimap';
import { Scrollbar } from './scrollbar';
import { TransferLinks } from './transfer-links';
import { TurnNode } from './turn-node';
import { TurnRow } from './turn-row';
import { firstViewport, useCamera, useLimits } from './use-camera';

const MARKERS = { start: linked(StartNode), fold: linked(FoldNode), forkLink: linked(ForkLinkNode) };

const STYLES = {
  cards: { nodeTypes: { ...MARKERS, turn: linked(TurnNode) }, edgeTypes: { link: Link }, maxZoom: 1.75 },
  rows: {
    nodeTypes: { ...MARKERS, turn: linked(TurnRow) },
    edgeTypes: { link: Lane },
    maxZoom: 1,
    zoomOnPinch: false,
    zoomActivationKeyCode: null,
  },
};

/** The graph is read-only, and has its own selection and keys. */
const READ_ONLY = {
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  disableKeyboardA11y: true,
  zoomOnDoubleClick: false,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
};

export function Canvas(): ReactElement {
  const style = useNavigator(({ layout }) => layout.style);
  return (
    <ReactFlowProvider key={style}>
      <Controls />
      <Measured style={style} />
    </ReactFlowProvider>
  );
}

/** Measures first, so that the first frame is already at the leaf. */
function Measured({ style }: { style: Style }): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const [start, setStart] = useState<Viewport>();
  useLayoutEffect(
    () => setStart(ref.current ? firstViewport(ref.current.getBoundingClientRect()) : undefined),
    [],
  );
  return (
    <div ref={ref} className={`canvas as-${style}`}>
      {start && <Flow start={start} style={style} />}
    </div>
  );
}

function Flow({ start, style }: { start: Viewport; style: Style }): ReactElement {
  const camera = useCamera();
  const isFar = useViewportStore(({ transform }) => transform[2] < FAR_ZOOM);
  const { extent, minZoom } = useLimits();
  const pieces = useVisiblePieces();
  const focused = useNavigator(({ layout, selectedId }) => layout.byId.get(selectedId ?? ''));

  const nodes = useMemo(() => {
    if (isFar) return [];
    // Links need both their ends, and the keyboard's focus must not be unmounted by a pan.
    const mounted = new Set(
      [...pieces.flatMap((piece) => [piece.parent ?? piece, piece]), focused ?? []].flat(),
    );
    return [...mounted].map((piece) => nodeFor(piece, style));
  }, [isFar, pieces, focused, style]);
  const edges = useMemo(() => (isFar ? [] : pieces.flatMap(edgesFor)), [isFar, pieces]);

  return (
    <ReactFlow
      {...READ_ONLY}
      {...STYLES[style]}
      {...camera}
      aria-label="Conversation tree"
      nodes={nodes}
      edges={edges}
      defaultViewport={start}
      translateExtent={extent}
      minZoom={minZoom}
      panOnScroll
      panOnScrollSpeed={1}
      paneDragThreshold={4}
      attributionPosition="bottom-right"
      onPaneClick={() => setState({ pane: null, selectedId: null, viewed: null })}
      onContextMenu={(event: MouseEvent) => event.preventDefault()}
    >
      {isFar && <FarView pieces={pieces} />}
      {isFar && <FarFocus />}
      {!isFar && <TransferLinks />}
      {style === 'rows' ? <Scrollbar /> : <Minimap />}
    </ReactFlow>
  );
}

/** React Flow gets only these, since its own culling visits every node on every frame. */
function useVisiblePieces(): Piece[] {
  const layout = useNavigator((state) => state.layout);
  const leaf = useNavigator((state) => state.outline.leaf);
  const box = useViewportStore(
    useShallow(({ transform: [x, y, zoom], width, height }) =>
      windowAround(seenBy({ x, y, zoom }, { width, height })),
    ),
  );
  return useMemo(
    () =>
      layout.style === 'rows'
        ? rowsIn(layout, box)
        : piecesIn(layout, box, (piece) => leaf !== undefined && isOnPath(useNavigator.getState(), piece)),
    [layout, box, leaf],
  );
}
