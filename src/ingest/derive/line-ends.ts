// Claude Code's edit tools record LF whatever a file has. What it has is told by a write, the disk or a commit.
import {
  type Crossing,
  keepingLineEnds,
  type LineEnds,
  lineEndsOf,
  type Side,
  UNTOLD_LINE_ENDS,
  withCrlf,
} from '../../formats/edits/edit';
import type { PlacedEdit } from './timeline';

export interface Witnesses {
  onDisk: string | undefined;
  /** The file as it was committed before the first of the edits. */
  committed: string | undefined;
  isWindows: boolean;
}

const isWrite = ({ isRead, forwards, after }: PlacedEdit): boolean =>
  !isRead && !forwards && typeof after === 'string';

/** After it, the file may have other line ends than before. */
const isRewrite = (edit: PlacedEdit): boolean =>
  edit.command ? !edit.forwards || !!edit.hunks?.includes('\r') : isWrite(edit);

const endsOf = (text: string | undefined): LineEnds | undefined =>
  text?.includes('\n') ? lineEndsOf(text) : undefined;

/** One file's edits, in order, with texts as they stood. A text whose line ends nothing tells is an outline. */
export function withTrueLineEnds(edits: PlacedEdit[], witnesses: Witnesses): PlacedEdit[] {
  const { onDisk, committed, isWindows } = witnesses;
  const endsOnDisk = endsOf(onDisk);
  const [firstRewrite, lastRewrite] = [edits.findIndex(isRewrite), edits.findLastIndex(isRewrite)];
  let written: LineEnds | undefined;

  return edits.map((edit, index) => {
    const isAsCommitted = firstRewrite < 0 || index <= firstRewrite;
    const ends =
      written ??
      (index > lastRewrite ? endsOnDisk : undefined) ??
      (isAsCommitted ? endsOf(committed) : undefined);
    if (isRewrite(edit)) written = undefined;
    if (!edit.hidesLineEnds) return edit;
    // What it reads has lost its byte order mark too.
    if (edit.isRead && onDisk?.startsWith('\uFEFF')) return { ...edit, before: undefined, after: undefined };
    if (!isWrite(edit)) return withEnds(withEnds(bridged(edit), 'before', ends), 'after', ends);

    // Older versions wrote the line ends that the file or its repository had.
    const asked = lineEndsOf(edit.after ?? '');
    if (asked === (endsOnDisk ?? (isWindows ? 'crlf' : asked))) written = asked;
    return withEnds(written ? edit : withEnds(edit, 'after', undefined), 'before', ends);
  });
}

function withEnds(edit: PlacedEdit, side: Side, ends: LineEnds | undefined): PlacedEdit {
  const text = edit[side];
  if (!text?.includes('\n') || ends === 'lf') return edit;
  if (ends === 'crlf') return { ...edit, [side]: withCrlf(text) };
  const outline = ends === 'mixed' ? undefined : { texts: [text], cause: UNTOLD_LINE_ENDS };
  return { ...edit, [side]: undefined, outlines: { ...edit.outlines, [side]: outline } };
}

/** An edit keeps the line ends, so with both its texts, either side tells the other. */
function bridged(edit: PlacedEdit): PlacedEdit {
  const { before, after, backwards } = edit;
  if (!backwards || typeof before !== 'string') return edit;
  const bridge: Crossing = keepingLineEnds((text) => (text === after ? before : undefined));
  return { ...edit, backwards: (text) => bridge(text) ?? backwards(text) };
}
