import { type ReactElement, useMemo, useState } from 'react';
import { isNumbered } from '../core/layout';
import { parting, type Turn } from '../core/outline';
import { count, nameOf } from '../core/words';
import { useAnswer } from '../state/answer';
import { act, useGraph } from '../state/store';
import { Paged } from '../ui/paged';
import { FileList } from './file-list';
import { Pair } from './pair';

/** Two branches side by side from where they part, their turns paired in order. */
export function Comparison({ left, right }: { left: Turn; right: Turn }): ReactElement {
  const parted = useMemo(() => parting(left, right), [left, right]);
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
      <FileList
        files={files.value ?? []}
        verb="changed since"
        onOpen={(path) => act({ type: 'diffBetween', left: left.id, right: right.id, path })}
      />
      <div className="pair sides">
        <Side end={left} turns={parted.left} />
        <Side end={right} turns={parted.right} />
      </div>
      <Paged total={Math.max(parted.left.length, parted.right.length)} size={10}>
        {(index) => (
          <Pair key={index} left={parted.left[index]} right={parted.right[index]} isMarked={isMarked} />
        )}
      </Paged>
    </div>
  );
}

/** A branch goes by the last label on it. */
function Side({ end, turns }: { end: Turn; turns: Turn[] }): ReactElement {
  const name = useGraph(({ labels, outline }) =>
    outline.leaf === end
      ? 'Current branch'
      : (labels.get(turns.findLast(({ id }) => labels.has(id))?.id ?? end.id) ??
        `To ${nameOf(end).toLowerCase()}`),
  );
  return (
    <h3>
      {name} <span className="detail">{count(turns.filter(isNumbered).length, 'turn')}</span>
    </h3>
  );
}
