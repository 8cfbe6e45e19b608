// A session's files: their differences, one's content, and bringing them along.
import { type Command, Option } from 'commander';
import { turnName } from '../sessions/commands/notices';
import { changesIn, contentAt } from '../sessions/files/changes';
import { type FileReport, isUnfinished } from '../sessions/files/report';
import type { Session } from '../sessions/open/session';
import { CoppiceError } from '../tree/errors';
import { isExact, statusOf } from '../tree/files';
import { findPoint } from '../tree/find-turn';
import { type Options, subcommand, TURN, withService } from './command';
import { print, say } from './output';

const POINT = `${TURN}, a step's id, or 0 for the start`;

export function addFiles(program: Command): void {
  subcommand(program, 'diff <id>', "print a patch for git apply; by default, the current turn's own")
    .option('--at <turn>', POINT)
    .option('--from <turn>', 'give all changes since this turn')
    .action((id: string, options: Options & { from?: string }) => withFiles(id, (it) => diff(it, options)));

  program
    .command('cat <id> <path>')
    .description("print a file that the session changed; the path starts at the session's folder")
    .option('--at <turn>', POINT)
    .action((id: string, path: string, options: Options) =>
      withFiles(id, async (session) => {
        const at = pointIn(session, options.at);
        printBytes(await session.blob(contentAt(session, path, at, turnName(session.tree, at))));
      }),
    );

  subcommand(program, 'restore <id>', 'bring the files to how they stood at a turn')
    .option('--at <turn>', POINT)
    .option('--force', 'overwrite conflicts too; --undo gives them back')
    .addOption(new Option('--undo', 'take back the last restore').conflicts('at'))
    .action(restore);
}

function withFiles(name: string, work: (session: Session) => Promise<void>): Promise<void> {
  return withService(name, async (_, service, origin) => {
    const { learnFiles } = await import('../sessions/commands/files');
    await service.inspect(origin, async (scope) => work(await learnFiles(scope, scope.here.require())));
  });
}

const pointIn = ({ tree }: Session, turn: string | undefined): string | null =>
  turn === undefined ? tree.leafId : findPoint(tree, tree.leafId, turn);

async function diff(session: Session, options: Options & { from?: string }): Promise<void> {
  const from = options.from === undefined ? undefined : pointIn(session, options.from);
  const { differences, doubts } = changesIn(session.tree, pointIn(session, options.at), from);
  if (options.json) {
    const files = differences.map((it) => ({
      path: it.path,
      status: statusOf(it),
      known: isExact(it),
      cause: it.cause,
    }));
    return print(options, files, () => '');
  }
  const { patchFor } = await import('../sessions/files/patch');
  for (const difference of differences) {
    const patch = await patchFor(session.blobs, difference);
    if (patch) printBytes(patch);
    if (isExact(difference)) continue;
    const lack = patch ? 'only its hunks are known' : 'it changed, but how is not known';
    say(`${difference.path}: ${lack}${difference.cause ? ` (${difference.cause})` : ''}.`);
  }
  say(...doubts);
}

function restore(id: string, options: Options & { force?: boolean; undo?: boolean }): Promise<void> {
  return withService(id, async (_, service, origin) => {
    const { at: turn, force, undo } = options;
    const outcome = await service.run(
      undo ? { type: 'undoBringFiles', force } : { type: 'bringFiles', turn, force },
      origin,
    );
    const { files, message } = outcome;
    if (!files)
      throw (outcome.type === 'failed' && (outcome.error as Error | undefined)) || new CoppiceError(message);
    print(options, files, () =>
      files
        .map(({ path, result, cause }) => `${result.padEnd(13)} ${path}${cause ? `: ${cause}` : ''}`)
        .join('\n'),
    );
    if (files.length === 0) say(message);
    failIfUnfinished(files);
  });
}

export function failIfUnfinished(files: FileReport[]): void {
  if (files.some(({ result }) => result === 'kept'))
    say('A file is kept when it holds edits that no turn made. --force overwrites it, and can be undone.');
  if (files.some(isUnfinished)) process.exitCode = 1;
}

/** Byte for byte, except to a terminal, which a file's content must not act on. */
function printBytes(bytes: Buffer): void {
  if (process.stdout.isTTY) print({}, undefined, () => bytes.toString().replace(/\n$/, ''));
  else process.stdout.write(bytes);
}
