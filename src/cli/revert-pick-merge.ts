import { type Command, Option } from 'commander';
import { finished, transferred } from '../api/wording/transfers';
import type { Conflicts } from '../engine/files/choice';
import { isUnfinished } from '../engine/files/report';
import { merge, pick, revert } from '../features/transfer/commands';
import { finish } from '../features/worktree/commands';
import type { FinishInput } from '../features/worktree/finish';
import { markersOption, type Options, subcommand, TURN } from './command';
import { inSession } from './engine';
import { print, say } from './output';

type Flags = Options & Conflicts & { path?: string[]; from?: string; drop?: boolean };

const COMMANDS = { revert, pick, merge };

export function addRevertPickMerge(program: Command): void {
  const add = (name: keyof typeof COMMANDS, description: string): Command =>
    subcommand(program, `${name} <id> <turn>`, `${description}; the turn is ${TURN}`)
      .option('--path <path>', 'only this file or folder; may be repeated', (it, earlier: string[] = []) => [
        ...earlier,
        it,
      ])
      .option('--force', 'overwrite your side of each conflict')
      .addOption(markersOption())
      .action((id: string, turn: string, flags: Flags) => transfer(name, id, turn, flags));
  const FROM = ['--from <id>', 'the session that has the turn, if not this one'] as const;

  add('revert', "take one turn's changes out of the files").option(
    '--drop',
    'also take it out of what the agent sees',
  );
  add('pick', 'bring in one turn of another branch or session').option(...FROM);
  add('merge', 'bring in all that the branch up to a turn has, and this one lacks').option(...FROM);

  subcommand(program, 'finish <id>', "merge a session's worktree into the main folder, and remove it")
    .option('--force', "take the worktree's side of each conflict")
    .addOption(markersOption())
    .addOption(
      new Option('--branch <name>', 'commit it to a new git branch instead').conflicts(['force', 'markers']),
    )
    .addOption(
      new Option('--discard', 'throw its changes away instead').conflicts(['force', 'markers', 'branch']),
    )
    .action(finishWorktree);
}

function finishWorktree(id: string, options: Options & FinishInput): Promise<void> {
  return inSession(id, finish.use, async (context) => {
    const { force, markers, branch, discard } = options;
    const answer = await finish.run(context, { force, markers, branch, discard });
    const [{ session, reports: files }, { message }] = [answer, finished(answer, { type: 'finish' })];
    const isClean = !files.some(isUnfinished);
    print(options, { id: session.id, leafId: session.tree.leafId, files, branch }, () =>
      isClean ? message : '',
    );
    if (isClean) return;
    say(
      message,
      ...(files.some(({ result }) => result === 'kept')
        ? ["--markers writes both sides, and --force takes the worktree's."]
        : []),
    );
    process.exitCode = 1;
  });
}

function transfer(type: keyof typeof COMMANDS, id: string, turn: string, flags: Flags): Promise<void> {
  return inSession(id, 'writes', async (context) => {
    const { path: paths, from, drop, force, markers } = flags;
    const input = { turn, paths, from, drop, force, markers };
    const answer = await COMMANDS[type].run(context, input);
    const { session, reports: files, gap, status } = answer;
    const { message } = transferred(answer, { type });
    const isClean = gap === undefined && !files.some(isUnfinished);
    print(flags, { id: session.id, leafId: session.tree.leafId, files }, () => (isClean ? message : ''));
    if (!isClean) say(message);
    if (status === 'blocked' && files.some(({ result }) => result === 'kept'))
      say(
        '--markers writes both sides, and --force overwrites yours. `coppice restore ID --undo` takes either back.',
      );
    if (!isClean) process.exitCode = 1;
  });
}
