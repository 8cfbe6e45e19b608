// A generated conversation in other agents' formats, to import.
import { writeWhole } from '../../src/store/durable';
import { idOf, type Message, messages, MODEL, type Outline, parentIdOf, START } from './conversation';

const SESSION = '11111111-2222-4333-8444-555555555555';
const MESSAGES_PER_CHAT = 100;
const timestamp = new Date(START).toISOString();
const cwd = '/project';

const roleOf = ({ role }: Message): string => (role === 'assistant' ? role : 'user');
const line = (record: object): string => `${JSON.stringify(record)}\n`;

export const FOREIGN_FORMATS = {
  *pi(outline: Outline): Generator<string> {
    yield line({ type: 'session', version: 3, id: SESSION, timestamp, cwd });
    for (const said of messages(outline)) {
      const message = { role: roleOf(said), content: [{ type: 'text', text: said.text }] };
      yield line({ type: 'message', id: idOf(said.index), parentId: parentIdOf(said), timestamp, message });
    }
  },

  *'Claude Code'(outline: Outline): Generator<string> {
    for (const said of messages(outline)) {
      const [role, uuid] = [roleOf(said), idOf(said.index)];
      const message = { id: uuid, role, model: MODEL, content: [{ type: 'text', text: said.text }] };
      const place = { uuid, parentUuid: parentIdOf(said), sessionId: SESSION, isSidechain: false };
      yield line({ type: role, ...place, cwd, timestamp, message });
    }
  },

  *Codex(outline: Outline): Generator<string> {
    yield line({ timestamp, type: 'session_meta', payload: { id: SESSION, timestamp, cwd } });
    for (const said of messages(outline)) {
      const [role, { text }] = [roleOf(said), said];
      const content = [{ type: role === 'user' ? 'input_text' : 'output_text', text }];
      yield line({ timestamp, type: 'response_item', payload: { type: 'message', role, content } });
      if (role === 'user')
        yield line({ timestamp, type: 'event_msg', payload: { type: 'user_message', message: text } });
    }
  },

  /** One JSON document, which holds a chat for every hundred messages. */
  *ChatGPT({ entries, ...rest }: Outline): Generator<string> {
    const nodes = [...messages({ ...rest, entries: MESSAGES_PER_CHAT })].map((said): [string, object] => {
      const content = { content_type: 'text', parts: [said.text] };
      const message = { author: { role: roleOf(said) }, recipient: 'all', content };
      return [idOf(said.index), { parent: parentIdOf(said), message }];
    });
    const chat = { title: 'Chat', mapping: Object.fromEntries(nodes), current_node: nodes.at(-1)?.[0] };
    for (let done = 0; done < entries; done += MESSAGES_PER_CHAT) {
      yield (done === 0 ? '[' : ',') + JSON.stringify({ id: `chat-${done}`, ...chat });
    }
    yield ']';
  },
};

export type ForeignFormat = keyof typeof FOREIGN_FORMATS;

export function writeForeign(path: string, format: ForeignFormat, outline: Outline): Promise<void> {
  function* batches(): Generator<string> {
    const batch: string[] = [];
    for (const text of FOREIGN_FORMATS[format](outline)) {
      if (batch.push(text) === 100) yield batch.splice(0).join('');
    }
    yield batch.join('');
  }
  return writeWhole(path, batches());
}
