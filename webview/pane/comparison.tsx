import { type ReactElement, useMemo, useState } from 'react';
import { FileList } from '../conversation/file-list';
import { isNumbered } from '../core/layout';
import { type OutlineTurn, parting } from '../core/outline';
import { count, nameOf } from '../core/words';
import { useAnswer } from '../state/answer';
import { useCard } from '../state/cards';
import { useNavigator } from '../state/store';
import { Paged } from '../ui/paged';
import { Pair } from './pair';

/** Two branches side by side from where they part, their turns paired in order. */
export function Comparison({ left, right }: { left: OutlineTurn; right: OutlineTurn }): ReactElement {
  const parted = useMemo(() => parting(left, right), [left, right]);
  // A summary has no counterpart, and would put the turns after it out of step.
  const [leftTurns, rightTurns] = [parted.left.filter(isNumbered), parted.right.filter(isNumbered)];
  const nextIds = useMemo(
    () => new Map([...parted.left, ...parted.right].map(({ parent, id }) => [parent, id])),
    [parted],
  );
  const files = useAnswer({ type: 'files', left: left.id, right: right.id });
  const [isMarked, setMarked] = useState(true);
  return (
    <div className="pane-body comparison" role="group" aria-label="Comparison" tabIndex={0}>
      <div className="parting">
        <p>They part {parted.shared ? `after ${nameOf(parted.shared).toLowerCase()}` : 'at the start'}.</p>
        <label>
          <input type="checkbox" checked={isMarked} onChange={({ target }) => setMarked(target.checked)} />
          Mark differences
        </label>
      </div>
      {files.value && (
        <FileList changes={files.value} verb="differing" span={{ from: left.id, turn: right.id }} />
      )}
      <div className="pair sides">
        <Side end={left} turns={leftTurns} first={parted.left[0]} />
        <Side end={right} turns={rightTurns} first={parted.right[0]} />
      </div>
      <Paged total={Math.max(leftTurns.length, rightTurns.length)} size={10}>
        {(index) => (
          <Pair
            key={index}
            left={leftTurns[index]}
            right={rightTurns[index]}
            nextIds={nextIds}
            isMarked={isMarked}
          />
        )}
      </Paged>
    </div>
  );
}

/** A branch goes by its place among its siblings, its last label, and the turn that it is followed to. */
function Side({
  end,
  turns,
  first,
}: {
  end: OutlineTurn;
  turns: OutlineTurn[];
  first: OutlineTurn | undefined;
}): ReactElement {
  const name = useNavigator(({ labels, outline }) => {
    const siblings = first ? outline.siblingsOf(first) : [];
    const place =
      first && siblings.length > 1 && `Branch ${siblings.indexOf(first) + 1} of ${siblings.length}`;
    const label = labels.get(turns.findLast(({ id }) => labels.has(id))?.id ?? end.id);
    return [place, label, outline.leaf === end && 'Current'].filter(Boolean).join(' · ') || nameOf(end);
  });
  const prompt = useCard(end.id)?.prompt;
  const step = useCard((first ?? end).id)?.fromStep;
  return (
    <div>
      <h3>{name}</h3>
      <p className="detail" title={prompt}>
        {count(turns.length, 'turn')}
        {first && step && ` from step ${step}`}, to {nameOf(end).toLowerCase()}: {prompt}
      </p>
    </div>
  );
}
