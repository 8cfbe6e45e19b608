import type { ReactElement } from 'react';
import { act, useNavigator } from '../state/store';
import { Icon } from '../ui/icon';

/** Why this session's folder may not be the one to work in, and the click that gives it another. */
export function FolderNote(): ReactElement | null {
  const company = useNavigator(({ setup, session }) => (session?.runs.length ? undefined : setup?.company));
  const isElsewhere = useNavigator(({ session }) => session?.isElsewhere && !session.isSample);
  if (!isElsewhere && company === undefined) return null;
  return (
    <p className="destination obstacle" role="status">
      <Icon name="info" />
      <span>
        {isElsewhere
          ? 'This session began in another folder, so it can change no file here.'
          : `“${company}” is at work in this folder.`}
      </span>
      <button
        className="link"
        onClick={() => act(isElsewhere ? { type: 'fork', here: true, turn: '' } : { type: 'worktree' })}
      >
        {isElsewhere ? 'Fork into this folder' : 'Use a worktree'}
      </button>
    </p>
  );
}
