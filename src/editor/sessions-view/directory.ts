// Stored sessions and other agents', grouped the same for the Sessions view and the pickers.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Command } from '../../api/commands';
import { nameOfAgent, STATE_WORDS } from '../../api/wording/status';
import type { Surroundings } from '../../formats/reader';
import type { KnownSession } from '../../ingest/found/every-session';
import { paced } from '../../store/pace';
import type { StateNote } from '../../store/states';
import { previewOf } from '../../tree/text';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import { agentFolders, settings } from '../settings';
import type { Window } from '../window/window';
import { type Group, nest, type SessionItem } from './item';
import { OTHER_WORKSPACES } from './sections';

const GROUPS = ['Needs you', 'This workspace', OTHER_WORKSPACES, 'Archived'] as const;

const STATE_ICONS = {
  waiting: 'bell-dot',
  failed: 'error',
  unread: 'circle-filled',
  running: 'loading~spin',
  idle: 'check',
};

export interface Arrangement {
  /** The name of the one agent to show. */
  agentName?: string;
  /** By id, the times to sort by. It gains those of new sessions, so that rows stay where they are. */
  heldTimes?: Map<string, number>;
}

export const agentNameOf = ({ agent }: KnownSession): string => (agent ? nameOfAgent(agent) : 'Coppice');

export class SessionDirectory {
  constructor(private readonly window: Window) {}

  async sessions(waitMs?: number): Promise<KnownSession[]> {
    const { listEverySession } = await import('../../ingest/found/every-session');
    const options = { maxSessions: settings.maxSessions(), waitMs };
    return listEverySession(this.window.engine.store, this.surroundings(), options);
  }

  /** How many files the list still lacks, after `sessions` has run out of patience. */
  async unread(): Promise<number> {
    const { TranscriptSurvey } = await import('../../ingest/found/survey');
    return this.surroundings() ? TranscriptSurvey.of(this.window.engine.store.home).unread : 0;
  }

  async changeStamp(listed: KnownSession[]): Promise<string> {
    const { changeStampOf } = await import('../../ingest/found/change-stamp');
    return changeStampOf(this.window.engine.store.home, this.surroundings(), listed);
  }

  /** Of those with no folder, an account's chats belong to no workspace, and one begun here to any. */
  async inProject(): Promise<(session: KnownSession) => boolean> {
    const [{ inProjectOf, learnProject }, { home }] = [
      await import('../../workspace/projects'),
      this.window.engine.store,
    ];
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
    for (const folder of folders) await learnProject(home, folder);
    const isInProject = inProjectOf(home, folders);
    return (session) => (session.workspace === null && session.agent === undefined) || isInProject(session);
  }

  async groups(sessions?: KnownSession[], { agentName, heldTimes }: Arrangement = {}): Promise<Group[]> {
    const all = sessions ?? (await this.sessions());
    const { needsUser, statesOf, urgencyOf } = await import('../../features/status/status');
    const [isHere, states] = [await this.inProject(), await statesOf(this.window.engine.store.home, all)];
    const groups = GROUPS.map((name, index): Group => ({ name, items: [], isClosed: index > 1 }));
    const [urgent, here, elsewhere, archived] = groups;
    for await (const session of paced(all)) {
      if (agentName !== undefined && agentNameOf(session) !== agentName) continue;
      const [{ id, stored, updatedAt }, note] = [session, states.get(session.id)];
      const isUrgent = note !== undefined && needsUser(note) && isHere(session);
      const group = isUrgent ? urgent : stored?.archived ? archived : isHere(session) ? here : elsewhere;
      if (heldTimes && !heldTimes.has(id)) heldTimes.set(id, updatedAt);
      const item = this.itemOf(
        session,
        isUrgent ? -urgencyOf(note) : (heldTimes?.get(id) ?? updatedAt),
        note,
      );
      group?.items.push(isUrgent ? { ...item, sourceId: undefined } : item);
      if (group && item.isCurrent) group.isClosed = false;
    }
    if (elsewhere && here?.items.length === 0 && urgent?.items.length === 0) elsewhere.isClosed = false;
    return groups
      .filter(({ items }) => items.length > 0)
      .map((group) => ({ ...group, items: nest(group.items) }));
  }

  private surroundings(): Surroundings | undefined {
    return agentFolders(this.window.engine.host);
  }

  private itemOf(session: KnownSession, rank: number, note: StateNote | undefined): SessionItem {
    const { id, title, updatedAt, workspace, stored, source, isKept } = session;
    const { holder, error, damaged, forkedFrom, pinned } = stored ?? {};
    const {
      current,
      engine: { store, host },
    } = this.window;
    const isCurrent = current.session?.id === id;
    const isHeldElsewhere = holder && !(holder.pid === process.pid && store.isOpen(id));
    const agent = stored?.lastAgent ?? session.agent;
    const notes = [
      agent && previewOf(nameOfAgent(agent), 24),
      stored && taskFolderOf(store.home, id) ? 'worktree' : (stored?.branch ?? source?.branch),
      isCurrent && 'open here',
      isHeldElsewhere && `held by ${previewOf(holder.name)}`,
      workspace !== null && workspace !== host.workspace && previewOf(basename(workspace)),
      error ?? (damaged && 'damaged'),
    ].filter((note) => typeof note === 'string');
    const kind = pinned
      ? 'pinned'
      : forkedFrom
        ? 'repo-forked'
        : stored || isKept
          ? 'comment-discussion'
          : 'eye';
    const icon = note
      ? STATE_ICONS[note.state]
      : error || damaged
        ? 'warning'
        : isHeldElsewhere
          ? 'lock'
          : kind;
    const open: Command = source
      ? { type: 'follow', sessionId: id, path: source.path }
      : { type: 'resume', target: id };
    const sourceId = forkedFrom?.sessionId;
    const place = { workspace, agentName: agentNameOf(session) };
    return {
      id,
      title,
      icon,
      ...place,
      updatedAt,
      rank,
      isCurrent,
      open,
      sourceId,
      forks: [],
      stored,
      notes,
      state: note && STATE_WORDS[note.state],
      outcome: note?.detail ?? stored?.outcome,
    };
  }
}
