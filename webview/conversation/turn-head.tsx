import type { ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Said } from '../../src/api/page/views';
import { openMenu } from '../chrome/turn-menu';
import type { OutlineTurn } from '../core/outline';
import { figure, nameOf } from '../core/words';
import { showSibling } from '../state/navigation';
import { getState, useNavigator } from '../state/store';
import { ASKING, offered } from '../state/turn-actions';
import { IconButton } from '../ui/icon';
import { Tags } from '../ui/tags';
import { PromptView } from './step-view';

/** A turn's number, its siblings, what can be done with it, and its prompt. */
export function TurnHead({ turn, prompt }: { turn: OutlineTurn; prompt: Said | undefined }): ReactElement {
  const label = useNavigator(({ labels }) => labels.get(turn.id));
  const isCurrent = useNavigator(({ outline }) => outline.leaf === turn);
  const actions = useNavigator(useShallow((state) => offered(ASKING, turn, state)));
  return (
    <>
      <div className="turn-head">
        <h2>{nameOf(turn)}</h2>
        <Siblings turn={turn} />
        <Tags label={label} isCurrent={isCurrent} />
        <div className="turn-actions">
          {actions.map((action) => (
            <IconButton
              key={action.name}
              icon={action.icon}
              name={action.name}
              onClick={() => action.run(turn, getState())}
            />
          ))}
          <IconButton icon="ellipsis" name="More actions" onClick={(event) => openMenu(event, turn.id)} />
        </div>
      </div>
      {prompt && <PromptView said={prompt} />}
    </>
  );
}

/** The arrow that was pressed goes with its turn, so the sibling's takes the focus. */
let focusing: { turn: OutlineTurn; by: number } | undefined;

function Siblings({ turn }: { turn: OutlineTurn }): ReactElement | false {
  const total = useNavigator(({ outline }) => outline.siblingsOf(turn).length);
  const siblings = getState().outline.siblingsOf(turn);
  const at = siblings.indexOf(turn);
  const go = (by: number): void => {
    const sibling = siblings.at((at + by) % total) ?? turn;
    focusing = { turn: sibling, by };
    showSibling(sibling);
  };
  const takeFocus = (element: HTMLElement | null): void => {
    if (!element || focusing?.turn !== turn) return;
    element.querySelectorAll('button')[focusing.by < 0 ? 0 : 1]?.focus({ preventScroll: true });
    focusing = undefined;
  };
  return (
    total > 1 && (
      <div ref={takeFocus} className="siblings" role="group" aria-label={`Branch ${at + 1} of ${total}`}>
        <IconButton icon="chevron-left" name="Previous branch" onClick={() => go(-1)} />
        <span>
          {figure(at + 1)}/{figure(total)}
        </span>
        <IconButton icon="chevron-right" name="Next branch" onClick={() => go(1)} />
      </div>
    )
  );
}
