import { type Change, diffWordsWithSpace } from 'diff';
import { type ReactElement, useMemo, useState } from 'react';
import type { TurnDetail } from '../../src/views/graph/protocol';
import { isNumbered } from '../core/layout';
import { parting, type Turn } from '../core/outline';
import { count, nameOf } from '../core/words';
import { useAnswer } from '../state/answer';
import { act, useGraph } from '../state/store';
import { Paged } from '../ui/paged';
import { FileList } from './file-list';
import { Markdown } from './markdown';
import { Waiting } from './waiting';

const DIFF_MS = 200;

/** Two branches side by side from where they part, their turns paired in order. */
export function Comparison({ left, right }: { left: Turn; right: Turn }): ReactElement {
  const parted = useMemo(() => parting(left, right), [left, right]);
  const files = useAnswer({ type: 'files', left: left.id, right: right.id });
  const [isDiff, setDiff] = useState(true);
  return (
    <div className="pane-body comparison" role="group" aria-label="Comparison" tabIndex={0}>
      <div className="parting">
        <p>They part {parted.shared ? `after ${nameOf(parted.shared).toLowerCase()}` : 'at the start'}.</p>
        <label>
          <input type="checkbox" checked={isDiff} onChange={({ target }) => setDiff(target.checked)} />
          Mark differences
        </label>
      </div>
      <FileList
        files={files.value ?? []}
        verb="changed since"
        onOpen={(path) => act({ type: 'diffBetween', left: left.id, right: right.id, path })}
      />
      <div className="pair sides">
        <Side end={left} length={parted.left.filter(isNumbered).length} />
        <Side end={right} length={parted.right.filter(isNumbered).length} />
      </div>
      <Paged total={Math.max(parted.left.length, parted.right.length)} size={10}>
        {(index) => <Pair key={index} turns={[parted.left[index], parted.right[index]]} isDiff={isDiff} />}
      </Paged>
    </div>
  );
}

function Side({ end, length }: { end: Turn; length: number }): ReactElement {
  const name = useGraph(
    ({ labels, outline }) =>
      labels.get(end.id) ?? (outline.leaf === end ? 'Current branch' : `To ${nameOf(end).toLowerCase()}`),
  );
  return (
    <h3>
      {name} <span className="detail">{count(length, 'turn')}</span>
    </h3>
  );
}

interface PairProps {
  turns: [Turn | undefined, Turn | undefined];
  isDiff: boolean;
}

function Pair({ turns, isDiff }: PairProps): ReactElement {
  const left = useAnswer(turns[0] && { type: 'turn', turnId: turns[0].id });
  const right = useAnswer(turns[1] && { type: 'turn', turnId: turns[1].id });
  const changes = useMemo(
    () =>
      isDiff && left.value && right.value
        ? diffWordsWithSpace(textOf(left.value, 'reply'), textOf(right.value, 'reply'), { timeout: DIFF_MS })
        : undefined,
    [isDiff, left.value, right.value],
  );
  return (
    <div className="pair">
      {[left, right].map(({ value, error }, side) => {
        const turn = turns[side];
        if (!turn) return <div key={side} />;
        return (
          <article key={side}>
            <h4>{nameOf(turn)}</h4>
            {!value && <Waiting error={error} />}
            {value && textOf(value, 'prompt') && (
              <div className="said said-prompt">
                <Markdown text={textOf(value, 'prompt')} />
              </div>
            )}
            {changes ? (
              <Marked changes={changes} isLeft={side === 0} />
            ) : (
              value && <Markdown text={textOf(value, 'reply')} />
            )}
          </article>
        );
      })}
    </div>
  );
}

function Marked({ changes, isLeft }: { changes: Change[]; isLeft: boolean }): ReactElement {
  return (
    <p className="marked">
      {changes.map(({ added, removed, value }, index) => {
        if (removed) return isLeft && <del key={index}>{value}</del>;
        return added ? !isLeft && <ins key={index}>{value}</ins> : value;
      })}
    </p>
  );
}

function textOf({ steps }: TurnDetail, type: 'prompt' | 'reply'): string {
  return steps.flatMap((step) => (step.type === type ? step.text : [])).join('\n\n');
}
