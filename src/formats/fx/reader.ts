// The `events.jsonl` of an fx session, in either of its layouts.
import * as z from 'zod';
import { sidecar } from '../common/documents';
import { fits, maybeText } from '../common/schemas';
import { fingerprint } from '../common/thread';
import type { ForeignConversation, Reader, SourceFile } from '../reader';
import { eventRecord, readConversationLog } from './conversation-log';
import { readTurnLog, turnRecord } from './turn-log';

const summaryFile = z.object({ title: maybeText, model: maybeText, workspace_root: maybeText });
const commitFile = z.object({ through_seq: z.number() });

export const fxReader: Reader = {
  agent: 'fx',
  recognises: ({ document, records }) =>
    [document, ...records].some((value) => fits(turnRecord, value) || fits(eventRecord, value)),

  async *read(file) {
    const about = await describeSession(file);
    if (!about) return;
    const { title, model, generation, prompt, ...conversation } = about;
    yield { type: 'conversation', ...conversation };
    if (title) yield { type: 'title', title };
    if (generation === undefined) yield* readConversationLog(file, model);
    else {
      const commit = await sidecar(file, `commit.${encodeURIComponent(generation)}.json`, commitFile);
      yield* readTurnLog(file, commit?.through_seq);
    }
  },
};

type Session = ForeignConversation & { title?: string; model?: string; generation?: string; prompt?: string };

/** From the first record and the small files beside the log. */
export async function describeSession(file: SourceFile): Promise<Session | undefined> {
  const summary = await sidecar(file, 'session.json', summaryFile);
  const title = summary?.title ?? (await sidecar(file, 'display.json', summaryFile))?.title;
  for await (const { value } of file.records()) {
    const started = turnRecord.safeParse(value).data;
    const first = eventRecord.safeParse(value).data;
    if (!started && !first) continue;
    const time = (started ?? first)?.timestamp_ms;
    const prompt = first?.event.user?.text;
    return {
      // The later layout has no id in its log, and its first event never changes.
      id: started?.payload.id ?? started?.log_generation ?? fingerprint(time, prompt),
      workspace: summary?.workspace_root ?? started?.payload.workspace_root,
      generation: started?.log_generation,
      model: summary?.model,
      time,
      title,
      prompt,
    };
  }
  return undefined;
}
