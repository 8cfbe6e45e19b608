// Random work by an agent, by hand and by git, with every action that writes files. The judge is a copy of the real disk.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { contentAt, contentsFor } from '../../../src/engine/files/changes';
import { scratchFolder } from '../../support/sessions';
import { openShell } from '../cli/shell';
import { create, edit, git, shell } from '../files/project';
import { raceProject } from '../trying/race';
import { SEEDS, seedsWith } from './seeds';
import { copyOf, type Disk, linesOf, linesRemoved, minus, sh, World } from './world';

const STEPS = 18;

class Walk {
  readonly told: string[] = [];
  /** By turn id: the folder before and after it. */
  readonly copies = new Map<string, { before: Disk; after: Disk }>();
  /** Lines that some turn removed, which a move may remove again. */
  readonly removedByTurns = new Set<string>();
  /** Lines that the user removed, which may go again where git has brought them back. */
  readonly removedByHand = new Set<string>();
  /** Lines that a restore brought back, which going back again removes. */
  readonly broughtBack = new Set<string>();
  /** Turns that may have put some of their own work away. */
  readonly stashingTurns = new Set<string>();
  readonly sessions = new Set<string>();
  /** Every copy of the folder, oldest first. */
  readonly seen: Disk[] = [];

  constructor(
    readonly world: World,
    readonly it,
    readonly cli,
  ) {}

  get window() {
    return this.it.window;
  }

  disk() {
    this.seen.push(copyOf(this.world.root));
    return this.seen.at(-1);
  }

  async run(command) {
    const outcome = await this.window.run(command);
    this.told.push(`${JSON.stringify(command)} → ${outcome.message}`);
    if (this.window.session) this.sessions.add(this.window.session.id);
    return outcome;
  }

  byHand(mayUseGit = true) {
    const { world } = this;
    const command = mayUseGit && world.hasGit && world.chance(0.4) ? world.gitCommand() : world.edit('h');
    this.told.push(`you: ${command}`);
    const before = this.disk();
    sh(world.root, command);
    if (!command.includes('git '))
      for (const line of linesRemoved(before, this.disk())) this.removedByHand.add(line);
  }

  noteTurn(before: Disk, after: Disk, id = this.window.session.tree.leaf.turn.id) {
    if (!this.seen.includes(after)) this.seen.push(after);
    this.copies.set(id, { before, after });
    this.sessions.add(this.window.session.id);
    this.told.push(`  that was ${id}`);
  }

  /** What an edit would remove, tried on a copy, since git's commands in the same turn remove lines too. */
  noteRemovals(...commands: string[]) {
    const trial = scratchFolder();
    sh(trial, `cp -a ${this.world.root}/. . && rm -rf .git; ${commands.join('; ')}`);
    for (const line of linesRemoved(this.disk(), copyOf(trial))) this.removedByTurns.add(line);
    rmSync(trial, { recursive: true });
  }

  async turn() {
    const { world } = this;
    const [before, { path, line }] = [this.disk(), world.spot()];
    const commands = Array.from({ length: world.pick([0, 1, 1, 1, 2]) }, () => world.edit('t'));
    const calls = [];
    if (line && world.chance(0.25)) {
      calls.push(edit(path, `${line}\n`, `${world.word('t')}\n`));
      this.removedByTurns.add(line);
    } else if (world.chance(0.1)) calls.push(create(`f${world.word('')}`, world.lines('t', 3)));
    this.noteRemovals(...commands);
    if (world.hasGit && world.chance(0.3)) commands.push(world.gitCommand());
    calls.push(...(world.chance(0.5) ? [commands.join('; ') || 'ls'] : commands).map(shell));
    this.told.push(`turn: ${calls.map(({ toolCalls }) => JSON.stringify(toolCalls[0].input)).join(' ')}`);
    const id = await this.it.turn(...calls);
    if (commands.some((it) => /git (stash -q|checkout)/.test(it))) this.stashingTurns.add(id);
    // A stash can overwrite what it does not save.
    for (const line of linesRemoved(before, this.disk()))
      if (line[0] === 'h' && !this.isCommitted(line)) this.removedByTurns.add(line);
    this.noteTurn(before, this.disk());
  }

