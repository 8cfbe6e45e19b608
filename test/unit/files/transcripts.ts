// Agents at work in a real folder: each call changes the disk, and leaves the records that its agent would.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { updateFiles } from '../../../src/ingest/update-files';
import { importFile } from '../../../src/ingest/import/import';
import { UNKNOWN } from '../../../src/tree/file-change';
import { netChanges } from '../../../src/tree/files';
import { nodesOf } from '../../../src/tree/turns';
import { lines, scratchFolder, scratchStore } from '../../support/sessions';
import { claude, codex, pi, SESSION } from '../formats/agent-records';
import { put, snapshot } from './project';

const hunksOf = (before, after) => structuredPatch('', '', before, after, '', '', { context: 1 }).hunks;

/** The kernel stamps files with a clock that ticks this seldom. */
export const tick = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12);

/** The derived entries in force, in the order of the conversation. */
export function derivedIn({ tree }) {
  const all = tree.entriesOf('files').filter(({ origin }) => origin === 'derived');
  const latest = new Map(all.map((entry) => [entry.targetId, entry]));
  return tree.allNodes().flatMap(({ id }) => latest.get(id) ?? []);
}

/** For each turn, both sides of each file that it changed, and a third word where they are a guess. */
export async function turnsOf(session) {
  const text = async (content) =>
    content === null ? null : content === UNKNOWN ? '?' : (await session.blob(content)).toString();
  const changesIn = async (turn) => {
    const own = derivedIn(session).filter(({ targetId }) => session.tree.turn(targetId) === turn);
    const guessed = own.flatMap(({ changes }) => changes.filter((it) => it.isGuess).map((it) => it.path));
    const sides = async ({ path, before, after }) => [
      path,
      [await text(before), await text(after), ...(guessed.includes(path) ? ['guess'] : [])],
    ];
    return Object.fromEntries(await Promise.all(netChanges(session.tree, nodesOf(turn)).map(sides)));
  };
  return Promise.all(session.tree.turns.map(changesIn));
}

/** As Claude Code 2.1.358 tells a command's changes. Its first in a process has lost the marks of last lines. */
function bashEditDiff(root, before, after, hasMarks) {
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changed = paths.filter((path) => before[path] !== after[path]);
  const shown = (text = '') => Buffer.from(text.replace(/^(\+x|->) /, ''), 'latin1').toString();
  const unmarked = (hunk) => ({
    ...hunk,
    oldStart: hunk.oldLines && hunk.oldStart,
    newStart: hunk.newLines && hunk.newStart,
    lines: hunk.lines.filter((line) => !line.startsWith('\\')),
  });
  const files = changed
    .filter((path) => !`${before[path]}${after[path]}`.includes('\0'))
    .slice(0, 5)
    .map((path) => {
      const { hunks } = structuredPatch('', '', shown(before[path]), shown(after[path]), '', '', {
        context: 3,
      });
      const [created, deleted] = [!(path in before) || undefined, !(path in after) || undefined];
      return { filePath: join(root, path), hunks: hasMarks ? hunks : hunks.map(unmarked), created, deleted };
    });
  const whole = (some) => some.map((path) => join(root, path));
  return {
    files,
    moreFiles: changed.length - files.length,
    changedFiles: whole(changed.slice(0, 200)),
    createdFiles: whole(changed.filter((path) => !(path in before))),
    deletedFiles: whole(changed.filter((path) => !(path in after))),
  };
}

class Agent {
  readonly records = [];
  readonly file = join(scratchFolder(), `${SESSION}.jsonl`);
  count = 0;

  constructor(
    readonly root = scratchFolder(),
    readonly store = scratchStore(),
  ) {}

  text = (path) => (existsSync(join(this.root, path)) ? readFileSync(join(this.root, path), 'utf8') : null);

  byHand(files) {
    tick();
    put(this.root, files);
  }

  add(record) {
    this.records.push({ ...record, timestamp: new Date().toISOString() });
  }

  save() {
    writeFileSync(this.file, lines(...this.records));
  }

  async import() {
    this.save();
    return (await importFile(this.store, this.file))[0].id;
  }

  async turns(options = { ownFolder: this.root }) {
    return this.store.using(await this.import(), async (session) => {
      await updateFiles(this.store, session, options);
      return turnsOf(session);
    });
  }

  async derived() {
    await this.turns();
    return this.store.using(await this.import(), async (session) => derivedIn(session));
  }

  /** Git tells times to the second, so a test puts its commits well before or after the calls. */
  git(secondsFromNow, ...args) {
    const date = `${Math.floor(Date.now() / 1000) + secondsFromNow} +0000`;
    const env = { ...process.env, GIT_COMMITTER_DATE: date };
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
      cwd: this.root,
      env,
      stdio: 'pipe',
    });
  }

  commit(secondsFromNow = -60) {
    for (const args of [['init'], ['add', '-A'], ['commit', '--allow-empty', '-m', 'work']])
      this.git(secondsFromNow, ...args);
  }
}

export class ClaudeCode extends Agent {
  more = {};
  last = null;

  line(make, ...args) {
    const uuid = `u${this.more.agentId ?? ''}${++this.count}`;
    this.add({ ...make(uuid, this.last, ...args), cwd: this.root, ...this.more });
    this.last = uuid;
  }

  prompt(text = 'go', promptId?) {
    this.line(claude.user, text, { promptId });
  }

  reply() {
    this.line(claude.reply, 'Done.');
  }

  call(name, input, work, result = {}) {
    const id = `toolu_${this.more.agentId ?? ''}${this.count}`;
    this.line(claude.reply, claude.call(id, name, input));
    const toolUseResult = work(id);
    this.line(claude.user, [{ type: 'tool_result', tool_use_id: id, content: 'ok', ...result }], {
      toolUseResult,
    });
  }

