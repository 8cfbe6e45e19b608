import type { Session } from '../../sessions/session';
import type { Services } from '../command';
import { folderFor } from '../host';
import type { Run } from './run';

/** A run of this process that works in the folder where a session, or a new one, would. */
export function runInFolderOf({ runs, host }: Services, session: Session | undefined): Run | undefined {
  const busy = [...runs.all].filter((run) => !run.isInCopy);
  const root = busy.length > 0 && folderFor(host, session)?.root;
  return busy.find((run) => folderFor(host, run.session)?.root === root);
}
