// The turns of one session that changed a file, each with what it wrote.
import { resolve } from 'node:path';
import type { FileWork, TurnWork } from '../../engine/authorship/work';
import type { Written } from '../../engine/authorship/written';
import type { SessionFacts, TurnLink } from '../../ingest/found/naming';
import type { View } from './candidates';

export interface Author extends TurnLink, Omit<TurnWork, 'files'>, Written {
  /** Off the path to its session's leaf, as an attempt that was not kept is, or reverted. */
  isAbandoned: boolean;
}

/** What one turn did under one name. Paths are whole, and in the checkout that is asked about. */
export interface Touch extends Pick<FileWork, 'status' | 'renames'> {
  author: Author;
  file: string;
}

export function touchesIn(
  work: TurnWork[],
  facts: SessionFacts,
  file: string,
  { folder, path }: View,
): Touch[] {
  const fileAt = (other: string): string => (other === path ? file : resolve(folder, other));
  return work.flatMap(({ files, ...turn }) =>
    files
      .filter((it) => it.path === path)
      .map(({ status, renames, writings, rewritings }) => ({
        author: { ...facts, ...turn, isAbandoned: turn.discarded !== undefined, writings, rewritings },
        file,
        status,
        renames: renames.map((it) => ({ ...it, from: fileAt(it.from), to: fileAt(it.to) })),
      })),
  );
}
