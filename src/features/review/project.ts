// The steps of every recent session of a project, whichever agent ran it and wherever.
import type { Services } from '../../engine/command';
import { catchUpFiles } from '../../engine/files/catch-up';
import { ownFolder } from '../../engine/host';
import { tryCatchUp, unreadable } from '../../ingest/found/catch-up';
import type { KnownSession } from '../../ingest/found/every-session';
import { versionOf } from '../../ingest/found/naming';
import { withKnownSession } from '../../ingest/open';
import { type Blobs, MemoryBlobs } from '../../store/blobs';
import { DAY_MS } from '../../tree/durations';
import { causeOf } from '../../tree/errors';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { inProjectOf } from '../../workspace/projects';
import { type SessionSteps, stepsOf } from './steps';

/** Work that has lain unreviewed for longer than this is in its own session's review only. */
const REVIEW_DAYS = 14;

/** It reads a session again only when that has changed. */
export class ProjectSteps {
  private readonly known = new Map<string, { version: string; steps: SessionSteps | undefined }>();

  constructor(private readonly engine: Services) {}

  /** With an id, that session alone, however old. */
  async read(
    sessions: KnownSession[],
    onlyId: string | undefined,
    onProblem: (problem: string) => void,
  ): Promise<SessionSteps[]> {
    const { store, host } = this.engine;
    const since = Date.now() - REVIEW_DAYS * DAY_MS;
    const isHere = inProjectOf(store.home, host.workspace === null ? [] : [host.workspace]);
    const wanted = sessions.filter((it) =>
      onlyId === undefined ? it.updatedAt > since && isHere(it) : it.id === onlyId,
    );
    for (const id of this.known.keys()) if (!wanted.some((it) => it.id === id)) this.known.delete(id);

    for (const session of wanted) {
      const version = `${versionOf(session)} ${taskFolderOf(store.home, session.id)?.root}`;
      // One that is open follows its agent's file by itself.
      const hasGrown = !store.isOpen(session.id) && (await tryCatchUp(store, session, onProblem));
      if (!hasGrown && this.known.get(session.id)?.version === version) continue;
      const steps = await withKnownSession(store, session, async (open) => {
        const root = ownFolder(host, open);
        if (root === undefined) return undefined;
        await catchUpFiles(this.engine, open);
        return stepsOf(open, root);
      }).catch((error: unknown) => void onProblem(unreadable(session.id, causeOf(error))));
      this.known.set(session.id, { version, steps });
    }
    return wanted
      .flatMap(({ id }) => this.known.get(id)?.steps ?? [])
      .map((it) =>
        onlyId === undefined ? { ...it, steps: it.steps.filter(({ time }) => time > since) } : it,
      );
  }
}

/** Sessions that have no journal hold their contents in memory, each its own. */
export function blobsOf(sessions: SessionSteps[], stored: Blobs): MemoryBlobs {
  const sources = [...sessions.map(({ blobs }) => blobs).filter((it) => it instanceof MemoryBlobs), stored];
  return new MemoryBlobs({
    put: (bytes) => stored.put(bytes),
    async find(hash) {
      for (const source of sources) {
        const bytes = await source.find(hash);
        if (bytes) return bytes;
      }
      return undefined;
    },
  });
}
