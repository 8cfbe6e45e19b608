import { paced } from '../../store/pace';
import type { Description, Finder } from '../finder';
import { OpencodeDatabase } from './database';
import { readSession } from './reader';

export const opencodeFinder: Finder = {
  async describe(path) {
    const described: Description[] = [];
    for await (const description of paced(OpencodeDatabase.using(path, describeAll)))
      described.push(description);
    return described;
  },
};

function* describeAll(database: OpencodeDatabase): Generator<Description> {
  for (const row of database.sessions()) {
    const { id, directory: workspace, time_updated: touched } = row;
    const { count, latest, bytes } = database.extentOf(id);
    if (count === 0) continue;
    const stamp = `${count} ${bytes} ${latest} ${touched}`;
    const title = titleIn(readSession(row, database.messages(id)));
    yield { id, title, workspace, stamp, bytes, updatedAt: Math.max(latest, touched) };
  }
}

function titleIn(events: ReturnType<typeof readSession>): string | undefined {
  for (const event of events) {
    if (event.type === 'title') return event.title;
    if (event.type === 'entry' && event.entry.type === 'prompt') return event.entry.text;
  }
  return undefined;
}
