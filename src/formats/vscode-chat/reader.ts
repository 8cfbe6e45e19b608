// VS Code's own chats: an export, a stored chat, or a stored chat's log of changes.
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { fieldsOf, items, sidecar } from '../common/documents';
import { growTree } from '../common/linked-records';
import { fits, maybeText, maybeTime } from '../common/schemas';
import { fingerprint, skipped } from '../common/thread';
import type { Reader, SourceFile } from '../reader';
import { logStart, MutationLog, placeRequests } from './mutation-log';
import { requestHead, requestSteps, usageIn } from './request';

export const chatHead = z.object({ sessionId: maybeText, creationDate: maybeTime, customTitle: maybeText });

const chat = z.union([
  z.object({ requests: items, responderUsername: z.string() }),
  z.object({ requests: items, initialLocation: z.string() }),
  z.object({ requests: items, sessionId: z.string() }),
  z.object({ requests: z.tuple([z.object({ requestId: z.string(), response: items })], z.unknown()) }),
]);
const workspaceFile = z.object({ folder: z.string().transform((url) => fileURLToPath(url)) });

export const vscodeChatReader: Reader = {
  agent: 'vscode-chat',
  recognises: ({ document }) => fits(chat, logStart.safeParse(document).data?.v ?? document),

  async *read(file) {
    const log = new MutationLog();
    let unusable = 0;
    if (fits(logStart, (await file.sample()).document)) {
      for await (const { value } of file.records()) if (!log.apply(value)) unusable++;
    } else log.state = await fieldsOf(file, 'requests.*', ...Object.keys(chatHead.shape));

    const { sessionId, creationDate, customTitle } = chatHead.parse(log.state);
    const current = placeRequests(log.requests);
    const first = requestHead.safeParse(current[0]?.value).data;
    // An export has no id, but its first request stays the same as the chat grows.
    const id = sessionId ?? (first && fingerprint(first.requestId ?? [first.message, first.timestamp]));
    if (id === undefined) return;

    yield {
      type: 'conversation',
      id,
      time: creationDate ?? first?.timestamp,
      workspace: await workspaceOf(file),
    };
    if (customTitle) yield { type: 'title', title: customTitle };
    const leafKey = current.at(-1)?.id;
    const records = log.everyRequest().map(({ id, parentId, value }) => ({
      id,
      parentId,
      usage: usageIn(value),
      steps: () => requestSteps(value, id === leafKey),
    }));
    yield* growTree(records, leafKey);
    if (leafKey === undefined) yield { type: 'leaf', id: null };
    while (unusable-- > 0) yield skipped('change that does not apply');
  },
};

export async function workspaceOf(file: SourceFile): Promise<string | undefined> {
  if (basename(dirname(file.path)) !== 'chatSessions') return undefined;
  return (await sidecar(file, '../workspace.json', workspaceFile))?.folder;
}
