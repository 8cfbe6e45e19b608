import type { ReactElement } from 'react';
import { Announcer } from '../chrome/announcer';
import { SearchBox } from '../chrome/search-box';
import { Totals, TreeToggle } from '../chrome/toolbar-parts';
import { Workspace } from '../chrome/workspace';
import { Conversation } from '../conversation/conversation';
import { SidePane } from '../pane/side-pane';
import { useNavigator } from '../state/store';
import { DiffPane } from './diff-pane';
import { useDiffs } from './shared-page';

export function SharedPage(): ReactElement | null {
  const title = useNavigator((state) => state.session?.title);
  const pane = useNavigator((state) => state.pane);
  const diffs = useDiffs((state) => state.shown);
  if (title === undefined) return null;
  return (
    <>
      <header className="toolbar">
        <div className="heading">
          <h1>{title}</h1>
          <Totals />
        </div>
        <div className="finders">
          <SearchBox />
        </div>
        <TreeToggle />
      </header>
      <Workspace>
        <div className="side-body">
          <Conversation isCovered={pane !== null || diffs !== null} />
          {diffs ? <DiffPane diffs={diffs} /> : pane && <SidePane pane={pane} />}
        </div>
      </Workspace>
      <Announcer />
    </>
  );
}
