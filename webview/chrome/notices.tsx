import { type ReactElement, type ReactNode, useEffect } from 'react';
import type { Outcome } from '../../src/views/graph/protocol';
import { nameOf } from '../core/words';
import { act, setState, useGraph } from '../state/store';
import { Icon, IconButton } from '../ui/icon';
import { Button } from '../ui/toolkit';

const READING_MS = 8000;

/** What is being asked of the user, or else what the last action did. */
export function Notices(): ReactElement {
  const armed = useGraph((state) => state.session?.armed);
  const comparing = useGraph(({ outline, comparingId }) => outline.get(comparingId));
  const outcome = useGraph((state) => state.outcome);
  return (
    <div className="notices" aria-live="polite">
      {outcome && <OutcomeNotice outcome={outcome} />}
      {comparing && (
        <Notice icon="diff" text={`Choose the turn to compare with ${nameOf(comparing).toLowerCase()}.`}>
          <Button appearance="secondary" onClick={() => setState({ comparingId: null })}>
            Cancel
          </Button>
        </Notice>
      )}
      {armed && (
        <Notice icon="discard" text={armed.message} className="armed">
          <Button onClick={() => act({ type: 'confirm', token: armed.token })}>Confirm</Button>
          <Button appearance="secondary" onClick={() => act({ type: 'disarm' })}>
            Cancel
          </Button>
        </Notice>
      )}
    </div>
  );
}

function OutcomeNotice({ outcome }: { outcome: Outcome }): ReactElement {
  const { message, failed, offers } = outcome;
  useEffect(() => {
    // Backticks hold something to type, which needs longer than reading.
    if (outcome.failed || outcome.offers.length > 0 || outcome.message.includes('`')) return undefined;
    const timer = setTimeout(() => setState({ outcome: null }), READING_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <Notice icon={failed ? 'error' : 'check'} text={message}>
      {offers.map((name, offer) => (
        <Button key={name} appearance="secondary" onClick={() => act({ type: 'accept', offer })}>
          {name}
        </Button>
      ))}
      <IconButton icon="close" name="Dismiss" onClick={() => setState({ outcome: null })} />
    </Notice>
  );
}

interface NoticeProps {
  icon: string;
  text: string;
  className?: string;
  children: ReactNode;
}

function Notice({ icon, text, className = '', children }: NoticeProps): ReactElement {
  return (
    <div className={`notice floating ${className}`}>
      <Icon name={icon} />
      <p>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>
      <div className="buttons">{children}</div>
    </div>
  );
}
