import { lazy, type ReactElement, Suspense } from 'react';
import { Announcer } from './chrome/announcer';
import { Banners } from './chrome/banners';
import { Notices } from './chrome/notices';
import { Toolbar } from './chrome/toolbar';
import { TurnMenu } from './chrome/turn-menu';
import { Welcome } from './chrome/welcome';
import { Workspace } from './chrome/workspace';
import { PromptBox } from './prompt/prompt-box';
import { useFreshFates } from './state/fates';
import { useNavigator } from './state/store';

const Conversation = lazy(async () => ({
  default: (await import('./conversation/conversation')).Conversation,
}));
const Pane = lazy(async () => ({ default: (await import('./pane/side-pane')).SidePane }));

export function App(): ReactElement | null {
  const isConnected = useNavigator((state) => state.isConnected);
  const sessionId = useNavigator((state) => state.session?.id);
  const hasTurns = useNavigator((state) => state.outline.turns.length > 0);
  const pane = useNavigator((state) => state.pane);
  useFreshFates();
  if (!isConnected) return null;

  return (
    <>
      {sessionId && <Toolbar />}
      {sessionId && <Banners />}
      <Workspace>
        <div className="side-body">
          <Suspense>
            {hasTurns ? <Conversation key={sessionId} isCovered={pane !== null} /> : <Welcome />}
            {pane && <Pane pane={pane} />}
          </Suspense>
        </div>
        <div className="side-foot">
          <Notices />
          <PromptBox />
        </div>
      </Workspace>
      <TurnMenu />
      <Announcer />
    </>
  );
}
