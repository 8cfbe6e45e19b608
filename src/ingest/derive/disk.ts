// The disk as a witness of what a transcript leaves out.
import { isUtf8 } from 'node:buffer';
import { stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { AnsweredCall } from '../../formats/edits/edit';
import { MemoryBlobs } from '../../store/blobs';
import { DiskReader } from '../../workspace/disk-reader';

export interface FileNow {
  /** Undefined for what is no text. */
  text: string | undefined;
  modifiedAt: number;
  /** Undefined where the file system does not keep it. */
  bornAt?: number;
}

type Times = Pick<AnsweredCall, 'calledAt' | 'answeredAt'>;

/** The kernel's clock for files runs behind by up to a tick. */
const TICK_MS = 20;

/** Undefined for what is absent, unreadable, or reached through a link. */
export async function fileNow(folder: string | null, path: string): Promise<FileNow | undefined> {
  if (folder === null || !isAbsolute(folder)) return undefined;
  try {
    const blobs = new MemoryBlobs();
    const { content, mode } = await new DiskReader(folder).read(path, blobs);
    const bytes = content && mode !== 'link' ? await blobs.find(content) : undefined;
    if (!bytes) return undefined;
    // After the reading, so that a write in between makes it look too new.
    const [stats, above] = await Promise.all([stat(join(folder, path)), stat(folder)]);
    // Where there is no time of birth, Node gives zero or the time of the last change.
    const keepsBirths = [stats, above].some((it) => it.birthtimeMs > 0 && it.birthtimeMs !== it.ctimeMs);
    return {
      text: isUtf8(bytes) ? bytes.toString() : undefined,
      modifiedAt: Math.floor(stats.mtimeMs),
      bornAt: keepsBirths ? Math.floor(stats.birthtimeMs) : undefined,
    };
  } catch {
    return undefined;
  }
}

export const isOlderThan = ({ calledAt }: Times, file: FileNow | undefined): boolean =>
  (file?.bornAt ?? Infinity) < calledAt - TICK_MS;

/** Calls that are made together start at one time, so the file must also be younger than its `previous` edit. */
export function wasMadeBy(call: Times, file: FileNow | undefined, previous: Times | undefined): boolean {
  const bornAt = file?.bornAt ?? Infinity;
  return !isOlderThan(call, file) && bornAt <= call.answeredAt && bornAt > (previous?.answeredAt ?? 0);
}