  /** The command line is killed in the middle of a turn's command. */
  async kill() {
    const { world, window, cli } = this;
    const [before, command, begun] = [this.disk(), world.edit('t'), join(scratchFolder(), 'begun')];
    this.noteRemovals(command);
    this.told.push(`killed turn: ${command}`);
    window.model.queue(shell(`${command}; touch ${begun}; sleep 600`));
    const { id } = window.session;
    await this.run({ type: 'new' });
    const { child, ended } = cli.start([
      'ask',
      id,
      'go',
      '--with',
      'scripted',
      '--endpoint',
      window.model.baseUrl,
      '--yes',
    ]);
    await vi.waitFor(() => expect(existsSync(begun)).toBe(true), { timeout: 60_000 });
    child.kill('SIGKILL');
    await ended;
    await this.run({ type: 'resume', target: id });
    this.noteTurn(before, this.disk());
  }

  /** Does something that writes files, and holds it to the rules that all such actions share. */
  async writing(command, { mayRemove = new Set<string>() } = {}) {
    const { world } = this;
    const gitState = () =>
      world.hasGit && git(world.root, 'ls-files', '--stage') + git(world.root, 'for-each-ref');
    const [before, stateBefore] = [this.disk(), gitState()];
    const { files = [], type } = await this.run(command);
    const after = this.disk();
    expect(gitState(), 'git’s index and refs').toBe(stateBefore);

    const changed = Object.keys({ ...before, ...after }).filter(
      (path) => JSON.stringify(before[path]) !== JSON.stringify(after[path]),
    );
    const written = files.filter(({ result }) => ['restored', 'created', 'deleted'].includes(result));
    expect(changed.sort(), 'the files that it named').toEqual(written.map(({ path }) => path).sort());
    if (!command.force) {
      const gone = minus(linesOf(before), linesOf(after)).filter(
        (line) => line[0] !== 't' && !(this.removedByHand.has(line) && this.isCommitted(line)),
      );
      expect(
        minus(minus(minus(gone, this.removedByTurns), this.broughtBack), mayRemove),
        'lines that no turn wrote',
      ).toEqual([]);
    }
    if (changed.length > 0 && (command.force || world.chance(0.2))) {
      await this.run({ type: 'undoBringFiles' });
      expect(this.disk(), 'after Undo').toEqual(before);
      if (!command.force) await this.run(command.type === 'keep' ? { ...command } : command);
    }
    return { before, after, isWhole: type !== 'failed' && written.length === files.length };
  }

  async move(turn: string, type = 'branch') {
    const before = this.disk();
    await this.run({ type, turn });
    expect(this.disk(), 'a move without files').toEqual(before);
  }

  /** Of the turns' lines, none is left that the folder did not have at that turn. */
  expectNoLaterLines(turn: string, after: Disk) {
    const own = new Set(
      this.window.session.tree.turns.flatMap(({ id }) =>
        minus(linesOf(this.copies.get(id)?.after ?? {}), linesOf(this.copies.get(id)?.before ?? {})),
      ),
    );
    const later = minus(linesOf(after), linesOf(this.copies.get(turn).after)).filter(
      (line) => line[0] === 't' && own.has(line),
    );
    if (!this.hasSwitched)
      expect(minus(later, this.linesOfRevivedFiles(turn, after)), 'lines of later turns').toEqual([]);
  }

  /** A file that the user had deleted by then, but has edited since it came back, stays as the turns up to then left it. */
  linesOfRevivedFiles(id: string, after: Disk) {
    const [then, lines] = [this.copies.get(id).after, new Set<string>()];
    const isEdited = (path: string) => /^h\d+$/m.test(after[path]?.text ?? '');
    for (let turn = this.window.session.tree.turns.find((it) => it.id === id); turn; turn = turn.parent)
      for (const [path, file] of Object.entries(this.copies.get(turn.id)?.after ?? {}))
        if (!then[path] && isEdited(path))
          for (const line of linesOf({ [path]: file })) if (this.removedByHand.has(line)) lines.add(line);
    return lines;
  }

  get hasSwitched() {
    return this.told.some((line) => /git (checkout|stash)/.test(line));
  }

  someTurn = () => this.world.pick(this.window.session.tree.turns.filter(({ id }) => this.copies.has(id))).id;

