import { listOf } from '../common/schemas';
import { type Finder, NO_SIDE_FILES } from '../finder';
import { firstRecords, lastRecords } from '../source-file';
import { copilotEvent, draftsOf } from './events';
import { conversationIn } from './reader';

export const copilotCliFinder: Finder = {
  async describe(path) {
    const start = await firstRecords(path);
    const conversation = conversationIn(start);
    const events = listOf(copilotEvent).parse([...start, ...(await lastRecords(path))]);
    const drafts = events.flatMap((event) => (event.agentId ? [] : (draftsOf(event) ?? [])));
    if (!conversation || drafts.length === 0) return [];
    const named = events.findLast(({ type }) => type === 'session.title_changed')?.data.title;
    const title = named ?? drafts.find(({ type }) => type === 'prompt')?.text;
    return [{ id: conversation.id, title, workspace: conversation.workspace }];
  },

  sideFiles: NO_SIDE_FILES,
};
