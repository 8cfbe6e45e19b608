import { useReactFlow } from '@xyflow/react';
import type { ReactElement } from 'react';
import { type Filter, FILTERS } from '../core/filters';
import { fit, goToLeaf, setFilter, setStyle, setUnfolded } from '../state/navigation';
import { setState, useNavigator } from '../state/store';
import { IconButton } from '../ui/icon';

const STEP = 1.35;

/** A strip of its own above the tree, so that it covers no turn. */
export function Controls(): ReactElement {
  const flow = useReactFlow();
  const unfolded = useNavigator((state) => state.unfolded);
  const filter = useNavigator((state) => state.filter);
  const isCards = useNavigator(({ layout }) => layout.style === 'cards');
  const zoomBy = (factor: number): void => {
    setState({ aim: null });
    void flow.zoomTo(flow.getZoom() * factor);
  };
  return (
    <div className="controls" role="group" aria-label="View">
      <select aria-label="Filter" value={filter} onChange={({ target }) => setFilter(target.value as Filter)}>
        {Object.entries(FILTERS).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      <span className="tree-keys" aria-hidden>
        Keys act here. <kbd>P</kbd> to type.
      </span>
      {isCards && (
        <>
          <IconButton icon="zoom-out" name="Zoom out" onClick={() => zoomBy(1 / STEP)} />
          <IconButton icon="zoom-in" name="Zoom in" onClick={() => zoomBy(STEP)} />
          <IconButton icon="screen-full" name="Fit the tree" shortcut="0" onClick={fit} />
        </>
      )}
      <IconButton icon="target" name="Go to the current turn" shortcut="End" onClick={() => goToLeaf()} />
      <IconButton
        icon={unfolded ? 'fold' : 'unfold'}
        name={unfolded ? 'Fold long runs' : 'Unfold all'}
        disabled={filter !== 'all' && filter !== 'path'}
        onClick={() => setUnfolded(!unfolded)}
      />
      <IconButton
        icon={isCards ? 'list-flat' : 'type-hierarchy-sub'}
        name={isCards ? 'Show as rows' : 'Show as cards'}
        onClick={() => setStyle(isCards ? 'rows' : 'cards')}
      />
    </div>
  );
}
