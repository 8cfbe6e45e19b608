import type { ReactElement } from 'react';
import { describeUsage } from '../core/words';
import { useAnswer } from '../state/answer';
import { act, useNavigator } from '../state/store';
import { IconButton } from '../ui/icon';
import { SearchBox } from './search-box';
import { Totals, TreeToggle } from './toolbar-parts';

export function Toolbar(): ReactElement {
  const session = useNavigator((state) => state.session);
  return (
    <header className="toolbar">
      <div className="heading">
        <h1>
          <button title="Rename the session" onClick={() => act({ type: 'name' })}>
            {session?.title}
          </button>
        </h1>
        <Totals />
        <Spent />
      </div>
      <div className="finders">
        <SearchBox />
      </div>
      <div className="buttons">
        <IconButton icon="checklist" name="Review changes" onClick={() => act({ type: 'review' })} />
        <IconButton
          icon="discard"
          name="Undo move"
          shortcut="U"
          disabled={!session?.canUndo}
          onClick={() => act({ type: 'undo' })}
        />
        <IconButton
          icon="redo"
          name="Redo move"
          shortcut="Shift+U"
          disabled={!session?.canRedo}
          onClick={() => act({ type: 'redo' })}
        />
        <TreeToggle />
        <IconButton icon="share" name="Share…" onClick={() => act({ type: 'share' })} />
        <IconButton icon="export" name="Export…" onClick={() => act({ type: 'export' })} />
        <IconButton icon="history" name="Resume another session…" onClick={() => act({ type: 'resume' })} />
        <IconButton icon="add" name="New session" onClick={() => act({ type: 'new' })} />
      </div>
    </header>
  );
}

function Spent(): ReactElement | undefined {
  // Adding up reads every turn, so it is not done at every step of a run.
  const revision = useNavigator(({ session, isGlimpse }) =>
    [session?.id, session?.leafId, session?.runs.length, isGlimpse].join(),
  );
  const { session, branch } = useAnswer({ type: 'usage' }, revision).value ?? {};
  return (
    session && (
      <span
        className="totals spent"
        title={`The whole session.${branch ? ` This branch: ${describeUsage(branch)}` : ''}`}
      >
        {describeUsage(session)}
      </span>
    )
  );
}
