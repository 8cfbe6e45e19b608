// Differences as a patch that `git apply` takes.
import { deflateSync } from 'node:zlib';
import { formatPatch, parsePatch, type StructuredPatch, structuredPatch } from 'diff';
import { type Blobs, requireBlob } from '../../store/blobs';
import type { FileChange } from '../../tree/entries';
import { type Content, isExact } from '../../tree/file-change';
import { type Difference, partsOf } from '../../tree/files';
import { GIT_MODES, gitIdOf } from '../../workspace/git/committed';
import { isBinary } from '../../workspace/merge/file';

type Hunks = StructuredPatch['hunks'];

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LINE_LENGTHS = BASE85.slice(10, 62);
/** Files that differ in more lines than this are replaced whole, which is quick at any size. */
const MOST_LINES_MATCHED = 5000;

export const bytesOf = (blobs: Blobs, content: Content): Promise<Buffer> =>
  content === null ? Promise.resolve(Buffer.alloc(0)) : requireBlob(blobs, content);

/** Undefined when neither the contents nor the hunks are known. */
export async function patchFor(blobs: Blobs, difference: Difference): Promise<Buffer | undefined> {
  const changes = partsOf(difference);
  const patches = await Promise.all(changes.flatMap(apart).map((change) => patchOf(blobs, change)));
  // Latin-1 gives every byte back as it was, whatever the file's encoding.
  return patches.length > 0 && !patches.includes(undefined)
    ? Buffer.from(patches.join(''), 'latin1')
    : undefined;
}

/** To git, a file that becomes a link is deleted, and another made. */
function apart(change: FileChange): FileChange[] {
  const { before, after, modes } = change;
  if (before === null || after === null || (modes?.before === 'link') === (modes?.after === 'link'))
    return [change];
  return [
    { ...change, after: null },
    { ...change, before: null },
  ];
}

async function patchOf(blobs: Blobs, change: FileChange): Promise<string | undefined> {
  if (!isExact(change)) {
    const hunks = change.patch && hunksIn((await requireBlob(blobs, change.patch)).toString('latin1'));
    return hunks ? withHeader(change, hunks) : undefined;
  }
  const [before, after] = await Promise.all([bytesOf(blobs, change.before), bytesOf(blobs, change.after)]);
  if (before.equals(after)) return withHeader(change, []);
  if (!isBinary(before) && !isBinary(after)) return withHeader(change, hunksBetween(before, after));
  const index = `index ${gitId(change.before, before)}..${gitId(change.after, after)}`;
  return `${withHeader(change, [])}${index}\nGIT binary patch\n${literal(after)}${literal(before)}`;
}

function withHeader({ path, before, after, modes }: FileChange, hunks: Hunks): string {
  const showsModes = before === null || after === null || modes?.before !== modes?.after;
  return formatPatch({
    isGit: true,
    isCreate: before === null,
    isDelete: after === null,
    oldFileName: before === null ? '/dev/null' : `a/${path}`,
    newFileName: after === null ? '/dev/null' : `b/${path}`,
    oldMode: showsModes && modes ? GIT_MODES[modes.before] : undefined,
    newMode: showsModes && modes ? GIT_MODES[modes.after] : undefined,
    oldHeader: undefined,
    newHeader: undefined,
    hunks,
  });
}

function hunksBetween(before: Buffer, after: Buffer): Hunks {
  const [from, to] = [before.toString('latin1'), after.toString('latin1')];
  const options = { context: 3, maxEditLength: MOST_LINES_MATCHED };
  const matched = structuredPatch('', '', from, to, undefined, undefined, options);
  if (matched) return matched.hunks;
  const [removed, added] = [from, to].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const marked = (sign: string, lines: string[] = []): string[] =>
    lines.flatMap((line) =>
      line.endsWith('\n') ? sign + line.slice(0, -1) : [sign + line, '\\ No newline at end of file'],
    );
  const lines = [...marked('-', removed), ...marked('+', added)];
  return [{ oldStart: 1, oldLines: removed?.length ?? 0, newStart: 1, newLines: added?.length ?? 0, lines }];
}

/** Hunks without line numbers can be read, but would make git refuse the whole patch. */
function hunksIn(text: string): Hunks | undefined {
  try {
    const hunks = parsePatch(text).flatMap((patch) => patch.hunks);
    return hunks.length > 0 && hunks.every(({ oldStart }) => Number.isFinite(oldStart)) ? hunks : undefined;
  } catch {
    return undefined;
  }
}

const gitId = (content: Content, bytes: Buffer): string =>
  content === null ? '0'.repeat(40) : gitIdOf(bytes);

function literal(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  let text = `literal ${bytes.length}\n`;
  for (let start = 0; start < packed.length; start += LINE_LENGTHS.length) {
    const line = packed.subarray(start, start + LINE_LENGTHS.length);
    const padded = Buffer.concat([line], Math.ceil(line.length / 4) * 4);
    text += LINE_LENGTHS.charAt(line.length - 1);
    for (let at = 0; at < padded.length; at += 4)
      for (let power = 4; power >= 0; power--)
        text += BASE85.charAt((padded.readUInt32BE(at) / 85 ** power) % 85);
    text += '\n';
  }
  return `${text}\n`;
}
