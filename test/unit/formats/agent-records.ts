// Tiny builders for the records of Claude Code, Codex and pi.
const timestamp = '2026-03-01T10:00:00.000Z';

export const PICTURE = Buffer.alloc(3000, 'picture').toString('base64');
export const SESSION = '11111111-2222-4333-8444-555555555555';

const line = (type, uuid, parentUuid, more) => ({
  type,
  uuid,
  parentUuid,
  sessionId: SESSION,
  cwd: '/project',
  timestamp,
  isSidechain: false,
  ...more,
});

export const claude = {
  line,
  user: (uuid, parent, content, more = {}) =>
    line('user', uuid, parent, { message: { role: 'user', content }, ...more }),
  reply: (uuid, parent, block, id = `msg_${uuid}`, more = {}) =>
    line('assistant', uuid, parent, {
      message: {
        id,
        role: 'assistant',
        model: 'claude-x',
        content: [typeof block === 'string' ? { type: 'text', text: block } : block],
      },
      ...more,
    }),
  call: (id, name = 'Read', input = {}) => ({ type: 'tool_use', id, name, input }),
  result: (uuid, parent, id, more = {}) =>
    claude.user(uuid, parent, [{ type: 'tool_result', tool_use_id: id, content: `of ${id}` }], more),
};

export const codex = {
  record: (type, payload) => ({ timestamp, type, payload }),
  meta: (id, more = {}) => codex.record('session_meta', { id, timestamp, cwd: '/project', ...more }),
  item: (type, more) => codex.record('response_item', { type, ...more }),
  event: (type, more = {}) => codex.record('event_msg', { type, ...more }),
  message: (role, text) =>
    codex.item('message', {
      role,
      content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }],
    }),
  prompt: (text) => [codex.message('user', text), codex.event('user_message', { message: text })],
  turn: (text) => [...codex.prompt(text), codex.message('assistant', text.toUpperCase())],
};

export const pi = {
  header: (more = {}) => ({ type: 'session', version: 3, id: 'pi-1', timestamp, cwd: '/project', ...more }),
  record: (type, id, parentId, more = {}) => ({ type, id, parentId, timestamp, ...more }),
  say: (id, parentId, role, content, more = {}) =>
    pi.record('message', id, parentId, { message: { role, content, ...more } }),
};
