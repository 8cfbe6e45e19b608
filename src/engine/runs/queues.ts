// Prompts that wait for a reply to end. They are in the journal, but only this process's own are sent unasked.
import type { Agent } from '../../agents/agent';
import type { Session } from '../../sessions/session';
import type { Draft } from '../../tree/draft';
import type { SessionTree } from '../../tree/tree';

/** Its id is that of the entry which it becomes, so a crash can neither lose it nor send it twice. */
export type Queued = Draft & { id: string };

/** Who answers in a session, as the host that queued would say. */
export type AgentOf = ((session: Session) => Promise<Agent>) | undefined;

export function queueOf(tree: SessionTree): Queued[] {
  const drafts = new Map(tree.entriesOf('queue').map(({ promptId, draft }) => [promptId, draft]));
  return [...drafts].flatMap(([id, draft]) => (draft && !tree.has(id) ? { ...draft, id } : []));
}

/** Which sessions' queues go on by themselves. Any other is paused, as every one is after a reload. */
export class PromptQueues {
  private readonly going = new Map<string, AgentOf>();

  constructor(private readonly sendNext: (sessionId: string, agent: AgentOf) => void) {}

  isPaused({ id }: Pick<Session, 'id'>): boolean {
    return !this.going.has(id);
  }

  resume(session: Session, agent: AgentOf): void {
    this.going.set(session.id, agent);
    session.changes.fire();
    this.goOn(session);
  }

  pause(session: Session): void {
    if (this.going.delete(session.id)) session.changes.fire();
  }

  goOn(session: Session): void {
    if (queueOf(session.tree).length === 0) this.pause(session);
    else if (!this.isPaused(session) && !session.run) this.sendNext(session.id, this.going.get(session.id));
  }
}
