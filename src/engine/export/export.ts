import { existsSync } from 'node:fs';
import { writeContainer } from '../../formats/coppice/writer';
import type { Surroundings } from '../../formats/reader';
import type { HandBack, Writer } from '../../formats/writer';
import { WRITERS } from '../../formats/writers';
import type { Session } from '../../sessions/session';
import type { Chunks } from '../../store/durable';
import { Home } from '../../store/home';
import { LostBlobs } from '../../store/lost-blobs';
import { CoppiceError } from '../../tree/errors';
import { lastTalkedAt } from '../../tree/session-facts';
import { previewOf } from '../../tree/text';
import { projectOf } from '../../workspace/projects';
import { branchAt } from './branch';
import { damageNotes } from './damage-notes';
import { save } from './save';

export const CONTAINER_ENDING = 'coppice.json';
/** Those for people to read are masked first, and so go by way of `sessions/share`. */
export const EXPORT_FORMATS = ['coppice', 'markdown', 'html', ...WRITERS.map((writer) => writer.agent)];

export interface ExportRequest {
  format: string;
  /** The end of the branch. A container holds the whole tree whatever this is. */
  at: string | null;
  out?: string;
  /** Whether `out` may be replaced. Another agent's file never is. */
  overwrite?: boolean;
  surroundings: Surroundings;
}

export interface Exported {
  path: string;
  /** The program and its arguments. */
  resume?: [program: string, ...args: string[]];
  /** Where to run it. */
  folder?: string;
  /** What was left out or changed on the way. */
  notes: string[];
}

export interface ExportContent {
  chunks: Chunks;
  /** Complete once the chunks have been read. */
  notes(): Promise<string[]>;
  /** For another agent's format. */
  handBack?: Pick<HandBack, 'path' | 'resume'> & { folder: string };
}

export async function exportSession(session: Session, request: ExportRequest): Promise<Exported> {
  const { out, overwrite = false } = request;
  const content = await exportContent(session, request);
  const { chunks, handBack } = content;
  const usual = handBack?.path ?? `${session.id}.${CONTAINER_ENDING}`;
  const path = await save(Home.around(session.journal.path), out ?? usual, chunks, overwrite && !handBack);
  return { path, resume: handBack?.resume(path), folder: handBack?.folder, notes: await content.notes() };
}

/** An export that is not written anywhere. */
export async function exportContent(
  session: Session,
  request: Pick<ExportRequest, 'format' | 'at' | 'surroundings'>,
): Promise<ExportContent> {
  const { format, at } = request;
  const { journal } = session;
  const lost = new LostBlobs(session.blobs);
  const writer = writerOf(format);
  if (!writer) {
    const notes = async (): Promise<string[]> => [
      ...damageNotes(session, 'export'),
      ...(await lost.inJournal(journal)),
    ];
    const { header, tree, home } = session;
    const { marks, below = '' } = projectOf(home, { ...header, updatedAt: lastTalkedAt(header, tree) }) ?? {};
    return { chunks: writeContainer(journal, session.blobs, marks && { marks, below }), notes };
  }

  const branch = await branchAt(session, at);

  if (at === null)
    throw new CoppiceError(`There is nothing to hand to ${writer.name}: this branch has 0 turns.`);
  // These agents refuse a session whose folder is gone, as it is for one from another machine.
  const { workspace } = session.header;
  const folder = workspace !== null && existsSync(workspace) ? workspace : request.surroundings.workspace;
  const { records, conversions, ...handBack } = await writer.write(branch, {
    ...request.surroundings,
    workspace: folder,
  });
  return {
    chunks: records.map((record) => `${JSON.stringify(record)}\n`),
    notes: async () => [
      ...damageNotes(session, 'export'),
      ...(await lost.attachedTo(journal, branch.entries)),
      ...conversions,
    ],
    handBack: { ...handBack, folder },
  };
}

/** The agent that a format hands a branch to; undefined for a container. */
export function writerOf(format: string): Writer | undefined {
  const writer = WRITERS.find(({ agent }) => agent === format);
  if (writer || format === 'coppice') return writer;
  throw new CoppiceError(
    `“${previewOf(format)}” is no export format. Use one of: ${EXPORT_FORMATS.join(', ')}.`,
  );
}
