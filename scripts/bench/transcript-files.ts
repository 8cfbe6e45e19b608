// A generated turn as each agent writes it, with the fields that real files carry.
import { createHash, hash } from 'node:crypto';
import { MODEL } from './conversation';

export interface Turn {
  /** The session's. */
  id: string;
  cwd: string;
  index: number;
  time: number;
  prompt: string;
  /** Each reads a file. Some say or think something first. */
  steps: { text: string; isThought: boolean; file: string; output: string }[];
  /** It comes after the steps, and replaces a file's first line. */
  edit: { file: string; before: string; old: string; new: string };
  answer: string;
}

interface AgentFile {
  /** From the home folder. */
  path(id: string, cwd: string): string;
  records(turn: Turn): object[];
}

/** A thought's signature is random, and so among the little that does not compress. */
const SIGNATURE_BYTES = 500;

const timeOf = ({ time }: Turn): string => new Date(time).toISOString();
const slugOf = (cwd: string): string => cwd.replaceAll('/', '-');
const text = (text: string, type = 'text'): object => ({ type, text });
const callId = ({ index }: Turn, step: number): string => `call_${index}_${step}`;

/** As random as a real one, which matters to what compresses. */
const uuidFor = (name: string): string =>
  hash('md5', name).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

/** Gives each of a turn's records its id and its parent's. Every turn ends in one named `end`. */
function linked<Item>(
  { id, index }: Turn,
  items: Item[],
): [item: Item, id: string, parentId: string | null][] {
  const idAt = (place: number): string =>
    uuidFor(`${id} ${index} ${place === items.length - 1 ? 'end' : place}`);
  return items.map((item, place) => [
    item,
    idAt(place),
    place > 0 ? idAt(place - 1) : index > 0 ? uuidFor(`${id} ${index - 1} end`) : null,
  ]);
}

function claudeCode(turn: Turn): object[] {
  const usage = {
    input_tokens: 9,
    cache_creation_input_tokens: 800,
    cache_read_input_tokens: 20_000 + turn.index,
    cache_creation: { ephemeral_5m_input_tokens: 800, ephemeral_1h_input_tokens: 0 },
    output_tokens: 300,
    service_tier: 'standard',
  };
  const noise = (name: string, length: number): string =>
    createHash('shake128', { outputLength: length }).update(`${turn.id} ${name}`).digest('base64');
  const reply = (request: string, block: object): object => ({
    type: 'assistant',
    requestId: `req_${noise(`request ${request}`, 18)}`,
    message: {
      id: `msg_${noise(`message ${request}`, 18)}`,
      type: 'message',
      role: 'assistant',
      model: MODEL,
      content: [block],
      stop_reason: null,
      stop_sequence: null,
      usage,
    },
  });
  const progress = (id: string, data: object): object => ({
    type: 'progress',
    toolUseID: id,
    parentToolUseID: id,
    data,
  });
  const hook = (id: string, hookEvent: string): object =>
    progress(id, { type: 'hook_progress', hookEvent, hookName: `${hookEvent}:Read`, command: 'callback' });
  const editId = callId(turn, turn.steps.length);
  const edit = {
    file_path: `${turn.cwd}/${turn.edit.file}`,
    old_string: turn.edit.old,
    new_string: turn.edit.new,
  };
  const lines = [
    { type: 'user', message: { role: 'user', content: turn.prompt } },
    ...turn.steps.flatMap((step, number) => {
      const [id, filePath] = [callId(turn, number), `${turn.cwd}/${step.file}`];
      const [lines, tail] = [step.output.split('\n'), step.output.slice(-120)];
      const numLines = lines.length;
      // The arrow makes these lines slower to parse than plain ASCII.
      const numbered = lines.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join('\n');
      return [
        ...(step.isThought
          ? [reply(id, { type: 'thinking', thinking: step.text, signature: noise(id, SIGNATURE_BYTES) })]
          : step.text
            ? [reply(id, text(step.text))]
            : []),
        reply(id, {
          type: 'tool_use',
          id,
          name: 'Read',
          input: { file_path: filePath },
          caller: { type: 'direct' },
        }),
        hook(id, 'PreToolUse'),
        progress(id, {
          type: 'bash_progress',
          output: tail,
          fullOutput: tail,
          elapsedTimeSeconds: 2,
          totalLines: numLines,
          timeoutMs: 120_000,
        }),
        hook(id, 'PostToolUse'),
        {
          type: 'user',
          message: {
            role: 'user',
            content: [{ type: 'tool_result', tool_use_id: id, content: numbered }],
          },
          toolUseResult: {
            type: 'text',
            file: { filePath, content: step.output, numLines, startLine: 1, totalLines: numLines },
          },
        },
      ];
    }),
    reply(editId, { type: 'tool_use', id: editId, name: 'Edit', input: edit }),
    {
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: editId, content: 'Updated.' }] },
      toolUseResult: {
        filePath: edit.file_path,
        oldString: edit.old_string,
        newString: edit.new_string,
        originalFile: turn.edit.before,
      },
    },
    reply(`${turn.index}`, text(turn.answer)),
  ];
  const common = {
    isSidechain: false,
    userType: 'external',
    cwd: turn.cwd,
    sessionId: turn.id,
    version: '2.1.0',
    slug: 'quiet-winding-path',
  };
  return linked(turn, lines).map(([line, uuid, parentUuid]) => ({
    parentUuid,
    ...common,
    gitBranch: 'main',
    ...line,
    uuid,
    timestamp: timeOf(turn),
  }));
}

