import * as z from 'zod';
import { fits } from '../common/schemas';
import type { Reader } from '../reader';
import { piHeader } from './records';
import { PiThread } from './thread';

/** A fork names its parent by path, and pi names a file `<time>_<id>.jsonl`. */
const idInPath = (path = ''): string | undefined => /_([^_/\\]+)\.jsonl$/.exec(path)?.[1];

export const piReader: Reader = {
  agent: 'pi',
  recognises: ({ records }) => fits(piHeader, records[0]),

  async *read(file) {
    let thread: PiThread | undefined;
    for await (const { value, line } of file.records()) {
      if (thread) {
        yield* thread.add(value, line);
        continue;
      }
      const header = piHeader.safeParse(value).data;
      if (!header) continue;
      thread = new PiThread(header.version ?? 1);
      yield {
        type: 'conversation',
        id: header.id,
        time: header.timestamp,
        workspace: header.cwd,
        parentId: idInPath(header.parentSession ?? header.branchedFrom),
        origin: header.coppice,
      };
    }
    if (thread) yield* thread.finish();
  },

  async *readOn(file, state) {
    const thread = new PiThread(z.object({ version: z.number() }).parse(state).version, true);
    for await (const { value, line } of file.records()) yield* thread.add(value, line);
    yield* thread.finish();
  },
};
