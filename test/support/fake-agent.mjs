// An ACP agent that does what its prompt or its flags say, faults included. It logs all that it is sent.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const has = (flag) => process.argv.includes(`--${flag}`);
const { FAKE_LOG, PI_CODING_AGENT_SESSION_DIR: sessionFolder } = process.env;
const log = (entry) => appendFileSync(FAKE_LOG, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const never = () => new Promise(() => undefined);
const exit = (code) => new Promise(() => process.stdout.write('', () => process.exit(code)));
const signedIn = `${FAKE_LOG}.signed-in`;

let sessionId, file, onCancel, onAnswer, onSteer;
let cost = 0;
const values = { mode: 'ask', model: 'small' };
const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });
const say = (text) => update('agent_message_chunk', { content: { type: 'text', text } });

const CHOICES = { mode: ['ask', 'plan', 'bold'], model: ['small', 'large'] };
const titled = (value) => value[0].toUpperCase() + value.slice(1);
function options() {
  if (has('old-modes')) {
    const availableModes = CHOICES.mode.map((id) => ({ id, name: titled(id) }));
    return { modes: { currentModeId: values.mode, availableModes } };
  }
  const configOptions = Object.entries(CHOICES).map(([id, all]) => ({
    id,
    name: id,
    category: id,
    type: 'select',
    currentValue: values[id],
    options: all.map((value) => ({ value, name: titled(value) })),
  }));
  return { configOptions };
}

function opened(id) {
  if (has('signed-out') && !existsSync(signedIn)) throw { code: -32000, message: 'Authentication required' };
  sessionId = id;
  const availableCommands = ['audit', 'compact'].map((name) => ({ name, description: `Its own ${name}` }));
  update('available_commands_update', { availableCommands });
  return { sessionId, ...options() };
}

/** Given a folder, it keeps sessions as pi does. */
function record(role, text) {
  if (!file) return;
  const last = JSON.parse(readFileSync(file, 'utf8').trim().split('\n').at(-1));
  const head = { id: crypto.randomUUID(), parentId: last.type === 'session' ? null : last.id };
  const message = { role, content: [{ type: 'text', text }], model: 'recorded', stopReason: 'stop' };
  appendFileSync(file, `${JSON.stringify({ type: 'message', ...head, timestamp: new Date(), message })}\n`);
}

function request(method, params) {
  send({ id: crypto.randomUUID(), method, params: { sessionId, ...params } });
  return new Promise((resolve) => (onAnswer = resolve));
}

async function choose(toolCall, options) {
  const { outcome } = await request('session/request_permission', {
    toolCall: { toolCallId: crypto.randomUUID(), ...toolCall },
    options: Object.entries(options).map(([name, kind]) => ({ kind, name, optionId: name })),
  });
  say(`Chose ${outcome.optionId}`);
}

/** As agents do, in a session of its own. */
function command() {
  update('tool_call', { toolCallId: 'run', title: 'tail', kind: 'execute', status: 'in_progress' });
  log({ childPid: spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true }).pid });
  return cancelled();
}

async function edit(path) {
  const toolCallId = crypto.randomUUID();
  const content = [{ type: 'diff', path: join(process.cwd(), path), oldText: null, newText: 'sapling\n' }];
  update('tool_call', { toolCallId, title: 'Preparing', kind: 'edit', status: 'pending', rawInput: {} });
  const toolCall = { toolCallId, title: `Write ${path}`, rawInput: { path }, content };
  const kinds = ['allow_always', 'allow_once', 'reject_once'];
  const options = kinds.map((kind) => ({ kind, optionId: kind, name: kind }));
  send({ id: toolCallId, method: 'session/request_permission', params: { sessionId, toolCall, options } });
  if (path === 'crash') await exit(3);
  const { outcome } = await new Promise((resolve) => (onAnswer = resolve));
  if (outcome.outcome === 'cancelled') return 'cancelled';
  const isAllowed = outcome.optionId === 'allow_once';
  if (isAllowed) writeFileSync(path, 'sapling\n');
  const ending = isAllowed ? { status: 'completed' } : { status: 'failed', rawOutput: 'Refused.' };
  update('tool_call_update', { toolCallId, ...ending });
  return say(isAllowed ? 'Written.' : 'Left alone.');
}

const cancelled = () => new Promise((resolve) => (onCancel = () => resolve('cancelled')));

