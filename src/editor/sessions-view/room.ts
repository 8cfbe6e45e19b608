import type { KnownSession } from '../../ingest/found/every-session';

/** A journal holds what was said, and beside it the records that its agent needs back. */
const JOURNAL_BYTES_PER_BYTE = 1.8;
/** In blocks of 4 KB: a folder and a note about its source, and half a block at the end of its journal. */
const BYTES_PER_SESSION = 10 * 1024;

/** About how much of the disk keeping these sessions takes. */
export function roomToKeep(sessions: KnownSession[]): string {
  const bytes = sessions.reduce(
    (sum, { source }) => sum + (source?.bytes ?? 0) * JOURNAL_BYTES_PER_BYTE + BYTES_PER_SESSION,
    0,
  );
  return bytes < 1e9 ? `${Math.max(1, Math.round(bytes / 1e6))} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
