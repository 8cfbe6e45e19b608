import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { markIn } from '../../formats/claude-code/identity';
import { stateOf } from '../../formats/source/file-state';
import type { Session } from '../../sessions/session';
import type { SessionStore } from '../../sessions/session-store';
import { noteHandBack, type SourceNote, sourceNotes, sourceStampOf } from './source-notes';
import { takeInNew } from './take-in-new';

/** Keeps a stored session up with the files that it grows from: its source, and its hand-backs. */
export class NotedSources {
  /** A file that fails is tried again when it has changed. */
  private readonly tried = new Map<string, string | undefined>();
  private readonly unrelated = new Set<string>();

  constructor(
    private readonly store: SessionStore,
    private readonly session: Session,
    private readonly onRead: (path: string) => Promise<void>,
  ) {}

  async catchUp(): Promise<void> {
    const { store, session } = this;
    const followed = session.followedFile;
    const notes = await sourceNotes(store.home, session.id);
    const behind = notes
      .filter(({ path, reading }) => reading?.stamp !== sourceStampOf(path))
      .map(({ path }) => path);
    for (const path of new Set([...(followed ? [followed] : []), ...behind])) {
      if (!this.hasChanged(path)) continue;
      session.importWarnings = (await takeInNew(store, session, path)).warnings;
      await this.onRead(path);
    }
    const handBacks = notes.filter(({ isHandBack }) => isHandBack);
    for (const folder of new Set(handBacks.map(({ path }) => dirname(path)))) {
      if (this.hasChanged(folder)) await this.noteCopies(folder, handBacks);
    }
  }

  private hasChanged(path: string): boolean {
    const [before, now] = [this.tried.get(path), sourceStampOf(path)];
    this.tried.set(path, now);
    return now !== undefined && now !== before;
  }

  /** Claude Code may go on in a copy beside the file that it resumed. */
  private async noteCopies(folder: string, handBacks: SourceNote[]): Promise<void> {
    const noted = handBacks.map(({ path }) => path);
    const since = Math.min(
      ...noted.map((path) => statSync(path, { throwIfNoEntry: false })?.birthtimeMs ?? Infinity),
    );
    for (const name of await readdir(folder)) {
      const path = join(folder, name);
      if (!name.endsWith('.jsonl') || noted.includes(path) || this.unrelated.has(path)) continue;
      if ((stateOf(path)?.updatedAt ?? 0) < since) continue;
      const { mark, isTooEarly } = await markIn(path);
      if (mark?.sessionId === this.session.id) await noteHandBack(this.store.home, this.session.id, path);
      else if (isTooEarly) this.tried.delete(folder);
      else this.unrelated.add(path);
    }
  }
}
