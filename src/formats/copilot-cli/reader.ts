import * as z from 'zod';
import type { SubagentStep } from '../../tree/entries';
import { stepsOf } from '../common/drafts';
import { fits, kindOf } from '../common/schemas';
import { skipped, Thread } from '../common/thread';
import type { ForeignConversation, ImportEvent, Reader, SourceFile } from '../reader';
import { BOOKKEEPING, copilotEvent, draftsOf } from './events';

const start = z.object({ type: z.literal('session.start'), data: z.object({ sessionId: z.string() }) });

export const copilotCliReader: Reader = {
  agent: 'copilot-cli',
  recognises: ({ records }) => records.some((record) => fits(start, record)),

  async *read(file) {
    const conversation = conversationIn((await file.sample()).records);
    if (!conversation) return;
    yield { type: 'conversation', ...conversation };
    yield* readEvents(file, new Thread());
  },

  readOn: (file, state) => readEvents(file, Thread.resumed(state)),
};

export function conversationIn(records: unknown[]): ForeignConversation | undefined {
  const opening = copilotEvent.safeParse(records.find((record) => fits(start, record))).data;
  const id = opening?.data.sessionId;
  return id === undefined
    ? undefined
    : { id, time: opening?.timestamp, workspace: opening?.data.context?.cwd };
}

/** The events form a row: their `parentId` is only the event before. */
async function* readEvents(file: SourceFile, thread: Thread): AsyncGenerator<ImportEvent> {
  const workOfCall = new Map<string, SubagentStep[]>();
  for await (const { value, line } of file.records()) {
    const event = copilotEvent.safeParse(value).data;
    const drafts = event && draftsOf(event);
    const callId = event?.agentId ?? event?.data.parentToolCallId;
    if (!drafts) {
      if (event?.type === 'session.title_changed' && event.data.title)
        yield { type: 'title', title: event.data.title };
      else if (!BOOKKEEPING.test(kindOf(value))) yield skipped(kindOf(value));
    } else if (callId !== undefined) {
      workOfCall.set(callId, [...(workOfCall.get(callId) ?? []), ...drafts.flatMap(stepsOf)]);
    } else {
      for (const draft of drafts) {
        if (draft.type === 'prompt') draft.state = thread.state;
        if (draft.type !== 'tool_result') continue;
        draft.subagent = workOfCall.get(draft.callId);
        workOfCall.delete(draft.callId);
      }
      const usage = event.data.compactionTokensUsed;
      yield* thread.add(event.id ?? '', drafts, { time: event.timestamp, line, usage });
    }
  }
}
