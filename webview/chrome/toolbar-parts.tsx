// What the navigator's toolbar and a shared page's have in common.
import type { ReactElement } from 'react';
import { count, figure } from '../core/words';
import { setState, useNavigator, USUAL_TREE_SHARE } from '../state/store';
import { IconButton } from '../ui/icon';

export function Totals(): ReactElement {
  const turns = useNavigator(({ outline }) => outline.prompts);
  const branches = useNavigator(({ outline }) => outline.tips);
  const isGlimpse = useNavigator((state) => state.isGlimpse);
  return (
    <span className="totals" aria-busy={isGlimpse}>
      {isGlimpse ? 'Loading the tree…' : count(turns, 'turn')}
      {branches > 1 && ` · ${figure(branches)} branches`}
    </span>
  );
}

export function TreeToggle(): ReactElement {
  const isShown = useNavigator(({ treeShare }) => treeShare > 0);
  return (
    <IconButton
      icon={isShown ? 'layout-sidebar-left' : 'layout-sidebar-left-off'}
      name={isShown ? 'Hide the tree' : 'Show the tree'}
      onClick={() => setState({ treeShare: isShown ? 0 : USUAL_TREE_SHARE })}
    />
  );
}
