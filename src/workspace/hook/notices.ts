// What the hook is to tell an agent at its next prompt: that the user has taken changes out, or brought some in.
import * as z from 'zod/mini';
import type { Home } from '../../store/home';
import { JsonFolder, keyFor } from '../../store/json-folder';

export const noticesIn = (home: Home): JsonFolder<{ text: string }> =>
  new JsonFolder(home, 'notices', z.object({ text: z.string() }));

export const noticeKey = (agentSessionId: string, transferId: string): string =>
  `${keyFor(agentSessionId)}.${transferId}`;

/** Each is told once. */
export async function takeNotices(home: Home, agentSessionId: string): Promise<string> {
  const notices = noticesIn(home);
  const texts = [];
  for (const key of (await notices.keys()).filter((it) => it.startsWith(noticeKey(agentSessionId, '')))) {
    texts.push((await notices.read(key))?.text);
    await notices.remove(key);
  }
  return texts.join('\n\n');
}
