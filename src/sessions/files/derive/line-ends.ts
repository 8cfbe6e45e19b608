// Claude Code's records have LF whatever a file has. What it has is told by the disk, or by a write.
import { type LineEnds, lineEndsOf, type Text, withCrlf } from '../../../formats/edits/edit';
import type { PlacedEdit } from './timeline';

const isWrite = ({ isRead, forwards, after }: PlacedEdit): boolean =>
  !isRead && !forwards && typeof after === 'string';

/** One file's edits, in order, with texts as they stood. Where nothing tells, it has LF, unless it `mayHaveCrlf`. */
export function withTrueLineEnds(
  edits: PlacedEdit[],
  onDisk: string | undefined,
  mayHaveCrlf: boolean,
): void {
  const endsOnDisk = onDisk?.includes('\n') ? lineEndsOf(onDisk) : undefined;
  // A write replaces the line ends, so after one the disk no longer shows those that the file began with.
  const witness = edits.some(isWrite) && endsOnDisk === 'lf' ? undefined : endsOnDisk;
  let ends: LineEnds | undefined = witness ?? (mayHaveCrlf ? undefined : 'lf');
  const asItStood = (text: Text | undefined): Text | undefined => {
    if (!text?.includes('\n')) return text;
    return ends === 'lf' ? text : ends === 'crlf' ? withCrlf(text) : undefined;
  };

  for (const edit of edits.filter(({ hidesLineEnds }) => hidesLineEnds)) {
    const wasWrite = isWrite(edit);
    edit.before = asItStood(edit.before);
    if (wasWrite) {
      // Older versions wrote the line ends that the file or its repository had.
      const written = lineEndsOf(edit.after ?? '');
      ends = written === (endsOnDisk ?? (mayHaveCrlf ? 'crlf' : written)) ? written : undefined;
      if (!ends && edit.after?.includes('\n')) edit.after = undefined;
    } else edit.after = asItStood(edit.after);
    // What it reads has lost its byte order mark too.
    if (edit.isRead && onDisk?.startsWith('\uFEFF')) edit.before = edit.after = undefined;
  }
}
