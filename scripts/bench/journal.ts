import { writeWhole } from '../../src/store/durable';
import { Home } from '../../src/store/home';
import { encodeAll, type Line } from '../../src/store/line-codec';
import type { Entry } from '../../src/tree/entries';
import { FORMAT_VERSION } from '../../src/tree/header';
import { storedPreview } from '../../src/tree/text';
import { idOf, type Message, messages, MODEL, type Outline, parentIdOf, START } from './conversation';

/** Stores a generated conversation as Coppice would have, without a sync for each entry. */
export async function writeJournal(
  home: string,
  id: string,
  outline: Outline,
  workspace: string | null = null,
): Promise<string> {
  function* lines(): Generator<Line> {
    yield { format: 'coppice', version: FORMAT_VERSION, id, time: START, workspace, spawnDepth: 0 };
    for (const message of messages(outline)) yield entryOf(message);
  }
  const path = new Home(home).journal(id);
  await writeWhole(path, encodeAll(lines()));
  return path;
}

function entryOf(message: Message): Entry {
  const { role, index, text } = message;
  const parentId = parentIdOf(message);
  const common = {
    id: idOf(index),
    parentId,
    time: START + index,
    preview: storedPreview(text),
    body: { text },
  };
  if (role === 'summary') return { type: 'compaction', ...common, firstKeptId: parentId };
  return role === 'user' ? { type: 'prompt', ...common } : { type: 'reply', ...common, model: MODEL };
}
