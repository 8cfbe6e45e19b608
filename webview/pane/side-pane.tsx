import type { ReactElement, ReactNode } from 'react';
import type { Outline } from '../core/outline';
import type { Pane } from '../core/view';
import { nameOf } from '../core/words';
import { setState, useNavigator } from '../state/store';
import { Comparison } from './comparison';
import { ContextView } from './context-view';
import { CopyForm } from './copy-form';
import { PaneFrame } from './pane-frame';
import { Race } from './race';
import { SideQuestion } from './side-question';

const FORM_TITLES = {
  try: 'Try several ways',
  bisect: 'Find the turn that broke it',
  openInWindow: 'Open in a new window',
  worktree: 'Work in a worktree',
};

/** What lies over the conversation for a while. */
export function SidePane({ pane }: { pane: Pane }): ReactElement {
  // The turn that a pane shows may arrive a moment after it.
  useNavigator(({ outline }) => outline.turns.length);
  const [title, content] = contentOf(
    pane,
    useNavigator((state) => state.outline),
  );
  return (
    <PaneFrame title={title} onClose={() => setState({ pane: null })}>
      {content}
    </PaneFrame>
  );
}

function contentOf(pane: Pane, outline: Outline): [title: string, content: ReactNode] {
  switch (pane.type) {
    case 'compare': {
      const [left, right] = [outline.get(pane.left), outline.get(pane.right)];
      return [
        'Compare branches',
        left && right && <Comparison key={`${left.id} ${right.id}`} left={left} right={right} />,
      ];
    }
    case 'context': {
      const turn = outline.get(pane.turnId);
      return [
        `What the model gets${turn ? ` after ${nameOf(turn).toLowerCase()}` : ''}`,
        <div key={turn?.id} className="pane-body" role="group" aria-label="The request" tabIndex={0}>
          <ContextView turnId={turn?.id} />
        </div>,
      ];
    }
    case 'race': {
      const turn = outline.get(pane.turnId);
      return ['Compare attempts', turn && <Race turn={turn} />];
    }
    case 'aside': {
      const turn = outline.get(pane.turnId);
      return ['Side question', turn && <SideQuestion key={turn.id} turn={turn} />];
    }
    case 'form':
      return [FORM_TITLES[pane.command.type], <CopyForm key={pane.command.type} command={pane.command} />];
  }
}
