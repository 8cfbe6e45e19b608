import type { Finder } from '../finder';
import { sampleOf } from '../source-file';
import { session } from './reader';

const METADATA_BYTES = 16 * 1024;

export const codewhaleFinder: Finder = {
  async describe(path) {
    // Other files lie among the sessions.
    const metadata = session.safeParse((await sampleOf(path, METADATA_BYTES)).document).data?.metadata;
    return metadata ? [{ id: metadata.id, title: metadata.title, workspace: metadata.workspace }] : [];
  },
};
