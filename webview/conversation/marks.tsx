import type { ReactElement } from 'react';
import type { BisectResult, Mark } from '../../src/api/page/views';
import { MARK_ICONS } from '../core/words';
import { act } from '../state/store';
import { Icon } from '../ui/icon';
import { Button } from '../ui/toolkit';

/** Changes of the files that the turn did not make. Each opens its diff. */
export function Marks({ marks, turnId }: { marks: Mark[]; turnId: string }): ReactElement | false {
  return (
    marks.length > 0 && (
      <div className="marks">
        {marks.map(({ snapshotId, by, text, isBefore }) => (
          <button
            key={snapshotId + by}
            title="Open the diff"
            onClick={() => act({ type: 'diff', turn: turnId, mark: { snapshotId, by } })}
          >
            <Icon name={MARK_ICONS[by]} />
            {isBefore ? text : `Meanwhile: ${text}`}
          </button>
        ))}
      </div>
    )
  );
}

export function BisectView({ command, message, offers }: BisectResult): ReactElement {
  return (
    <section className="bisect" aria-label="Bisect">
      <h3>
        <Icon name="search" />
        Bisect <code>{command}</code>
      </h3>
      <p>{message}</p>
      <div className="buttons">
        {offers.map(({ title, command }) => (
          <Button key={title} appearance="secondary" onClick={() => act(command)}>
            {title}
          </Button>
        ))}
      </div>
    </section>
  );
}
