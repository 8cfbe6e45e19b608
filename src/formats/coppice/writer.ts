import type { Blobs } from '../../store/blobs';
import { withoutSum } from '../../store/checksum';
import { hashesIn } from '../../store/collect';
import { soundLines } from '../../store/copy-lines';
import type { Journal } from '../../store/journal';
import type { Project } from '../../tree/header';
import { CONTAINER_FORMAT, CONTAINER_VERSION } from './schema';

/** The container's text, piece by piece: the journal's own lines, then the blobs that they name. */
export async function* writeContainer(
  journal: Journal,
  blobs: Blobs,
  project?: Project,
): AsyncGenerator<string | Buffer> {
  const { format, version, ...session } = { ...journal.header, ...(project && { project }) };
  const top = { format: CONTAINER_FORMAT, version: CONTAINER_VERSION, session, leafId: journal.tree.leafId };
  yield `${JSON.stringify(top).slice(0, -1)},"entries":[\n`;

  const hashes = new Set<string>();
  let separator = '';
  for await (const line of soundLines(journal)) {
    for (const hash of hashesIn(line)) hashes.add(hash);
    yield Buffer.concat([Buffer.from(separator), withoutSum(line.subarray(0, -1)), line.subarray(-1)]);
    separator = ',';
  }

  yield '],"blobs":[\n';
  separator = '';
  for (const hash of hashes) {
    const bytes = await blobs.find(hash);
    if (!bytes) continue;
    yield `${separator}${JSON.stringify({ hash, base64: bytes.toString('base64') })}\n`;
    separator = ',';
  }
  yield ']}\n';
}
