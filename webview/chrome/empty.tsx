import type { ReactElement, ReactNode } from 'react';
import { act } from '../state/store';
import { Button } from '../ui/toolkit';

export function NoSession(): ReactElement {
  return (
    <Empty title="No session is open">
      <p>
        Ask <code>@coppice</code> something in the chat, or open a session of yours, from Coppice or from
        another agent. Every turn appears here, and you can branch from any of them.
      </p>
      <div className="buttons">
        <Button onClick={() => act({ type: 'chat' })}>Open the chat</Button>
        <Button appearance="secondary" onClick={() => act({ type: 'resume' })}>
          Resume a session…
        </Button>
        <Button appearance="secondary" onClick={() => act({ type: 'sample' })}>
          Explore the sample
        </Button>
      </div>
    </Empty>
  );
}

export function NoTurns(): ReactElement {
  return (
    <Empty title="No turns yet">
      <p>
        Ask <code>@coppice</code> something in the chat, and the tree starts here.
      </p>
      <Button onClick={() => act({ type: 'chat' })}>Open the chat</Button>
    </Empty>
  );
}

function Empty({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className="empty">
      <svg className="shape" width="88" height="104" aria-hidden>
        <path className="lines" d="M14 12v6q0 10 10 10h40q10 0 10 10v4M14 42v6q0 10 10 10h10q10 0 10 10v24" />
        <path className="dots" d="M74 42h0M44 72h0M44 94h0" />
        <path className="lines on-path" d="M14 12v70" />
        <path className="dots on-path" d="M14 12h0M14 42h0" />
        <path className="dots halo" d="M14 82h0" />
        <path className="dots leaf" d="M14 82h0" />
      </svg>
      <h2>{title}</h2>
      {children}
    </div>
  );
}
