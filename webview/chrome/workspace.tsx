import type { CSSProperties, ReactElement, ReactNode } from 'react';
import { Canvas } from '../canvas/canvas';
import { useNavigator } from '../state/store';
import { Splitter } from './splitter';

/** The tree, and beside it the children. */
export function Workspace({ children }: { children: ReactNode }): ReactElement {
  const sessionId = useNavigator(({ session }) => session?.id);
  const hasTurns = useNavigator(({ outline }) => outline.turns.length > 0);
  const paneType = useNavigator(({ pane }) => pane?.type);
  const treeShare = useNavigator((state) => state.treeShare);
  return (
    <div
      className={`workspace ${paneType ? `with-${paneType}` : ''}`}
      style={{ '--tree-share': treeShare } as CSSProperties}
    >
      {hasTurns && treeShare > 0 && (
        <>
          <div className="stage" data-session={sessionId}>
            <Canvas key={sessionId} />
          </div>
          <Splitter />
        </>
      )}
      <section className="side" aria-label="Conversation">
        {children}
      </section>
    </div>
  );
}
