import { type ReactElement, type ReactNode, useEffect } from 'react';
import type { Notice as Told } from '../../src/api/page/views';
import { nameOf } from '../core/words';
import { act, setState, useNavigator } from '../state/store';
import { Icon, IconButton } from '../ui/icon';
import { Button } from '../ui/toolkit';

const READING_MS = 8000;

/** What is being asked of the user, or else what the last action did. */
export function Notices(): ReactElement {
  const armed = useNavigator((state) => state.session?.armed);
  const comparing = useNavigator(({ outline, comparingId }) => outline.get(comparingId));
  const notice = useNavigator((state) => state.notice);
  return (
    <div className="notices" aria-live="polite">
      {notice && <Outcome notice={notice} />}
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
          <Button appearance="secondary" onClick={() => act({ type: 'cancel' })}>
            Cancel
          </Button>
        </Notice>
      )}
    </div>
  );
}

function Outcome({ notice }: { notice: Told }): ReactElement {
  const { message, failed } = notice;
  // The prompt box has this offer, just below.
  const offers = notice.offers.filter(({ command }) => !(command.type === 'fork' && command.here));
  useEffect(() => {
    // Backticks hold something to type, which needs longer than reading.
    if (notice.failed || notice.offers.length > 0 || notice.message.includes('`')) return undefined;
    const timer = setTimeout(() => setState({ notice: null }), READING_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <Notice icon={failed ? 'error' : 'check'} text={message}>
      {offers.map(({ title, command }) => (
        <Button key={title} appearance="secondary" onClick={() => act(command)}>
          {title}
        </Button>
      ))}
      <IconButton icon="close" name="Dismiss" onClick={() => setState({ notice: null })} />
    </Notice>
  );
}

const withCode = (line: string): ReactNode[] =>
  line.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

interface NoticeProps {
  icon: string;
  text: string;
  className?: string;
  children: ReactNode;
}

function Notice({ icon, text, className = '', children }: NoticeProps): ReactElement {
  return (
    <div className={`notice ${className}`}>
      <Icon name={icon} />
      <div className="notice-text">
        {text.split('\n').map((line, index) => (
          <p key={index}>{withCode(line)}</p>
        ))}
      </div>
      <div className="buttons">{children}</div>
    </div>
  );
}
