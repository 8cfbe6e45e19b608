import { listOf } from '../common/schemas';
import { item } from './items';
import { envelope } from './records';
import { folderIn, UserMessage } from './user-message';

/** What the first records of a thread tell, beyond its header. */
export function openingOf(records: unknown[]): { folder?: string; prompt?: string } {
  const userItems = listOf(envelope)
    .parse(records)
    .map(({ payload }) => item.parse(payload))
    .filter(({ role }) => role === 'user');
  return {
    folder: userItems.map(folderIn).find(Boolean),
    prompt: userItems.map((item) => new UserMessage(item)).find((message) => message.looksTyped)?.text,
  };
}
