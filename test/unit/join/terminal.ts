// An agent in a terminal, as far as its file shows.
import { appendFileSync, readFileSync } from 'node:fs';
import { exportSession } from '../../../src/engine/export/export';
import { scratchFolder } from '../../support/sessions';
import { claude, codex, pi } from '../formats/agent-records';
import { jsonLines } from '../formats/fixtures';

export const AGENTS = ['claude-code', 'codex', 'pi'];

export const recordsIn = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);

export async function handBack(session, format, at = session.tree.leafId) {
  const surroundings = { workspace: scratchFolder(), home: scratchFolder(), env: {} };
  return (await exportSession(session, { format, at, surroundings })).path;
}

/** Appends a prompt and, unless it is null, a reply. `after` is a record's id. */
export function say(agent, path, text, { reply = `re: ${text}`, after = undefined } = {}) {
  const last = recordsIn(path).findLast((record) => record.uuid ?? record.parentId !== undefined);
  const parent = after ?? last?.uuid ?? last?.id ?? null;
  const [a, b] = [crypto.randomUUID(), crypto.randomUUID()];
  const [prompt, answer] = {
    'claude-code': [[claude.user(a, parent, text)], claude.reply(b, a, reply ?? '')],
    codex: [codex.prompt(text), codex.message('assistant', reply ?? '')],
    pi: [[pi.say(a, parent, 'user', text)], pi.say(b, a, 'assistant', [{ type: 'text', text: reply }])],
  }[agent];
  const timestamp = new Date().toISOString();
  const records = [...prompt, ...(reply === null ? [] : [answer])];
  appendFileSync(path, jsonLines(...records.map((record) => ({ ...record, timestamp }))));
}

/** Every path from the root to a tip, as its texts. */
export async function branches(session) {
  const tips = session.tree.allNodes().filter((node) => node.children === 0);
  const paths = tips.map(async (tip) => {
    const nodes = [];
    for (let node = tip; node; node = node.parent) nodes.unshift(node);
    return (await session.read(nodes)).map(({ body }) => body.text).join(' > ');
  });
  return (await Promise.all(paths)).sort();
}
