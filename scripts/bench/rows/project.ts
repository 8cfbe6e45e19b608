// Work on the history of a project's files. What is timed as a command is a whole process.
import { equal } from 'node:assert/strict';
import { StoredBlobs } from '../../../src/store/blobs';
import { type Lab, sizeOf } from '../lab';
import { medianTime } from '../probes/meter';
import { Project } from '../project';
import { amount, atMost, mb, ms, type Section, type Target, times } from '../report';
import { alternate } from '../statistics';

const section = (rows: string[][], targets: Target[]): Section => ({
  title: "A project's history",
  rows: [['Work', 'Coppice', 'For comparison'], ...rows],
  targets,
});

export const versions = (lab: Lab): Promise<Section> =>
  lab.inEmptyFolder(async (home) => {
    const project = new Project(home, 1, 20_000);
    for (let turn = 0; turn < 1000; turn++) await project.turn('s', 1, 1);
    await project.save();
    const blobs = new StoredBlobs(project.store);
    const hash = await blobs.put(
      Buffer.from((await lab.command(project, 'cat', 's', 'file0.ts', '--at', '500')).output),
    );
    const [bytes, read] = [await sizeOf(project.store.root), await medianTime(9, () => blobs.find(hash))];
    return section(
      [['Store 1,000 one-line edits of a 1 MB file', mb(bytes), `reading a version ${ms(read.ms)}`]],
      [atMost('1,000 edits of a 1 MB file', bytes, 20e6, mb)],
    );
  });

export async function blame(lab: Lab): Promise<Section> {
  const among = (sessions: number): Promise<{ first: number; again: number; peakBytes: number }> =>
    lab.inEmptyFolder(async (home) => {
      const project = new Project(home, 1, 20_000);
      for (let session = 0; session < sessions; session++) await project.turn(`s${session}`);
      await project.save();
      const [first, again] = [
        await lab.command(project, 'blame', 'file0.ts'),
        await lab.command(project, 'blame', 'file0.ts'),
      ];
      equal(new Set(first.output.match(/^s\d+/gm)).size, sessions, 'Blame left out some sessions.');
      return { first: first.ms, again: again.ms, peakBytes: first.peakBytes };
    });
  const [few, many] = [await among(30), await among(300)];
  return section(
    [
      [
        '`coppice blame` of 20,000 lines that 300 sessions edited',
        `${ms(many.first)}, ${mb(many.peakBytes)}`,
        `30 sessions ${ms(few.first)}`,
      ],
      ['The same again', ms(many.again), ''],
    ],
    [
      atMost('Blame: memory', many.peakBytes, 300e6, mb),
      atMost('Blame: 300 sessions over 30', many.first / few.first, 12, times),
      atMost('Blame: the second over the first', many.again / many.first, 0.1, times),
    ],
  );
}

export async function share(lab: Lab): Promise<Section> {
  const timeFor = (turns: number): Promise<number> =>
    lab.inEmptyFolder(async (home) => {
      const project = new Project(home, 1, 2000);
      for (let turn = 0; turn < turns; turn++) await project.turn('s');
      await project.save();
      return (await lab.command(project, 'export', 's', '--to', 'html')).ms;
    });
  const [few, many] = [await timeFor(100), await timeFor(1000)];
  return section(
    [['`coppice export --to html` of 1,000 turns that edit a 100 KB file', ms(many), `100 turns ${ms(few)}`]],
    [atMost('Sharing: 1,000 turns over 100', many / few, 10, times)],
  );
}

export const log = (lab: Lab): Promise<Section> =>
  lab.inEmptyFolder(async (home) => {
    const project = new Project(home, 200, 300);
    for (let turn = 0; turn < 1000; turn++) project.commit(await project.turn(`s${turn % 300}`, 3));
    await project.save();
    const { output } = await lab.command(project, 'log');
    equal(output.match(/^ {4}s\d+/gm)?.length, 1000, 'Log did not name one turn for each commit.');
    const { ours, git } = await alternate(lab.rounds, {
      ours: () => lab.command(project, 'log'),
      git: () => Promise.resolve({ ms: project.git(['log', '-p']) }),
    });
    return section(
      [
        [
          '`coppice log` of 1,000 commits and 300 sessions, the second time',
          ms(ours.ms),
          `\`git log -p\` ${ms(git.ms)}`,
        ],
      ],
      [atMost('Log: over `git log -p`', ours.ms / git.ms, 3, times)],
    );
  });

export const review = (lab: Lab): Promise<Section> =>
  lab.inEmptyFolder(async (home) => {
    const [turns, files] = [200, 500];
    const project = new Project(home, files, 300);
    for (let turn = 0; turn < turns; turn++) await project.turn('s', 3);
    await project.save();
    const { ours, git } = await alternate(lab.rounds, {
      ours: () => lab.coppice.review(project.store.root, project.cwd),
      git: () => Promise.resolve({ ms: project.git(['status']) + project.git(['diff']) }),
    });
    equal(ours.count, files, 'The review left out some files.');
    return section(
      [
        [
          `List ${amount(files)} files to review from ${turns} turns`,
          ms(ours.ms),
          `\`git status\` and \`git diff\` ${ms(git.ms)}`,
        ],
      ],
      [atMost('Review: over `git status` and `git diff`', ours.ms / git.ms, 2, times)],
    );
  });
