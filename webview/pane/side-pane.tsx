import type { ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import { Facts } from '../canvas/card-face';
import { openMenu } from '../chrome/turn-menu';
import type { Turn } from '../core/outline';
import { nameOf } from '../core/words';
import { useCard } from '../state/cards';
import { getState, type Pane, setState, useGraph } from '../state/store';
import { CHANGES, offered } from '../state/verbs';
import { IconButton } from '../ui/icon';
import { Comparison } from './comparison';
import { ContextView } from './context-view';
import { TurnView } from './turn-view';

const TABS = { turn: 'Conversation', context: 'What the model gets' } as const;

export function SidePane({ pane }: { pane: Pane }): ReactElement {
  const outline = useGraph((state) => state.outline);
  const turn = useGraph((state) => state.outline.get(state.selectedId));
  const close = (
    <IconButton icon="close" name="Close" shortcut="Escape" onClick={() => setState({ pane: null })} />
  );

  if (pane.type === 'compare') {
    const [left, right] = [outline.get(pane.left), outline.get(pane.right)];
    return (
      <>
        <div className="pane-head">
          <h2>Compare branches</h2>
          {close}
        </div>
        {left && right && <Comparison key={`${left.id} ${right.id}`} left={left} right={right} />}
      </>
    );
  }
  return (
    <>
      <div className="pane-head">
        {turn ? <Heading turn={turn} /> : <h2>No turn is selected</h2>}
        {close}
      </div>
      {turn && (
        <>
          <div className="tabs" role="tablist">
            {(['turn', 'context'] as const).map((type) => (
              <button
                key={type}
                role="tab"
                aria-selected={pane.type === type}
                onClick={() => setState({ pane: { type } })}
              >
                {TABS[type]}
              </button>
            ))}
          </div>
          <div
            key={turn.id + pane.type}
            className="pane-body"
            role="tabpanel"
            aria-label={TABS[pane.type]}
            tabIndex={0}
          >
            {pane.type === 'turn' ? <TurnView turn={turn} /> : <ContextView turn={turn} />}
          </div>
        </>
      )}
    </>
  );
}

function Heading({ turn }: { turn: Turn }): ReactElement {
  const card = useCard(turn.id);
  const isLive = useGraph((state) => state.session?.liveId === turn.id);
  const verbs = useGraph(useShallow((state) => offered(CHANGES, turn, state)));
  return (
    <>
      <h2>{nameOf(turn)}</h2>
      {card && <Facts turn={turn} card={card} isLive={isLive} />}
      {verbs.map((verb) => (
        <IconButton
          key={verb.name}
          icon={verb.icon}
          name={verb.name}
          shortcut={verb.key}
          onClick={() => verb.run(turn, getState())}
        />
      ))}
      <IconButton icon="ellipsis" name="More actions" onClick={(event) => openMenu(event, turn.id)} />
    </>
  );
}