  command(command, files = {}, after?) {
    this.call('Bash', { command }, (id) => (this.byHand(files), after?.(id), {}));
  }

  /** Runs it. `seen` gives the files as git has them, and `told` is added to what is said of them. */
  shell(command, { hasMarks = true, seen = (files) => files, told = {} } = {}) {
    tick();
    this.call('Bash', { command }, () => {
      const before = seen(snapshot(this.root));
      execSync(command, { cwd: this.root, stdio: 'pipe' });
      const diff = bashEditDiff(this.root, before, seen(snapshot(this.root)), hasMarks);
      return { stdout: '', bashEditDiff: { ...diff, ...told } };
    });
  }

  edit(path, oldString, newString, { isLarge = false } = {}) {
    const filePath = join(this.root, path);
    this.call('Edit', { file_path: filePath, old_string: oldString, new_string: newString }, () => {
      const before = this.text(path).replaceAll('\r\n', '\n');
      const after = before.replace(newString ? oldString : new RegExp(`${oldString}\n?`), () => newString);
      this.byHand({ [path]: this.text(path).includes('\r\n') ? after.replaceAll('\n', '\r\n') : after });
      const structuredPatch = hunksOf(before.replaceAll('\t', '  '), after.replaceAll('\t', '  '));
      return { filePath, oldString, newString, originalFile: isLarge ? null : before, structuredPatch };
    });
  }

  write(path, content) {
    const [filePath, originalFile] = [
      join(this.root, path),
      this.text(path)?.replaceAll('\r\n', '\n') ?? null,
    ];
    this.call('Write', { file_path: filePath, content }, () => {
      this.byHand({ [path]: content });
      const structuredPatch = originalFile === null ? [] : hunksOf(originalFile, content);
      return {
        type: originalFile === null ? 'create' : 'update',
        filePath,
        content,
        originalFile,
        structuredPatch,
      };
    });
  }
}

export class Codex extends Agent {
  hasEvents = true;

  constructor(root?, store?, id = SESSION) {
    super(root, store);
    this.add(codex.meta(id, { cwd: this.root }));
  }

  prompt(text = 'go', turn_id?) {
    for (const record of [codex.record('turn_context', { turn_id }), ...codex.prompt(text)]) this.add(record);
  }

  reply() {
    this.add(codex.message('assistant', 'Done.'));
  }

  call(name, input, work, call_id = `call_${crypto.randomUUID()}`) {
    this.add(codex.item('function_call', { call_id, name, arguments: JSON.stringify(input) }));
    this.add(codex.item('function_call_output', { call_id, output: work(call_id) }));
  }

  command(cmd, files = {}, after?) {
    this.call('exec_command', { cmd }, (id) => (this.byHand(files), after?.(id), ''));
  }

  patch(section, path, change, files) {
    this.call('apply_patch', { input: `*** Begin Patch\n${section}\n*** End Patch` }, (call_id) => {
      if (!(path in files)) rmSync(join(this.root, path));
      this.byHand(files);
      const changes = { [join(this.root, path)]: change };
      if (this.hasEvents) this.add(codex.event('patch_apply_end', { call_id, success: true, changes }));
      return 'Success. Updated the following files:';
    });
  }

  edit(path, old, next, { to = undefined } = {}) {
    const after = this.text(path).replace(old, () => next);
    const hunks = hunksOf(this.text(path), after);
    const diff = (head) => hunks.map((it) => `${head(it)}\n${it.lines.join('\n')}`).join('\n');
    const numbered = diff((it) => `@@ -${it.oldStart},${it.oldLines} +${it.newStart},${it.newLines} @@`);
    const change = { type: 'update', unified_diff: `${numbered}\n`, move_path: to && join(this.root, to) };
    const section = `*** Update File: ${path}\n${to ? `*** Move to: ${to}\n` : ''}${diff(() => '@@')}`;
    this.patch(section, path, change, { [to ?? path]: after });
  }

  write(path, content) {
    const added = content.replace(/\n$/, '').replace(/^/gm, '+');
    this.patch(`*** Add File: ${path}\n${added}`, path, { type: 'add', content }, { [path]: content });
  }

  remove(path) {
    this.patch(`*** Delete File: ${path}`, path, { type: 'delete', content: this.text(path) }, {});
  }
}

export class Pi extends Agent {
  constructor(root?, store?) {
    super(root, store);
    this.add(pi.header({ cwd: this.root }));
  }

  say(role, content, more = {}) {
    this.add(pi.say(`p${this.count + 1}`, this.count++ ? `p${this.count - 1}` : null, role, content, more));
  }

  prompt() {
    this.say('user', 'go');
  }

  call(name, input, work, more = {}) {
    const id = `call_${this.count}`;
    this.say('assistant', [{ type: 'toolCall', id, name, arguments: input }]);
    this.say('toolResult', [{ type: 'text', text: work() ?? 'ok' }], { toolCallId: id, ...more });
  }

  command(command, files = {}) {
    this.call('bash', { command }, () => this.byHand(files));
  }

  read(path) {
    this.call('read', { path }, () => this.text(path));
  }

  edit(path, oldText, newText) {
    const work = () => this.byHand({ [path]: this.text(path).replace(oldText, () => newText) });
    this.call('edit', { path, edits: [{ oldText, newText }] }, work);
  }

  write(path, content) {
    this.call('write', { path, content }, () => this.byHand({ [path]: content }));
  }
}

/** An agent with its first prompt, in a folder whose files are older than that. */
export function begin(Agent, files = {}) {
  const agent = new Agent();
  agent.byHand(files);
  for (let ticks = 0; ticks < 3; ticks++) tick();
  agent.prompt();
  return agent;
}