/** By the first word of a prompt's last line. Each may return a reason to stop. */
const SCRIPTS = {
  edit,
  command,
  where: () => choose({ title: 'Where to?' }, { production: 'allow_once', staging: 'allow_once' }),
  propose: () =>
    choose(
      { title: 'Approve Plan', kind: 'switch_mode', rawInput: { plan: '# Sow\n\n1. Dig\n2. Water' } },
      { boldly: 'allow_always', carefully: 'allow_once', no: 'reject_once' },
    ),
  async form() {
    const anyOf = ['oak', 'ash', 'elm'].map((name) => ({ const: name, title: name, description: 'A tree' }));
    const properties = {
      bed: { type: 'string', title: 'Bed', enum: ['north', 'south'] },
      trees: { type: 'array', title: 'Trees', items: { anyOf } },
      rows: { type: 'integer', title: 'Rows' },
    };
    const requestedSchema = { type: 'object', properties, required: ['bed'] };
    say(
      JSON.stringify(
        await request('elicitation/create', { mode: 'form', message: 'What goes where?', requestedSchema }),
      ),
    );
  },
  /** Once the file `bell` is there, it makes an edit that no prompt asked for. */
  later(path) {
    const timer = setInterval(() => existsSync(`${FAKE_LOG}.bell`) && (clearInterval(timer), edit(path)), 20);
    say('In a while.');
  },
  async listen() {
    say('Listening.');
    record('assistant', 'Listening.');
    const text = await Promise.race([new Promise((resolve) => (onSteer = resolve)), cancelled()]);
    onSteer = undefined;
    if (text === 'cancelled') return text;
    await new Promise((resolve) => setTimeout(resolve, 50));
    record('user', text);
    say(`Heard ${text}`);
    return record('assistant', `Heard ${text}`);
  },
  spent() {
    throw {
      code: -32603,
      message: 'Internal error',
      data: { message: '429 {"error":{"message":"The usage limit is reached"}}' },
    };
  },
  async plan(path) {
    update('agent_thought_chunk', { content: { type: 'text', text: 'Thinking it over' } });
    const steps = { 'Look around': 'completed', 'Write the file': 'in_progress', 'Check it': 'pending' };
    const entries = Object.entries(steps).map(([content, status]) => ({ content, status, priority: 'low' }));
    update('plan', { entries });
    return edit(path);
  },
  replay: (json) => JSON.parse(json).forEach(({ sessionUpdate, ...rest }) => update(sessionUpdate, rest)),
  async flood(amount) {
    for (let index = 0; index < Number(amount); index++) {
      say(index % 20 === 19 ? 'word.\n\n' : 'word ');
      if (process.stdout.writableNeedDrain) await new Promise((go) => process.stdout.once('drain', go));
    }
  },
  leave: () => update('current_mode_update', { currentModeId: (values.mode = 'bold') }),
  slow: () => (say('Half a'), cancelled()),
  stubborn() {
    process.on('SIGTERM', () => undefined);
    log({ childPid: spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']).pid });
    setInterval(() => undefined, 1000);
    say('Half a');
    return never();
  },
  quit() {
    console.error('[info] listening');
    return exit(3);
  },
  crash() {
    say('Half a');
    console.error('Error: out of acorns\n    at somewhere');
    return exit(3);
  },
  garbage: () => (say('One'), console.log('{"jsonrpc": "2.0", broken'), say(' two')),
  async endless() {
    for (;;) await new Promise((go) => process.stdout.write('x'.repeat(1 << 20), go));
  },
  fail() {
    throw { code: -32603, message: 'Internal error', data: { details: 'The model is overloaded' } };
  },
  limit: () => 'max_tokens',
};

const METHODS = {
  initialize: () => ({
    protocolVersion: has('future') ? 2 : 1,
    agentCapabilities: { loadSession: !has('forgetful'), promptCapabilities: { image: !has('blind') } },
    _meta: { steering: { supported: !has('deaf') } },
    authMethods: [
      has('browser')
        ? { id: 'browser', name: 'In a browser' }
        : { id: 'terminal', name: 'In a terminal', type: 'terminal', args: ['--sign-in'] },
    ],
  }),
  authenticate: () => writeFileSync(signedIn, ''),
  'session/new'({ cwd }) {
    const id = crypto.randomUUID();
    file = sessionFolder && join(sessionFolder, `${id}.jsonl`);
    const header = { type: 'session', version: 3, id, timestamp: new Date(), cwd };
    if (file) writeFileSync(file, `${JSON.stringify(header)}\n`);
    return opened(id);
  },
  'session/load'({ sessionId: id }) {
    const name = sessionFolder && readdirSync(sessionFolder).find((it) => it.includes(id));
    file = name && join(sessionFolder, name);
    const answer = opened(id);
    say('A replay of the history.');
    return answer;
  },
  'session/set_config_option': ({ configId, value }) => ((values[configId] = value), options()),
  'session/set_mode': ({ modeId }) => void (values.mode = modeId),
  '_session/steering': ({ prompt }) => ({
    outcome: onSteer ? (onSteer(prompt[0].text), 'injected') : 'promptRequired',
  }),
  'session/cancel': () => onCancel?.(),
  async 'session/prompt'({ prompt }) {
    const { text } = prompt[0];
    const line = text.split('\n').at(-1);
    const [, word, rest] = /^(\S*) ?(.*)/.exec(line);
    record('user', text);
    let stopReason;
    if (Object.hasOwn(SCRIPTS, word)) stopReason = await SCRIPTS[word](rest);
    else {
      say(`Reply to ${line}`);
      record('assistant', `Reply to ${line}`);
    }
    update('usage_update', { used: 250, size: 1000, cost: { amount: (cost += 0.25), currency: 'USD' } });
    const usage = { inputTokens: 7, cachedReadTokens: 3, outputTokens: 2 };
    return { stopReason: typeof stopReason === 'string' ? stopReason : 'end_turn', usage };
  },
};

log({ method: 'start', cwd: process.cwd() });
if (has('sign-in')) {
  writeFileSync(signedIn, '');
  await exit(0);
}
if (has('usage')) console.log('Usage: fake [options]');
if (has('broken')) {
  console.error('SyntaxError: Unexpected token');
  await exit(1);
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  log({ method, params, result, values, time: performance.timeOrigin + performance.now() });
  if (has('mute')) return;
  if (!method) return onAnswer(result);
  try {
    const result = (await METHODS[method](params)) ?? {};
    if (id !== undefined) send({ id, result });
  } catch (error) {
    send({ id, error });
  }
});
