// Stored sessions and other agents', grouped the same for the Sessions view and the pickers.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Command } from '../../api/commands';
import type { Surroundings } from '../../formats/reader';
import type { KnownSession } from '../../ingest/found/every-session';
import { projectOf } from '../../ingest/found/project';
import { paced } from '../../store/pace';
import { previewOf } from '../../tree/text';
import { settings } from '../settings';
import type { Window } from '../window/window';
import { type Group, nest, type SessionItem } from './item';
import { OTHER_WORKSPACES } from './sections';

const GROUPS = ['This workspace', OTHER_WORKSPACES, 'Archived'] as const;

export interface Arrangement {
  /** The name of the one agent to show. */
  agentName?: string;
  /** By id, the times to sort by. It gains those of new sessions, so that rows stay where they are. */
  heldTimes?: Map<string, number>;
}

export const agentNameOf = ({ agentName }: KnownSession): string => agentName ?? 'Coppice';

export class SessionDirectory {
  constructor(private readonly window: Window) {}

  async sessions(waitMs?: number): Promise<KnownSession[]> {
    const { listEverySession } = await import('../../ingest/found/every-session');
    const options = { maxSessions: settings.maxSessions(), waitMs };
    return listEverySession(this.window.engine.store, this.surroundings(), options);
  }

  /** How many files the list still lacks, after `sessions` has run out of patience. */
  async unread(): Promise<number> {
    const { Survey } = await import('../../ingest/found/survey');
    return this.surroundings() ? Survey.of(this.window.engine.store.home).unread : 0;
  }

  async changeStamp(listed: KnownSession[]): Promise<string> {
    const { changeStampOf } = await import('../../ingest/found/change-stamp');
    return changeStampOf(this.window.engine.store.home, this.surroundings(), listed);
  }

  async groups(sessions?: KnownSession[], { agentName, heldTimes }: Arrangement = {}): Promise<Group[]> {
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
    const isInProject = await projectOf(folders);
    const groups = GROUPS.map((name, index): Group => ({ name, items: [], isInCopy: index > 0 }));
    const [here, elsewhere, archived] = groups;
    for await (const session of paced(sessions ?? (await this.sessions()))) {
      if (agentName !== undefined && agentNameOf(session) !== agentName) continue;
      const { id, workspace, agent, stored, updatedAt } = session;
      // Of those with no folder, an account's chats belong to no workspace, and one begun here to any.
      const isHere = workspace === null ? agent === undefined : isInProject(workspace);
      const group = stored?.archived ? archived : isHere ? here : elsewhere;
      if (heldTimes && !heldTimes.has(id)) heldTimes.set(id, updatedAt);
      const item = this.itemOf(session, heldTimes?.get(id) ?? updatedAt);
      group?.items.push(item);
      if (group && item.isCurrent) group.isInCopy = false;
    }
    if (elsewhere && here?.items.length === 0) elsewhere.isInCopy = false;
    return groups
      .filter(({ items }) => items.length > 0)
      .map((group) => ({ ...group, items: nest(group.items) }));
  }

  private surroundings(): Surroundings | undefined {
    return settings.findOtherAgents() ? this.window.engine.host.surroundings() : undefined;
  }

  private itemOf(session: KnownSession, rank: number): SessionItem {
    const { id, title, updatedAt, workspace, agentName, stored, source } = session;
    const { holder, error, damaged, forkedFrom, pinned } = stored ?? {};
    const {
      current,
      engine: { store, host },
    } = this.window;
    const isCurrent = current.session?.id === id;
    const isHeldElsewhere = holder && !(holder.pid === process.pid && store.isOpen(id));
    const notes = [
      agentName,
      // A fork starts with its source's title.
      forkedFrom && `fork ${id}`,
      isCurrent && 'open here',
      isHeldElsewhere && `held by ${previewOf(holder.name)}`,
      workspace !== null && workspace !== host.workspace && previewOf(basename(workspace)),
      error ?? (damaged && 'damaged'),
    ].filter((note) => typeof note === 'string');
    const kind = !stored ? 'eye' : pinned ? 'pinned' : forkedFrom ? 'repo-forked' : 'comment-discussion';
    const icon = error || damaged ? 'warning' : isHeldElsewhere ? 'lock' : kind;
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
    };
  }
}
