// What the engine needs of the program that it runs in, and the folder that follows from that.
import { existsSync, realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import type { AgentDirectory, Folder } from '../agents/agent';
import type { Surroundings } from '../formats/reader';
import { sameFolder } from '../sessions/listing';
import type { Session } from '../sessions/session';
import { CoppiceError } from '../tree/errors';
import { lastTalkedAt, projectNamedBy } from '../tree/session-facts';
import { taskFolderOf } from '../workspace/copies/task-folder';
import { repositoryAround, worktreesOf } from '../workspace/git/layout';
import { pathWithin, real } from '../workspace/paths';
import { twinFinder } from '../workspace/projects';
import type { PlannedChange } from './files/plan/types';
import type { Allowed } from './runs/approvals';
import type { SessionOptions } from './runs/runs';

/** What the editor, or the command line, knows and the engine does not. */
export interface Host {
  /** The folder that is open. */
  workspace: string | null;
  isTrusted(): boolean;
  surroundings(): Surroundings;
  agents: AgentDirectory;
  /** Without it, files change only on a command of their own. */
  files?: FileDialogs;
  /** Where “Allow for this session” is kept, if that should outlast the process. */
  allowed?: Allowed;
  options?: SessionOptions;
  /** Whoever sends a prompt reads its reply, so that none is left unread. */
  printsReplies?: boolean;
}

export type FilePolicy = 'ask' | 'always' | 'never';

export interface FileDialogs {
  policy(): FilePolicy;
  isUnsaved(absolutePath: string): Promise<boolean>;
  /** Undefined when the user backs out. */
  ask(question: {
    plan: PlannedChange[];
    when: string;
    otherBranch?: string;
  }): Promise<'bring' | 'overwrite' | 'leave' | undefined>;
}

/** The folder that an agent works in for a session, or for a new one. */
export function folderFor(host: Host, session: Session | undefined): Folder | undefined {
  const own = session && folderFrom(host.workspace, session);
  const root = own ?? host.workspace;
  if (root === null) return undefined;
  if (!host.isTrusted()) return { root, standing: 'untrusted' };
  const task = session && own && taskFolderOf(session.home, session.id);
  if (task) return { root: task.root, standing: 'own', origin: task.original };
  return { root, standing: !session || own ? 'own' : 'other' };
}

/** Where a session works for someone who has `here` open, if it may: there, below it, or in a worktree of it. */
export function folderFrom(here: string | null, session: Session): string | undefined {
  const { home, header, tree } = session;
  const { workspace } = header;
  if (here !== null && sameFolder(taskFolderOf(home, session.id)?.root ?? null, here)) return here;
  if (session.isInSampleFolder || isBelow(workspace, here)) return workspace ?? undefined;
  if (here === null || sameFolder(workspace, here)) return here ?? undefined;

  const project = projectNamedBy(header, tree);
  const twin = twinFinder(home, here)({ workspace, project, updatedAt: lastTalkedAt(header, tree) });
  if (!twin || !(sameFolder(twin, here) || isBelow(twin, here))) return undefined;
  const [top, ownTop] = [here, workspace].map((it) =>
    it && existsSync(it) ? repositoryAround(real(it)) : undefined,
  );
  const rank = top && ownTop ? worktreesOf(top).indexOf(ownTop) : -1;
  // Another clone's session, or one whose folder is gone, goes on in this one.
  if (rank < 0 || !workspace) return sameFolder(twin, here) ? here : twin;
  // A window on a worktree is there to leave the main folder alone.
  return rank > 0 && pathWithin(real(home.copies), real(workspace)) === undefined ? workspace : undefined;
}

/** A session begun in a subfolder belongs to the workspace too. Links are followed, since a journal may name any path. */
function isBelow(path: string | null, folder: string | null): boolean {
  if (path === null || folder === null || !existsSync(path) || !existsSync(folder)) return false;
  const parts = relative(realpathSync(folder), realpathSync(path)).split(sep);
  return !['', '..'].includes(parts[0] ?? '') && !parts.some((part) => /^\.git$|:/i.test(part));
}

/** Files come along, and git is run, only in the session's own folder. */
export function ownFolder(host: Host, session: Session): string | undefined {
  const folder = folderFor(host, session);
  return folder && (folder.standing === 'own' || session.isInSampleFolder) ? folder.root : undefined;
}

export function requireOwnFolder(host: Host, session: Session): string {
  const root = ownFolder(host, session);
  if (root !== undefined) return root;
  if (!host.isTrusted())
    throw new CoppiceError('Coppice changes no files in a workspace that is not trusted.');
  const { workspace } = session.header;
  throw new CoppiceError(
    `This session belongs to ${workspace === null ? 'no folder' : `another folder, ${workspace}`}. Open that folder, or fork the session into this one.`,
  );
}

/** The folder to make a scratch copy of. Git and the user's commands run in that, so it has to be trusted. */
export function requireFolderToCopy(host: Host, session: Session): string {
  if (!host.isTrusted())
    throw new CoppiceError(
      'Coppice makes no copy of a workspace that is not trusted, and runs nothing in one.',
    );
  if (!folderFor(host, session)) throw new CoppiceError('There is no folder to copy. Open one first.');
  return requireOwnFolder(host, session);
}