function codex(turn: Turn): object[] {
  const { id, cwd, index, prompt, edit } = turn;
  const [call_id, lines] = [callId(turn, turn.steps.length), `-${edit.old}\n+${edit.new}\n`];
  const changes = { [`${cwd}/${edit.file}`]: { type: 'update', unified_diff: `@@ -1 +1 @@\n${lines}` } };
  const record = (type: string, payload: object): object => ({ timestamp: timeOf(turn), type, payload });
  const item = (type: string, fields: object): object => record('response_item', { type, ...fields });
  const say = (message: string): object[] => [
    record('event_msg', { type: 'agent_message', message }),
    item('message', { role: 'assistant', content: [text(message, 'output_text')] }),
  ];
  return [
    ...(index === 0 ? [record('session_meta', { id, cwd, timestamp: timeOf(turn) })] : []),
    record('event_msg', { type: 'task_started' }),
    record('turn_context', { cwd, model: MODEL }),
    item('message', { role: 'user', content: [text(prompt, 'input_text')] }),
    record('event_msg', { type: 'user_message', message: prompt }),
    ...turn.steps.flatMap(({ text, file, output }, step) => [
      ...(text ? say(text) : []),
      item('function_call', {
        name: 'exec_command',
        call_id: callId(turn, step),
        arguments: JSON.stringify({ cmd: `cat ${file}` }),
      }),
      item('function_call_output', { call_id: callId(turn, step), output }),
    ]),
    item('custom_tool_call', {
      name: 'apply_patch',
      call_id,
      input: `*** Begin Patch\n*** Update File: ${edit.file}\n@@\n${lines}*** End Patch`,
    }),
    record('event_msg', { type: 'patch_apply_end', call_id, success: true, changes }),
    item('custom_tool_call_output', { call_id, output: 'Success. Updated the following files:' }),
    ...say(turn.answer),
    record('event_msg', { type: 'task_complete' }),
  ];
}

function pi(turn: Turn): object[] {
  const timestamp = timeOf(turn);
  const reply = (...content: object[]): object => ({
    role: 'assistant',
    model: MODEL,
    content,
    usage: { input: 900, output: 300 },
  });
  const { file, old: oldText, new: newText } = turn.edit;
  const editId = callId(turn, turn.steps.length);
  const messages = [
    { role: 'user', content: [text(turn.prompt)] },
    ...turn.steps.flatMap((step, number) => [
      reply(text(step.text), {
        type: 'toolCall',
        id: callId(turn, number),
        name: 'read',
        arguments: { path: step.file },
      }),
      {
        role: 'toolResult',
        toolCallId: callId(turn, number),
        toolName: 'read',
        content: [text(step.output)],
      },
    ]),
    reply({
      type: 'toolCall',
      id: editId,
      name: 'edit',
      arguments: { path: file, edits: [{ oldText, newText }] },
    }),
    { role: 'toolResult', toolCallId: editId, toolName: 'edit', content: [text('Replaced 1 block.')] },
    reply(text(turn.answer)),
  ];
  return [
    ...(turn.index === 0 ? [{ type: 'session', version: 3, id: turn.id, timestamp, cwd: turn.cwd }] : []),
    ...linked(turn, messages).map(([message, id, parentId]) => ({
      type: 'message',
      id,
      parentId,
      timestamp,
      message,
    })),
  ];
}

export const AGENT_FILES = {
  'claude-code': { path: (id, cwd) => `.claude/projects/${slugOf(cwd)}/${id}.jsonl`, records: claudeCode },
  codex: {
    path: (id) => `.codex/sessions/2026/01/${id.slice(-2)}/rollout-2026-01-01T00-00-00-${id}.jsonl`,
    records: codex,
  },
  pi: { path: (id, cwd) => `.pi/agent/sessions/-${slugOf(cwd)}--/2026-01-01_${id}.jsonl`, records: pi },
} satisfies Record<string, AgentFile>;

export type AgentName = keyof typeof AGENT_FILES;
