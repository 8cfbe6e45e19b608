/** A refusal or failure whose message is written for the user. */
export class CoppiceError extends Error {}

/** A file that is sound, but no session. */
export class NotASessionError extends CoppiceError {}

/** Another process holds the session, or a reply is streaming in it. */
export class BusyError extends CoppiceError {}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EIO: 'the disk reported an input/output error',
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is not a folder',
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** The cause in a few words, to follow a colon or stand in brackets. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[errorCode(error) ?? ''] ?? (error instanceof Error ? error.message : String(error));
}

/** The same with the path that the system names, for where the message around it has none. */
export function causeAt(error: unknown): string {
  const isNamed = error instanceof Error && 'path' in error && (errorCode(error) ?? '') in SYSTEM_CAUSES;
  return isNamed ? `${String(error.path)}: ${causeOf(error)}` : causeOf(error);
}

/** For `.catch`: a missing file becomes undefined, and any other failure stays one. */
export function ifMissing(error: unknown): undefined {
  if (errorCode(error) === 'ENOENT') return undefined;
  throw error;
}
