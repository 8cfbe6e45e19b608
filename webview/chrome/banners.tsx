import type { ReactElement } from 'react';
import { count } from '../core/words';
import { act, useNavigator } from '../state/store';
import { Disclosure } from '../ui/disclosure';
import { Icon } from '../ui/icon';
import { Paged } from '../ui/paged';
import { Button } from '../ui/toolkit';
import { Banner } from './banner';
import { CopyBanner } from './copy-banner';
import { LatestSession } from './latest-session';

/** What is unusual about this session. */
export function Banners(): ReactElement | null {
  const session = useNavigator((state) => state.session);
  const leaf = useNavigator((state) => state.outline.leaf);
  if (!session) return null;
  const { access, isSample, warnings } = session;
  const fork = leaf && (
    <Button appearance="secondary" onClick={() => act({ type: 'fork', turn: '' })}>
      Fork
    </Button>
  );
  return (
    <>
      {access.type === 'held' && (
        <Banner
          icon="lock"
          text={`Read-only: ${access.holder} holds this session. You are following it live.`}
        >
          {fork}
          <Button onClick={() => act({ type: 'takeOver' })}>Take over</Button>
        </Banner>
      )}
      {access.type === 'read-only' && <Banner icon="lock" text={`Read-only: ${access.reason}`} />}
      {access.type === 'deleted' && (
        <Banner icon="trash" text="This session was deleted in another window. It is in the trash.">
          {fork}
          <Button onClick={() => act({ type: 'undelete', sessionId: session.id })}>Restore</Button>
        </Banner>
      )}
      {access.type === 'followed' && (
        <Banner
          icon="eye"
          text="Following another agent’s session. Its file is never changed: your first branch, label or prompt imports it."
        />
      )}
      {session.isInWorktree && (
        <Banner icon="git-branch" text="This session works in a worktree of its own.">
          <Button appearance="secondary" onClick={() => act({ type: 'finish' })}>
            Finish…
          </Button>
        </Banner>
      )}
      <CopyBanner />
      {isSample && (
        <Banner
          icon="beaker"
          text="This is a sample. Point at a turn to branch, fork or rewind; nothing is ever lost."
        >
          <LatestSession />
          <Button appearance="secondary" onClick={() => act({ type: 'new' })}>
            Start your own
          </Button>
        </Banner>
      )}
      {warnings.length > 0 && (
        <Disclosure
          className="warnings"
          summary={
            <>
              <Icon name="warning" />
              {count(warnings.length, 'warning')} from reading this session
            </>
          }
        >
          <div tabIndex={0} role="group" aria-label="Warnings">
            <Paged total={warnings.length} size={50}>
              {(index) => <p key={index}>{warnings[index]}</p>}
            </Paged>
          </div>
        </Disclosure>
      )}
    </>
  );
}