  async moveWithFiles() {
    const { world } = this;
    const [home, turn] = [this.window.session.tree.leaf?.turn.id, this.someTurn()];
    // There and back starts from where the files stand.
    const bring = { type: 'bringFiles', afterMove: {} };
    const settled = await this.writing(bring);
    await this.move(turn, world.chance(0.2) ? 'fork' : 'branch');
    const there = await this.writing(bring);
    if (there.isWhole) this.expectNoLaterLines(turn, there.after);
    if (!home || !settled.isWhole || !this.window.session.tree.has(home) || world.chance(0.4)) return;
    await this.move(home);
    const mayRemove = new Set(minus(linesOf(there.after), linesOf(there.before)));
    const { after } = await this.writing(bring, { mayRemove });
    expect(after, 'there and back').toEqual(there.before);
  }

  async restore() {
    const turn = this.someTurn();
    const force = this.world.chance(0.25) || undefined;
    // What the user had deleted at that turn, and git has brought back, goes again.
    const mayRemove = new Set(
      minus(linesOf(this.disk()), linesOf(this.copies.get(turn).after)).filter(
        (line) => line[0] !== 'c' && this.isCommitted(line),
      ),
    );
    const { before, after, isWhole } = await this.writing({ type: 'bringFiles', turn, force }, { mayRemove });
    for (const line of minus(linesOf(after), linesOf(before))) this.broughtBack.add(line);
    if (isWhole) this.expectNoLaterLines(turn, after);
  }

  isCommitted = (line: string) =>
    this.world.hasGit && git(this.world.root, 'log', '--all', '--format=%h', `-S${line}\n`) !== '';

  async race() {
    const { world } = this;
    const [start, command, trial] = [this.disk(), world.edit('t'), scratchFolder()];
    sh(trial, `cp -a ${world.root}/. . && rm -rf .git; ${command}`);
    const made = copyOf(trial);
    this.noteRemovals(command);
    this.told.push(`race: ${command}`);
    const { ids } = await this.it.race({ a: [shell(command)], b: [shell(world.edit('t'))] });
    this.noteTurn(start, made, ids[0]);
    if (world.chance(0.6)) this.byHand(false);

    const { before, after, isWhole } = await this.writing({ type: 'keep', turn: ids[0] });
    const [added, removed] = [minus(linesOf(made), linesOf(start)), linesRemoved(start, made)];
    expect(minus(minus(linesOf(after), linesOf(before)), new Set(added)), 'added by Keep').toEqual([]);
    expect(minus(minus(linesOf(before), linesOf(after)), new Set(removed)), 'removed by Keep').toEqual([]);
    if (isWhole) expect(minus(added, linesOf(after)), 'the attempt’s lines').toEqual([]);
  }

  /** Resolves with undefined where it was refused, or had nothing to do. */
  async transfer(command) {
    const { size } = this.window.session.tree;
    const done = await this.writing(command);
    const { tree } = this.window.session;
    // One that was undone and made again has left two.
    const made = tree.turns.filter(({ first }) => first.seq >= size);
    for (const { id } of made) this.noteTurn(done.before, done.after, id);
    if (made.length === 0) expect(done.after, 'a transfer that is no step').toEqual(done.before);
    return made.length > 0 ? { ...done, id: made.at(-1).id } : undefined;
  }

  async revert() {
    const turn = this.someTurn();
    const own = this.copies.get(turn);
    const done = await this.transfer({ type: 'revert', turn });
    if (!done) return;
    const [added, removed] = [
      minus(linesOf(own.after), linesOf(own.before)),
      minus(linesOf(done.before), linesOf(done.after)),
    ];
    const hasGit = this.told.some((line) => line.startsWith('turn') && line.includes('git '));
    if (!hasGit) expect(minus(removed, new Set(added)), 'removed by a revert').toEqual([]);
    // Where the folder had only some of the turn, a pick brings more than was taken out.
    if (JSON.stringify(done.before) !== JSON.stringify(own.after) || this.stashingTurns.has(turn)) return;
    await this.transfer({ type: 'pick', turn });
    expect(this.disk(), 'revert, then pick').toEqual(done.before);
  }

  async bringIn() {
    const command = { type: this.world.pick(['pick', 'merge']), turn: this.someTurn() };
    if ((await this.transfer(command)) && command.type === 'merge')
      expect(await this.transfer(command), 'a second merge').toBeUndefined();
  }

  async resume() {
    await this.run({ type: 'resume', target: this.world.pick([...this.sessions]) });
  }

