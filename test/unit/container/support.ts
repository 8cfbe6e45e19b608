import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportSession, type ExportRequest } from '../../../src/engine/export/export';
import type { Session } from '../../../src/sessions/session';
import { scratchFolder } from '../../support/sessions';

export async function exported(session: Session, request: Partial<ExportRequest> = {}) {
  const folder = scratchFolder();
  const surroundings = { workspace: folder, home: folder, env: {} };
  const defaults = { format: 'coppice', at: session.tree.leafId, out: join(folder, 'out'), surroundings };
  return (await exportSession(session, { ...defaults, ...request })).path;
}

export function fileOf(content: object | string) {
  const path = join(scratchFolder(), 'session.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** All there is to a session. */
export async function everythingIn(session: Session) {
  const { header, tree, warnings } = session;
  const { leafId, name, pinned, archived, labels, fileEntries } = tree;
  const entries = await session.read(tree.allNodes());
  const hashes = entries.flatMap(({ body }) => (body.attachments ?? []).map(({ blob }) => blob));
  for (const { changes = [] } of fileEntries) hashes.push(...changes.flatMap(({ after }) => after ?? []));
  return {
    header,
    warnings,
    leafId,
    name,
    pinned,
    archived,
    labels: Object.fromEntries(labels),
    moves: tree.moves.map(({ head }) => head),
    fileEntries,
    entries,
    blobs: await Promise.all(
      [...new Set(hashes)].map(async (hash) => (await session.blob(hash)).toString('hex')),
    ),
  };
}
