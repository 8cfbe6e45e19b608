import type { Command } from 'commander';
import type { Outcome } from '../api/wording/notice';
import { type Options, subcommand, TURN, wholeNumber, withService } from './command';
import { print, say } from './output';
import { withProgress } from './progress';

export function addMoves(program: Command): void {
  subcommand(program, 'branch <id> <turn>', `move the leaf to a turn: ${TURN}`).action(
    (id: string, turn: string, options: Options) =>
      withService(id, async (run) => printMove(options, await run({ type: 'branch', turn }))),
  );

  subcommand(program, 'rewind <id>', 'move the leaf back along the path')
    .requiredOption('--by <n>', 'how many turns', wholeNumber)
    .action((id: string, options: Options & { by: string }) =>
      withService(id, async (run) => {
        // The same again confirms.
        await run({ type: 'rewind', by: options.by });
        printMove(options, await run({ type: 'rewind', by: options.by }));
      }),
    );

  subcommand(program, 'fork <id>', 'copy the path up to a turn into a new session')
    .option('--at <turn>', TURN)
    .option('--here', 'give the fork this folder, in place of the one that the session began in')
    .action((id: string, options: Options & { here?: boolean }) =>
      withService(id, async (run, { current }) => {
        const { message, place } = await withProgress('Forking', () =>
          run({ type: 'fork', turn: options.at, here: options.here }),
        );
        say(message);
        print(
          options,
          { id: place.sessionId, spawnDepth: current.session?.header.spawnDepth },
          () => place.sessionId ?? '',
        );
      }),
    );
}

function printMove(options: Options, { message, place }: Outcome): void {
  say(message);
  print(options, { id: place.sessionId, leafId: place.entryId }, () => place.entryId ?? '');
}
