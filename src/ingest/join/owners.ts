import type { HandBackOrigin } from '../../formats/reader';
import type { SessionStore } from '../../sessions/session-store';
import type { CatalogRow } from '../../store/catalog-row';
import { importedSessionId } from '../import/ids';
/** Which session handed each of the agents' sessions its history, or ran it. The journals and the files say it all. */
export class Owners {
  private readonly byRun = new Map<string, string>();

  constructor(
    private readonly store: SessionStore,
    rows: CatalogRow[],
  ) {
    for (const row of rows)
      for (const { agent, id } of row.agentSessions) this.byRun.set(`${agent} ${id}`, row.id);
  }

  static async in(store: SessionStore): Promise<Owners> {
    return new Owners(store, await store.rows());
  }

  /** The owner may be gone. A session that has a journal under its own id stays a session of its own. */
  of({ agent, id, origin }: { agent: string; id: string; origin?: HandBackOrigin }): string | undefined {
    const ownerId = origin?.sessionId ?? this.byRun.get(`${agent} ${id}`);
    return ownerId === undefined || this.store.has(importedSessionId(agent, id)) ? undefined : ownerId;
  }
}
