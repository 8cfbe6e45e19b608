import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Session } from '../../sessions/session';
import { ensureFolder, PRIVATE_FILE } from '../../store/durable';
import type { Home } from '../../store/home';
import { type HeadOf, sessionId } from '../../tree/entries';
import type { SessionTree } from '../../tree/tree';
import { importedSessionId } from '../import/ids';
import { ownersFolder } from '../import/source-folders';

export type Handover = HeadOf<'handover'>;

/** Call it before the agent has the prompt, so that its file is never seen without an owner. */
export async function handOver(
  home: Home,
  session: Session,
  handover: Pick<Handover, 'parentId' | 'agent' | 'agentSessionId' | 'folder'>,
): Promise<void> {
  const name = importedSessionId(handover.agent, handover.agentSessionId);
  await ensureFolder(ownersFolder(home));
  await Promise.all([
    writeFile(join(ownersFolder(home), name), session.id, { mode: PRIVATE_FILE }),
    session.append({ type: 'handover', ...handover }),
  ]);
}

/** Oldest first. */
export const handoversIn = (tree: SessionTree): readonly Handover[] => tree.entriesOf('handover');

/** The session that ran the one which would be imported as `importedId`. */
export function ownerOf(home: Home, importedId: string): string | undefined {
  const path = join(ownersFolder(home), importedId);
  return existsSync(path) ? sessionId.safeParse(readFileSync(path, 'utf8')).data : undefined;
}