  async expectEveryFile() {
    const { session } = this.window;
    const contents = contentsFor(session, this.world.root);
    const paths = new Set([...this.copies.values()].flatMap(({ after }) => Object.keys(after)));
    for (const { id, last } of session.tree.turns.filter(({ id }) => this.copies.has(id))) {
      for (const path of paths) {
        const text = await contentAt(session, contents, path, { at: last.id, where: id }).then(
          async (blob) => String(await contents.blobs.find(blob)),
          ({ message }) => (message.includes('did not exist') ? undefined : message),
        );
        expect(text, `${path} at ${id}`).toBe(this.copies.get(id).after[path]?.text);
      }
    }
  }

  /** Looks for where a line came in that the folder has at Current. */
  async bisect() {
    const { tree } = this.window.session;
    const path = [];
    for (let turn = tree.leaf?.turn; turn; turn = turn.parent) path.unshift(this.copies.get(turn.id));
    const added = path.length > 0 ? minus(linesOf(path.at(-1).after), linesOf(path[0].before)) : [];
    // One that goes and comes back inside a turn does so between two copies of the disk.
    const line = this.world.pick(minus(minus(added, this.removedByTurns), this.broughtBack));
    if (!line) return;
    const has = (disk: Disk) => linesOf(disk).has(line);
    const check = `! grep -rqw --exclude-dir=.git ${line} . && ! find . -lname ${line} | grep -q .`;
    const { bisected, message } = await this.it.finish({ type: 'bisect', check });
    this.told.push(`bisect ${line} → ${message}`);
    const { suspects } = bisected.finding;
    const [[before], [, after]] = [suspects[0], suspects.at(-1)].map(({ by, node }) => {
      const index = path.indexOf(this.copies.get(node.turn.id));
      return by !== 'turn' && node === node.turn.first
        ? [path[index - 1]?.after ?? path[0].before, path[index].before]
        : [path[index].before, path[index].after];
    });
    // Between two turns of a path, git may take a line away and a restore bring it back.
    const isRestored = suspects[0].by === 'others' && this.hasSwitched;
    const lacking = isRestored
      ? this.seen.slice(this.seen.indexOf(before) + 1, this.seen.indexOf(after))
      : [];
    expect([[before, ...lacking].every(has), has(after)], 'what bisect names').toEqual([false, true]);
    // Git's part of a change and the rest may not fit apart, as when one has a file where the other has a folder.
    const paths = new Set(this.seen.flatMap((disk) => Object.keys(disk)));
    const mayNotFit = suspects.length === 2 || [...paths].some((it) => paths.has(dirname(it)));
    expect(suspects.slice(1).map(({ node }) => node.turn.id)).toEqual(
      suspects[0].by === 'git' && mayNotFit ? suspects.slice(1).map(() => suspects[0].node.turn.id) : [],
    );
    // A stash that overwrites what it does not save is the turn's own doing.
    if (line[0] !== 't' && !this.stashingTurns.has(suspects[0].node.turn.id))
      expect(suspects[0].by, `who brought ${line}`).not.toBe('turn');
  }
}

const seeds = seedsWith([
  41, 45, 109, 405, 575, 719, 931, 975, 1036, 1056, 1075, 1124, 1171, 1191, 1359, 1511, 1603, 1624, 2051,
  3017, 3055, 3105, 3128, 4013, 4057, 4143, 6155, 7531, 8352, 11144, 21288, 30107, 31099, 31134, 32059, 32132,
  33092, 33100, 40027, 41032, 50038, 60622, 60671, 61087, 61146, 61439, 61779,
]);

test.each(seeds)(`the files are what was on disk, over ${SEEDS} walks: %i`, async (seed) => {
  const world = new World(seed);
  const cli = await openShell({}, world.root);
  const walk = new Walk(
    world,
    await raceProject({}, { workspace: world.root, store: cli.store, isRepository: false }),
    cli,
  );
  const weights = {
    turn: 8,
    byHand: 7,
    moveWithFiles: 4,
    restore: 2,
    race: 1.5,
    revert: 1.5,
    bringIn: 1.5,
    resume: 0.5,
    kill: 0.25,
  };
  const actions = Object.entries(weights).flatMap(([name, weight]) => Array(weight * 4).fill(name));
  try {
    await walk.turn();
    for (let step = 0; step < STEPS; step++) await walk[world.pick(actions)]();
    await walk.expectEveryFile();
    await walk.bisect();
  } catch (error) {
    error.message += `\n\nSEED=${seed} SEEDS=1:\n${walk.told.join('\n')}`;
    throw error;
  }
  await walk.window.close();
  for (const folder of [world.root, cli.home]) rmSync(folder, { recursive: true, force: true });
});
