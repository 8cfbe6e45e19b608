// What one agent may recall: which sessions, which of their turns, and all of it masked.
import { notedWork } from '../../engine/authorship/work';
import { folderFrom } from '../../engine/host';
import { fatesOf } from '../../features/commits/fates';
import { type Excerpt, Excerpts } from '../../features/share/excerpts';
import type { Surroundings } from '../../formats/reader';
import { listCaughtUp } from '../../ingest/found/catch-up';
import type { KnownSession } from '../../ingest/found/every-session';
import { withKnownSession } from '../../ingest/open';
import { sameFolder } from '../../sessions/listing';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { attemptOf } from '../../tree/attempts';
import { CoppiceError } from '../../tree/errors';
import { folderOfTurn } from '../../tree/session-facts';
import { previewOf } from '../../tree/text';
import type { SessionTree } from '../../tree/tree';
import type { Node, Turn } from '../../tree/turns';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { repositoryAround } from '../../workspace/git/layout';
import { real } from '../../workspace/paths';
import { inProjectAround } from '../../workspace/projects';

export interface Asker {
  store: SessionStore;
  /** Its `workspace` is the user's folder. */
  surroundings: Surroundings;
  /** Where the agent works: there, or in a copy. */
  folder: string;
  isEverywhere: boolean;
}

/** It lasts for one question. */
export class Reach {
  private readonly excerpts: Excerpts;

  private constructor(
    readonly asker: Asker,
    readonly sessions: KnownSession[],
  ) {
    this.excerpts = new Excerpts({ home: asker.surroundings.home, keepsHome: true });
  }

  static async of(asker: Asker): Promise<Reach> {
    const { store, surroundings, isEverywhere } = asker;
    const all = await listCaughtUp(store, surroundings, () => undefined);
    return new Reach(
      asker,
      isEverywhere ? all : all.filter(await inProjectAround(store.home, surroundings.workspace)),
    );
  }

  /** By an id or its start. With none, it is the one that runs in the asker's folder, or else the latest. */
  async open<T>(
    name: string | undefined,
    work: (session: Session, known: KnownSession) => Promise<T>,
  ): Promise<T> {
    const matches = this.sessions.filter(({ id }) => name !== undefined && id.startsWith(name));
    const known =
      name === undefined
        ? await this.own()
        : (matches.find(({ id }) => id === name) ?? (matches.length === 1 && matches[0]));
    if (!known)
      throw new CoppiceError(
        `This project has no session “${previewOf(name ?? '')}”. Take an id from a search.`,
      );
    return withKnownSession(this.asker.store, known, (session) => work(session, known));
  }

  /** An attempt must not copy from the others of its race. */
  isRival(tree: SessionTree, turn: Turn): boolean {
    const attempt = attemptOf(turn);
    const own =
      attempt &&
      tree.turns
        .map(attemptOf)
        .find((it) => it?.folder === this.asker.folder && it.raceId === attempt.raceId);
    return own !== undefined && own.way !== attempt?.way;
  }

  masked(session: Session, nodes: Node[]): Promise<Excerpt> {
    return this.excerpts.of(session, nodes, this.folderOf(session));
  }

  /** Gives what has become of a turn, in words. Git is asked only in the asker's own project. */
  async outcomesIn(session: Session, known: KnownSession): Promise<(turn: Turn) => string> {
    const folder = this.folderOf(session);
    const work = await notedWork(this.asker.store, known, folder);
    const fates = folder === undefined ? undefined : await fatesOf(folder, work).catch(() => undefined);
    return ({ id }) => {
      const { discarded, hasFailedCheck, files = [] } = work.find(({ turnId }) => turnId === id) ?? {};
      const { state, commits = [], isOffDisk } = fates?.get(id) ?? {};
      const said = [
        discarded,
        hasFailedCheck && 'failed its check',
        commits.length > 0 && `committed in ${commits.map((it) => it.id.slice(0, 7)).join(', ')}`,
        state === 'uncommitted' && 'on disk, not committed',
        isOffDisk && state !== 'uncommitted' && !discarded && 'its lines are gone from the files',
        files.length === 0 && 'changed no file',
      ];
      return said.filter(Boolean).join('; ') || 'what became of its changes is not known';
    };
  }

  private folderOf(session: Session): string | undefined {
    const { store, surroundings } = this.asker;
    const top = repositoryAround(real(surroundings.workspace)) ?? surroundings.workspace;
    const folder = folderFrom(top, session) ?? folderFrom(surroundings.workspace, session);
    return folder && (taskFolderOf(store.home, session.id)?.root ?? folder);
  }

  private async own(): Promise<KnownSession | undefined> {
    const { store, folder } = this.asker;
    for (const known of this.sessions) {
      const { runningTurnId = [], copyTurnIds = [] } = known.stored?.holder ?? {};
      const running = [runningTurnId, copyTurnIds].flat();
      const isHere = ({ tree, header }: Session): boolean =>
        running.some((id) =>
          sameFolder(attemptOf(tree.turn(id))?.folder ?? folderOfTurn(header, tree.turn(id)), folder),
        );
      if (running.length > 0 && (await withKnownSession(store, known, isHere))) return known;
    }
    return this.sessions[0];
  }
}
