import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { Home } from '../../../src/store/home';
import { hookCommand, placeProgram } from '../../../src/workspace/hook/program';
import { turnsIn } from '../../../src/workspace/hook/records';
import { scratchEnvironment } from '../../../test/support/scratch-home';
import { bundleForNode } from '../../build/node-bundle.mjs';
import { ROOT } from '../../editor/programs';
import type { Lab } from '../lab';
import type { TurnTimes } from '../probes/recording';
import { amount, atLeast, atMost, mb, ms, type Section, times } from '../report';
import { alternate } from '../statistics';

const FILES = 30_000;
const FILE_BYTES = 4000;
const EDITED = 5;
const UNTRACKED = 5000;
const GIT = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];

const pathOf = (index: number): string => `part${index % 30}/module${index % 1500}/file${index}.txt`;

const slowestLater = (it: TurnTimes): number => Math.max(it.laterStart, it.laterStep, it.laterEnd);

export function recording(lab: Lab): Promise<Section> {
  return lab.inEmptyFolder(async (folder) => {
    const [project, home] = [join(folder, 'project'), new Home(join(folder, 'store'))];
    // Extra certificates slow Node's start, which would loosen the hook's target.
    const env = { ...scratchEnvironment(folder), NODE_EXTRA_CA_CERTS: undefined };
    const run = (program: string, args: string[], input = ''): { ms: number; output: string } => {
      const start = performance.now();
      const output = execFileSync(program, args, { cwd: project, env, input, encoding: 'utf8' });
      return { ms: performance.now() - start, output };
    };
    const commitAll = (gitDir: string): number =>
      [
        ['init', '-q'],
        ['add', '-A'],
        ['commit', '-qm', 'all'],
      ]
        .map((args) => run('git', [...GIT, '--git-dir', gitDir, '--work-tree', project, ...args]).ms)
        .reduce((sum, each) => sum + each);

    await fill(project, FILES);
    commitAll(join(project, '.git'));
    const shadow = { ms: commitAll(join(folder, 'shadow')), ...stored(join(folder, 'shadow', 'objects')) };
    run('sync', []);
    await bundle(folder);
    await placeProgram(home, folder);

    const edited = Array.from({ length: EDITED }, (_, index) => join(project, pathOf(index)));
    const fire = (hook_event_name: string): number => {
      const event = JSON.stringify({ hook_event_name, session_id: 'bench', cwd: project });
      return run('sh', ['-c', hookCommand(home)], event).ms;
    };
    /** Each turn edits files that were clean, whose earlier content has to come from git. */
    const fromClean = <T>(measure: () => T): Promise<T> => {
      run('git', ['checkout', '-q', '--', ...edited]);
      return sleep(1100).then(() => (run('git', ['status']), measure()));
    };
    const first = join(folder, 'first');
    const twoTurns = (): Promise<TurnTimes> =>
      fromClean(() => {
        rmSync(first, { recursive: true, force: true });
        const { output } = run(process.execPath, [join(folder, 'turn.mjs'), first, project, ...edited]);
        return JSON.parse(output) as TurnTimes;
      });
    const { turn, hook, floor } = await alternate(lab.rounds, {
      turn: twoTurns,
      hook: () =>
        fromClean(() => {
          const start = fire('UserPromptSubmit');
          for (const path of edited) appendFileSync(path, `${crypto.randomUUID()}\n`);
          return { start, end: fire('Stop') };
        }),
      floor: () =>
        fromClean(() => ({ status: run('git', ['status']).ms, node: run(process.execPath, ['-e', '']).ms })),
    });
    if ((await turnsIn(home).keys()).length !== lab.rounds) throw new Error('The hook recorded no turn.');

    const kept = stored(new Home(first).blobs);
    await fill(join(project, 'untracked'), UNTRACKED);
    const { crowded } = await alternate(lab.rounds, { crowded: twoTurns });
    const allowed = floor.status + 2 * floor.node;
    return {
      title: `Record a turn that edits ${EDITED} of ${amount(FILES)} files`,
      rows: [
        ['By', 'Before the turn', 'After it', 'For comparison', 'Stored'],
        [
          'A run',
          ms(turn.start),
          ms(turn.end),
          `${ms(turn.status)} (\`git status\`)`,
          `${kept.files} files, ${mb(kept.bytes)}`,
        ],
        [
          `A run, among ${amount(UNTRACKED)} untracked files`,
          `${ms(crowded.start)}, and later ${ms(slowestLater(crowded))}`,
          ms(crowded.end),
          `${ms(crowded.status)} (\`git status\`)`,
          'those too, once',
        ],
        [
          'The hook',
          ms(hook.start),
          ms(hook.end),
          `${ms(floor.status)}, and ${ms(floor.node)} for Node`,
          'the same',
        ],
        ['A shadow repository', ms(shadow.ms), '', '', `${amount(shadow.files)} files, ${mb(shadow.bytes)}`],
      ],
      targets: [
        atMost(
          'Recording: the slowest snapshot, over `git status`',
          Math.max(turn.start, turn.step, turn.end, slowestLater(turn)) / turn.status,
          1.5,
          times,
        ),
        atMost(
          'Recording: a later snapshot among untracked files, over `git status`',
          slowestLater(crowded) / crowded.status,
          1.5,
          times,
        ),
        atMost(
          'Bytes of snapshots for a later turn that changes nothing',
          Math.max(turn.laterBytes, crowded.laterBytes),
          2000,
          amount,
        ),
        atLeast(
          "First record, all snapshots: a shadow repository's first commit over it",
          shadow.ms / (turn.start + turn.step + turn.end),
          20,
          times,
        ),
        atMost('First record: contents stored', kept.files, 2 * EDITED, amount),
        atMost(
          "Hook: the slower call, over `git status` and twice Node's start",
          Math.max(hook.start, hook.end) / allowed,
          1,
          times,
        ),
      ],
    };
  });
}

async function fill(project: string, count: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    const path = join(project, pathOf(index));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      randomBytes(FILE_BYTES / 2)
        .toString('hex')
        .replace(/.{79}/g, '$&\n'),
    );
  }
  // Git reads a file again each time if it is as young as the index.
  await sleep(1100);
}

async function bundle(folder: string): Promise<void> {
  await build({
    bundle: true,
    platform: 'node',
    minifySyntax: true,
    minifyWhitespace: true,
    entryPoints: [join(ROOT, 'src/workspace/hook/main.ts')],
    outfile: join(folder, 'coppice-hook.cjs'),
  });
  await bundleForNode(folder, { turn: join(ROOT, 'scripts/bench/probes/recording.ts') });
}

function stored(folder: string): { files: number; bytes: number } {
  const all = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) =>
    statSync(join(folder, name)),
  );
  const files = all.filter((it) => it.isFile());
  return { files: files.length, bytes: files.reduce((sum, { size }) => sum + size, 0) };
}
