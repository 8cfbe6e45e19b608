// Gemini CLI's chats: a log of changes to a list of messages, or in older versions one document.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { SubagentStep } from '../../tree/entries';
import { fieldsOf, items } from '../common/documents';
import { stepsOf } from '../common/drafts';
import { fits, listOf, maybe, maybeText, maybeTime } from '../common/schemas';
import { skipped, unread } from '../common/thread';
import type { ImportEvent, Reader, SourceFile } from '../reader';
import { type Message, message } from './message';
import { Replay } from './replay';

export const header = z.object({
  sessionId: z.string(),
  projectHash: z.string(),
  startTime: maybeTime,
  kind: maybeText,
  summary: maybeText,
  messages: maybe(items),
});
export const update = z.object({ $set: z.object({ summary: maybeText, messages: maybe(items) }) });
const rewind = z.object({ $rewindTo: z.string() });
const messages = listOf(message);

const FILE_NAME = /^[\w-]+$/;

export const geminiCliReader: Reader = {
  agent: 'gemini-cli',
  recognises: ({ document }) => fits(header, document),
  read: (file) => readChat(file, true),
};

/** The folder that a project's chats belong to. Only newer versions record it. */
export async function projectRoot(projectFolder: string): Promise<string | undefined> {
  return (await readFile(join(projectFolder, '.project_root'), 'utf8').catch(() => undefined))?.trim();
}

async function* readChat(file: SourceFile, withSubagents: boolean): AsyncGenerator<ImportEvent> {
  const { document, records } = await file.sample();
  const isLog = fits(header, records[0]);
  const fields = ['sessionId', 'projectHash', 'startTime', 'summary', 'messages.*'];
  const first = isLog ? document : await fieldsOf(file, ...fields);
  const { sessionId: id, startTime: time } = header.parse(first);
  yield { type: 'conversation', id, time, workspace: await projectRoot(dirname(dirname(file.path))) };

  const replay = new Replay(async (message) => (withSubagents ? subagentsOf(file, id, message) : new Map()));
  for await (const { value, line } of isLog ? file.records() : [{ value: first, line: undefined }]) {
    const target = rewind.safeParse(value).data?.$rewindTo;
    const single = message.safeParse(value).data;
    const changed = update.safeParse(value).data?.$set;
    const head = header.safeParse(value).data;

    if (target !== undefined) yield* replay.rewindTo(target);
    else if (single) yield* replay.put(single, line);
    else if (changed?.messages) yield* replay.replaceAll(messages.parse(changed.messages), line);
    else if (!changed && !head) yield skipped('unknown record');
    for (const item of head?.messages ?? []) {
      const listed = message.safeParse(item).data;
      yield* listed ? replay.put(listed) : [unread('unknown message')];
    }
    const title = (changed ?? head)?.summary;
    if (title) yield { type: 'title', title };
  }
  yield* replay.finish();
}

async function subagentsOf(
  file: SourceFile,
  sessionId: string,
  { toolCalls }: Message,
): Promise<Map<string, SubagentStep[]>> {
  const byCall = new Map<string, SubagentStep[]>();
  for (const { id, agentId } of toolCalls) {
    if (!agentId || !FILE_NAME.test(agentId) || !FILE_NAME.test(sessionId)) continue;
    // A chat that was copied alone has no subagent files, and the call's result still says what came of it.
    const steps = await file
      .open(`${sessionId}/${agentId}.jsonl`)
      .then(workIn)
      .catch(() => undefined);
    if (steps) byCall.set(id, steps);
  }
  return byCall;
}

async function workIn(file: SourceFile): Promise<SubagentStep[]> {
  const steps: SubagentStep[] = [];
  for await (const event of readChat(file, false)) {
    if (event.type === 'entry') steps.push(...stepsOf(event.entry));
  }
  return steps;
}
