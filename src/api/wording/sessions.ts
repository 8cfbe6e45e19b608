// What is said of whole sessions: entering, naming, exporting and deleting them.
import type { AnswerOf } from '../../engine/command';
import type { exportTo } from '../../engine/commands/export';
import type { MovedFiles } from '../../engine/files/after-move';
import { folderFor, type Host } from '../../engine/host';
import type { Erased } from '../../ingest/erase';
import type { SyncReport } from '../../ingest/found/sync';
import type { ImportReport } from '../../ingest/import/import';
import type { Access, Session } from '../../sessions/session';
import { describeHolder } from '../../store/lock';
import { canContinue } from '../../tree/moves';
import { count, previewOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import { movedFiles } from './files';
import { CONTINUE, done, FORK_HERE, type Offer, type Result, sentences, WHEN_HELD } from './result';

const MOST_WARNINGS = 5;

export const annotated = (verb: string, { tree }: Session): Result => done(`${verb} “${tree.title}”.`);

export const nameOfSession = ({ sessionId, title }: { sessionId: string; title?: string }): string =>
  title === undefined ? `session ${sessionId}` : `“${previewOf(title, 60)}”`;

export function imported({ title, turns, added }: ImportReport): string {
  const name = `“${previewOf(title, 60)}”`;
  if (added === turns) return `Imported ${count(turns, 'turn')} as ${name}.`;
  return added === 0 ? `${name} has all its turns already.` : `Added ${count(added, 'new turn')} to ${name}.`;
}

export function notesOnExport({ session, notes, isHandBack, files }: AnswerOf<typeof exportTo>): string[] {
  if (!isHandBack) return notes;
  return [...notes, files ? movedFiles(session, files).message : 'Files on disk stay as they are.'];
}

/** Where the user is after entering a session, and what they may do there. */
export function entered(session: Session, host: Host, files: MovedFiles | undefined): Result {
  const { tree, access, warnings } = session;
  const about = movedFiles(session, files);
  const where = `You are in “${previewOf(tree.title, 60)}”, at ${turnName(tree, tree.leafId)}.`;
  const offers = [...offersOnEntering(session, host), ...about.offers];
  return {
    ...about,
    type: 'moved',
    message: sentences(where, describeAccess(access), ...firstOf(warnings), about.message),
    offers,
    isQuiet: about.offers.length === 0 && about.files.length === 0,
  };
}

function offersOnEntering(session: Session, host: Host): Offer[] {
  const { access, runningTurnIds, tree } = session;
  if (access.type === 'held') return WHEN_HELD;
  const isUnfinished =
    access.type === 'writer' && runningTurnIds.length === 0 && canContinue(tree, tree.leafId);
  const isElsewhere = folderFor(host, session)?.standing === 'other';
  return [...(isUnfinished ? [CONTINUE] : []), ...(isElsewhere ? [FORK_HERE] : [])];
}

function describeAccess(access: Access): string {
  if (access.type === 'held')
    return `It is held by ${describeHolder(access.holder)}, so you follow it read-only.`;
  if (access.type === 'read-only') return `It is read-only here: ${access.reason}`;
  return access.type === 'foreign'
    ? 'You are following it; your first branch, label or prompt imports it.'
    : '';
}

/** As many warnings as a message can hold. */
export function firstOf(warnings: string[]): string[] {
  const more = warnings.length - MOST_WARNINGS;
  if (more <= 0) return warnings;
  return [
    ...warnings.slice(0, MOST_WARNINGS),
    `There ${more === 1 ? 'is' : 'are'} ${count(more, 'more warning')}.`,
  ];
}

export const describeSync = ({ added, updated, unchanged, held, failed }: SyncReport): string =>
  sentences(
    `Added ${count(added, 'session')}, updated ${count(updated, 'session')}, and found ${count(unchanged, 'session')} unchanged.`,
    held > 0 && `${count(held, 'session is', 'sessions are')} open in a window, which takes in what is new.`,
    failed > 0 && `${count(failed, 'session')} could not be kept.`,
  );

export function erased({ sessions, holders, agentFiles, sharedFiles }: Erased): Result {
  const [only] = sessions;
  const what = sessions.length === 1 && only ? nameOfSession(only) : count(sessions.length, 'session');
  return done(
    sentences(
      only ? `Deleted ${what} for ever.` : 'The trash is empty.',
      holders.length > 0 &&
        `${count(holders.length, 'other session still has', 'other sessions still have')} turns from there: ${holders.map(nameOfSession).join(', ')}.`,
      sharedFiles > 0 &&
        `${count(sharedFiles, 'version of a file stays', 'versions of files stay')}, which other sessions recorded too.`,
      agentFiles.length > 0 &&
        `Coppice leaves an agent’s own files alone, so these remain: ${agentFiles.join(', ')}`,
    ),
  );
}
