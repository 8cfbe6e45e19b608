// What is said of whole sessions: entering, naming, exporting and deleting them.
import type { AnswerOf } from '../../engine/command';
import type { exportTo } from '../../engine/commands/export';
import type { MovedFiles } from '../../engine/files/after-move';
import { folderFor, type Host } from '../../engine/host';
import type { ImportReport } from '../../ingest/import/import';
import type { Access, Session } from '../../sessions/session';
import { describeHolder } from '../../store/lock';
import { canContinue } from '../../tree/moves';
import { count, previewOf } from '../../tree/text';
import { turnName } from '../../tree/turn-name';
import { movedFiles } from './files';
import { CONTINUE, done, FORK_HERE, type Offer, type Result, sentences, WHEN_HELD } from './result';

const MOST_WARNINGS = 5;

export const annotated = (verb: string, { id, tree }: Session): Result =>
  done(`${verb} ${id}, “${tree.title}”.`);

export const nameOfSession = ({ sessionId, title }: { sessionId: string; title?: string }): string =>
  title === undefined ? sessionId : `“${previewOf(title, 60)}” (${sessionId})`;

export function imported({ id, turns, added }: ImportReport): string {
  if (added === turns) return `Imported ${count(turns, 'turn')} as ${id}.`;
  return added === 0 ? `${id} has all its turns already.` : `Added ${count(added, 'new turn')} to ${id}.`;
}

export function notesOnExport({ session, notes, isHandBack, files }: AnswerOf<typeof exportTo>): string[] {
  if (!isHandBack) return notes;
  return [...notes, files ? movedFiles(session, files).message : 'Files on disk stay as they are.'];
}

/** Where the user is after entering a session, and what they may do there. */
export function entered(session: Session, host: Host, files: MovedFiles | undefined): Result {
  const { id, tree, access, warnings } = session;
  const about = movedFiles(session, files);
  const where = `You are in ${id}, “${previewOf(tree.title, 60)}”, at ${turnName(tree, tree.leafId)}.`;
  return {
    ...about,
    type: 'moved',
    message: sentences(where, describeAccess(access), ...firstOf(warnings), about.message),
    offers: [...offersOnEntering(session, host), ...about.offers],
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
