import { dirname } from 'node:path';
import type { ImportEvent, Reader, SourceFile } from '../reader';
import { homeAbove } from './folders';
import { historyOf, metaIn, placeOf, recordsOf, type Stretch } from './history';
import { threadNames } from './names';
import { openingOf } from './opening';
import { metaOf } from './records';
import { Subagents } from './subagents';
import { carried, CodexThread } from './thread';

export const codexReader: Reader = {
  agent: 'codex',
  recognises: ({ records }) => metaOf(records[0]) !== undefined,

  async *read(file) {
    const meta = await metaIn(file);
    if (!meta) return;
    yield {
      type: 'conversation',
      id: meta.id,
      time: meta.timestamp,
      workspace: meta.cwd ?? openingOf((await file.sample()).records).folder,
      parentId: meta.forked_from_id ?? meta.parent_thread_id,
      origin: meta.coppice,
    };

    const { stretches, missingId } = await historyOf(file, meta);
    if (missingId) {
      const message = `The earlier turns are in the file of Codex thread ${missingId}, which was not found.`;
      yield { type: 'warning', message };
    }

    yield* readStretches(file, stretches, new CodexThread());
  },

  readOn(file, state) {
    const before = carried.parse(state);
    return readStretches(
      file,
      [{ file, endOrdinal: Infinity, ...placeOf(before.id) }],
      new CodexThread(before),
    );
  },
};

async function* readStretches(
  file: SourceFile,
  stretches: Stretch[],
  thread: CodexThread,
): AsyncGenerator<ImportEvent> {
  const subagents = new Subagents(file);
  for (const stretch of stretches) {
    for await (const event of thread.read(recordsOf(stretch))) {
      if (event.type !== 'entry') yield event;
      else {
        if (stretch.file !== file) event.entry.state = undefined;
        yield* subagents.fold(event.entry);
      }
    }
  }
  yield { type: 'leaf', id: thread.leafId };

  const title = (await threadNames(homeAbove(file.path) ?? dirname(file.path))).get(
    stretches.at(-1)?.threadId ?? '',
  );
  if (title) yield { type: 'title', title };
}
