// Git keeps taking the turns' work out of the folder and putting it back. A restore still gives the turns' lines that
// a copy of the disk had.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project, shell } from '../files/project';
import { SEEDS, seedsWith } from './seeds';
import { copyOf, type Disk, GIVE_UP, linesOf, linesRemoved, minus, sh, World } from './world';

const STEPS = 16;

const COMMIT = 'git add -A; git commit -qm work';
const RESET = '{ git reset -q --hard; git clean -qfd; }';
const GIT = [
  COMMIT,
  'git stash -qu',
  'git stash -qu',
  `${COMMIT}; git stash pop -q || ${RESET}`,
  `${COMMIT}; git stash pop -q || ${RESET}`,
  `${COMMIT}; git checkout -q main`,
  `${COMMIT}; git checkout -q other`,
  `${COMMIT}; git merge -q --no-edit main other || ${GIVE_UP}`,
];

const turnsLines = (disk: Disk) => new Set([...linesOf(disk)].filter((line) => line[0] === 't'));

test.each(
  seedsWith([
    26, 44, 47, 70, 115, 146, 160, 161, 229, 302, 304, 313, 406, 416, 577, 60324, 61333, 61552, 61610,
  ]),
)(`work that git puts away and back is restored, over ${SEEDS} walks: %i`, async (seed) => {
  const world = new World(seed, { hasGit: true });
  const it = await project({}, { workspace: world.root, isRepository: false });
  const [told, copies, removedByHand] = [[], new Map<string, Disk>(), new Set<string>()];
  const disk = () => copyOf(world.root);
  const you = (command: string) => (told.push(`you: ${command}`), sh(world.root, command));
  const actions = {
    async turn() {
      const command = world.lineEdit('t');
      copies.set(await it.turn(shell(command)), disk());
      told.push(`turn ${copies.size}: ${command}`);
    },
    byHand() {
      const before = disk();
      you(world.lineEdit('h', { mayRename: false }));
      for (const line of linesRemoved(before, disk())) removedByHand.add(line);
    },
    git: () => you(world.pick(GIT)),
    async restore() {
      const [before, [turn, then]] = [disk(), world.pick([...copies])];
      const { files = [], message } = await it.window.run({ type: 'bringFiles', turn, force: true });
      told.push(`restore ${[...copies.keys()].indexOf(turn) + 1} → ${message}`);
      const [got, wanted] = [turnsLines(disk()), turnsLines(then)];
      expect(minus(minus(got, wanted), removedByHand), 'lines that the turn did not have').toEqual([]);
      expect(minus(minus(wanted, got), removedByHand), 'lines that the turn had').toEqual([]);
      if (files.length === 0 || world.chance(0.3)) return;
      told.push(`undo → ${(await it.window.run({ type: 'undoBringFiles' })).message}`);
      expect(disk()).toEqual(before);
    },
  };
  const names = ['turn', 'turn', 'turn', 'git', 'git', 'git', 'git', 'byHand', 'restore'];
  try {
    await actions.turn();
    for (let step = 0; step < STEPS; step++) await actions[world.pick(names)]();
    for (let round = 0; round < 3; round++) await actions.restore();
  } catch (error) {
    error.message += `\n\nSEED=${seed} SEEDS=1:\n${told.join('\n')}`;
    throw error;
  }
  await it.window.close();
  rmSync(world.root, { recursive: true, force: true });
});
