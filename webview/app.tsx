import { ReactFlowProvider } from '@xyflow/react';
import { lazy, type ReactElement, Suspense } from 'react';
import { Canvas } from './canvas/canvas';
import { Banners } from './chrome/banners';
import { NoSession, NoTurns } from './chrome/empty';
import { Notices } from './chrome/notices';
import { Toolbar } from './chrome/toolbar';
import { TurnMenu } from './chrome/turn-menu';
import { useGraph } from './state/store';

const SidePane = lazy(async () => ({ default: (await import('./pane/side-pane')).SidePane }));

export function App(): ReactElement | null {
  const isConnected = useGraph((state) => state.isConnected);
  const sessionId = useGraph((state) => state.session?.id);
  const hasTurns = useGraph((state) => state.outline.turns.length > 0);
  const pane = useGraph((state) => state.pane);
  if (!isConnected) return null;

  return (
    <>
      {sessionId && <Toolbar />}
      {sessionId && <Banners />}
      <div className="workspace">
        <div className="stage">
          {!sessionId && <NoSession />}
          {sessionId && !hasTurns && <NoTurns />}
          {hasTurns && (
            <ReactFlowProvider key={sessionId}>
              <Canvas />
            </ReactFlowProvider>
          )}
          <Notices />
        </div>
        {pane && (
          <aside className={`pane pane-${pane.type}`} aria-label="Details">
            <Suspense>
              <SidePane pane={pane} />
            </Suspense>
          </aside>
        )}
      </div>
      <TurnMenu />
    </>
  );
}
