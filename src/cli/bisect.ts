import type { Command } from 'commander';
import { bisectBegun } from '../api/wording/copies';
import { bisect } from '../features/bisect/commands';
import { CoppiceError } from '../tree/errors';
import { subcommand, TURN } from './command';
import { type CopyOptions, follow, recipeOf, withCopyOptions } from './copies';
import { inSession } from './engine';
import { print, say } from './output';

export function addBisect(program: Command): void {
  withCopyOptions(
    subcommand(program, 'bisect <id>', 'find the first turn on the path at which a check fails')
      .requiredOption('--check <command>', 'exit 0 passes, 125 skips the turn, and any other fails')
      .option('--at <turn>', `where the path ends: ${TURN}`),
  ).action(findCause);
}

function findCause(id: string, options: CopyOptions): Promise<void> {
  return inSession(id, bisect.use, async (context) => {
    const bisecting = await bisect.run(context, {
      check: options.check,
      turn: options.at,
      recipe: recipeOf(options),
    });
    const { message } = await follow(bisectBegun(bisecting), context, options);
    const { bisected } = await bisecting.finished.catch(() => Promise.reject(new CoppiceError(message)));
    const { finding, runs } = bisected;
    const suspects = finding.type === 'found' ? finding.suspects : [];
    const turns = suspects.flatMap(({ by, node }) =>
      node && by === 'turn' ? { turnId: node.turn.id, number: node.turn.number } : [],
    );
    const cause = suspects.length === 1 ? (suspects[0]?.by ?? null) : null;
    const [culprit = { turnId: null, number: null }] = cause === 'turn' ? turns : [];
    print(
      options,
      { ...culprit, cause, runs, result: finding.type, suspects: turns, message },
      () => message,
    );
    if (culprit.turnId !== null) return;
    if (options.json) say(message);
    process.exitCode = 1;
  });
}
