// The commands that look after the store, or copy from it.
import { findTurn } from '../../tree/find-turn';
import { askAboutFiles } from './moving-files';
import type { Result } from '../../api/wording/notice';
import { required, type Scope } from './scope';
import type { CommandOf } from '../../api/commands';

export async function check(
  { store, current }: Scope,
  { repair = false }: CommandOf<'checkSessions'>,
): Promise<Result> {
  const { checkSessions, describeDiagnosis } = await import('../../features/doctor/doctor');
  const diagnosis = await (repair
    ? current.whileClosed(() => checkSessions(store, true))
    : checkSessions(store, false));
  return { type: 'done', message: describeDiagnosis(diagnosis), diagnosis };
}

export async function exportTo(
  scope: Scope,
  { format, turn, out, overwrite }: CommandOf<'export'>,
): Promise<Result> {
  const { here, host } = scope;
  const at = turn === undefined ? here.entryId : findTurn(here.require().tree, here.entryId, turn).head.id;
  const request = {
    format: required(format, 'a format'),
    at,
    out,
    overwrite,
    surroundings: host.surroundings(),
  };
  const { exportSession, writerOf } = await import('../export/export');
  const isHandBack = writerOf(request.format) !== undefined;
  const session = await here.stored();
  const settleFiles = isHandBack ? await askAboutFiles(scope, session, at) : undefined;
  const exported = await exportSession(session, request);
  const { noteHandBack } = await import('../../ingest/import/source-notes');
  if (isHandBack) await noteHandBack(scope.store.home, session.id, exported.path);
  if (settleFiles) exported.notes.push((await settleFiles())?.said ?? 'Files on disk stay as they are.');
  return { type: 'done', message: [`Exported to ${exported.path}.`, ...exported.notes].join(' '), exported };
}
