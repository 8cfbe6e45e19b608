// One question about a file, put to each session that is near it.
import type { KnownSession } from '../../ingest/found/every-session';
import { stampOf } from '../../ingest/found/sources';
import type { ReadOptions } from '../../ingest/import/incoming';
import { causeOf } from '../../tree/errors';
import { type View, viewsOf } from './candidates';

const MOST_FILES_REMEMBERED = 16;

export interface Inquiry extends ReadOptions {
  sessions: KnownSession[];
  problems: Set<string>;
}

interface Remembered<Item> {
  version: string;
  bySession: Map<string, { stamp: string; items: Promise<Item[] | undefined> }>;
}

/** Those for the last few files are remembered, until the session or the question's `version` changes. */
export class Answers<Item> {
  private readonly files = new Map<string, Remembered<Item>>();

  async about(
    file: string,
    version: string,
    { sessions, problems, signal, onProgress }: Inquiry,
    ask: (known: KnownSession, view: View) => Promise<Item[] | undefined>,
  ): Promise<Item[]> {
    const { bySession } = this.rememberedOf(file, version);
    const viewFrom = await viewsOf(file);
    const near = sessions.flatMap((known) => {
      const view = viewFrom(known.workspace);
      return view ? { known, view } : [];
    });
    const found: Item[] = [];
    for (const [done, { known, view }] of near.entries()) {
      signal?.throwIfAborted();
      onProgress?.(done / near.length);
      const [stamp, earlier] = [stampOf(known), bySession.get(known.id)];
      const items = earlier?.stamp === stamp ? earlier.items : ask(known, view);
      bySession.set(known.id, { stamp, items });
      try {
        found.push(...((await items) ?? []));
      } catch (error) {
        bySession.delete(known.id);
        problems.add(`Session ${known.id} could not be read: ${causeOf(error)}`);
      }
    }
    return found;
  }

  private rememberedOf(file: string, version: string): Remembered<Item> {
    const known = this.files.get(file);
    const remembered = known?.version === version ? known : { version, bySession: new Map<string, never>() };
    this.files.delete(file);
    this.files.set(file, remembered);
    for (const oldest of this.files.keys())
      if (this.files.size > MOST_FILES_REMEMBERED) this.files.delete(oldest);
    return remembered;
  }
}
