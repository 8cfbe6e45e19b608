import type { Command } from 'commander';
import { branched, forked, rewound } from '../api/wording/moves';
import type { Result } from '../api/wording/result';
import { branch, fork, type Moved, rewind } from '../engine/commands/moves';
import { type Options, subcommand, TURN, wholeNumber } from './command';
import { inSession } from './engine';
import { print, say } from './output';
import { withProgress } from './progress';

export function addMoves(program: Command): void {
  subcommand(program, 'branch <id> <turn>', `move the leaf to a turn: ${TURN}`).action(
    (id: string, turn: string, options: Options) =>
      inSession(id, branch.use, async (context) =>
        printMove(options, await branch.run(context, { turn }), branched),
      ),
  );

  subcommand(program, 'rewind <id>', 'move the leaf back along the path')
    .requiredOption('--by <n>', 'how many turns', wholeNumber)
    .action((id: string, options: Options & { by: string }) =>
      inSession(id, rewind.use, async (context) =>
        printMove(options, await rewind.run(context, options), rewound),
      ),
    );

  subcommand(program, 'fork <id>', 'copy the path up to a turn into a new session')
    .option('--at <turn>', TURN)
    .option('--here', 'give the fork this folder, in place of the one that the session began in')
    .action((id: string, options: Options & { here?: boolean }) =>
      inSession(id, fork.use, async (context) => {
        const made = await withProgress('Forking', () =>
          fork.run(context, { turn: options.at, here: options.here }),
        );
        const { id, header } = made.session;
        say(forked(made).message);
        print(options, { id, spawnDepth: header.spawnDepth }, () => id);
      }),
    );
}

function printMove<Move extends Moved>(options: Options, move: Move, describe: (move: Move) => Result): void {
  say(describe(move).message);
  print(options, { id: move.session.id, leafId: move.to }, () => move.to ?? '');
}
