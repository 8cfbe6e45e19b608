import type { ReactElement } from 'react';
import { type Filter, FILTERS } from '../core/filters';
import { setFilter } from '../state/navigation';
import { act, useNavigator } from '../state/store';
import { IconButton } from '../ui/icon';
import { SearchBox } from './search-box';
import { Totals, TreeToggle } from './toolbar-parts';

export function Toolbar(): ReactElement {
  const session = useNavigator((state) => state.session);
  const filter = useNavigator((state) => state.filter);
  return (
    <header className="toolbar">
      <div className="heading">
        <h1>
          <button title="Rename the session" onClick={() => act({ type: 'name' })}>
            {session?.title}
          </button>
        </h1>
        <Totals />
      </div>
      <div className="finders">
        <SearchBox />
        <select
          aria-label="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value as Filter)}
        >
          {Object.entries(FILTERS).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <div className="buttons">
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
