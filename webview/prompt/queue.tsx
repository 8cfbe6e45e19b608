import type { ReactElement } from 'react';
import { count } from '../core/words';
import { takeBack } from '../state/prompt';
import { act, useNavigator } from '../state/store';
import { Icon, IconButton } from '../ui/icon';

/** The prompts that wait for the reply to end. */
export function Queue(): ReactElement | null {
  const queue = useNavigator(({ session }) => session?.queue);
  const isPaused = useNavigator(({ session }) => session?.isQueuePaused);
  const takesSteers = useNavigator(({ session }) =>
    session?.runs.some((run) => !run.isInCopy && run.takesSteers),
  );
  if (!queue?.length) return null;
  return (
    <div className="queue" role="group" aria-label="Queue">
      <p className="quiet" role="status">
        <Icon name={isPaused ? 'debug-pause' : 'clock'} />
        {count(queue.length, 'prompt')} queued{isPaused && ', and paused'}
        {isPaused && (
          <button className="link" onClick={() => act({ type: 'resumeQueue' })}>
            Resume
          </button>
        )}
      </p>
      <ol>
        {queue.map(({ id, isSteering, ...draft }) => (
          <li key={id}>
            <span dir="auto" title={draft.text}>
              {draft.text}
            </span>
            {draft.attachments.length > 0 && (
              <span className="quiet">{count(draft.attachments.length, 'attachment')}</span>
            )}
            {isSteering ? (
              <span className="quiet">Sent: it is read at the next step</span>
            ) : (
              <>
                {takesSteers && (
                  <button
                    className="link"
                    title="Send it into the running turn"
                    onClick={() => act({ type: 'steer', id })}
                  >
                    Send now
                  </button>
                )}
                <IconButton icon="edit" name="Edit" onClick={() => takeBack(id, draft)} />
                <IconButton icon="close" name="Remove" onClick={() => act({ type: 'unqueue', id })} />
              </>
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}
