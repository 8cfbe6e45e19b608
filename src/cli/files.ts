// A session's files: their differences, one's content, and bringing them along.
import { type Command, Option } from 'commander';
import { restored } from '../api/wording/files';
import { restore, undoRestore } from '../engine/commands/restore';
import { catchUpFiles } from '../engine/files/catch-up';
import { changesIn, contentAt, contentsFor } from '../engine/files/changes';
import type { Conflicts } from '../engine/files/choice';
import { type FileReport, isUnfinished } from '../engine/files/report';
import { ownFolder } from '../engine/host';
import type { Session } from '../sessions/session';
import { requireBlob } from '../store/blobs';
import { isExact, statusOf } from '../tree/file-change';
import { findPoint } from '../tree/find-turn';
import { turnName } from '../tree/turn-name';
import type { SnapshotContents } from '../workspace/snapshot/contents';
import { markersOption, type Options, subcommand, TURN } from './command';
import { inSession } from './engine';
import { print, say } from './output';

const POINT = `${TURN}, a step's id, or 0 for the start`;

export function addFiles(program: Command): void {
  subcommand(program, 'diff <id>', "print a patch for git apply; by default, the current turn's own")
    .option('--at <turn>', POINT)
    .option('--from <turn>', 'give all changes since this turn')
    .action((id: string, options: Options & { from?: string }) =>
      withFiles(id, (...given) => diff(...given, options)),
    );

  program
    .command('cat <id> <path>')
    .description("print a file as it was at a turn; the path starts at the session's folder")
    .option('--at <turn>', POINT)
    .action((id: string, path: string, options: Options) =>
      withFiles(id, async (session, contents) => {
        const at = pointIn(session, options.at);
        const blob = await contentAt(session, contents, path, { at, where: turnName(session.tree, at) });
        printBytes(await requireBlob(contents?.blobs ?? session.blobs, blob));
      }),
    );

  subcommand(program, 'restore <id>', 'bring the files to how they stood at a turn')
    .option('--at <turn>', POINT)
    .option('--force', 'overwrite your side of each conflict; --undo gives it back')
    .addOption(markersOption())
    .addOption(new Option('--undo', 'take back the last restore').conflicts('at'))
    .action(restoreFiles);
}

function withFiles(
  name: string,
  work: (session: Session, contents: SnapshotContents | undefined) => Promise<void>,
): Promise<void> {
  return inSession(name, 'reads', async ({ engine, session }) => {
    await catchUpFiles(engine, session);
    await work(session, contentsFor(session, ownFolder(engine.host, session)));
  });
}

const pointIn = ({ tree }: Session, turn: string | undefined): string | null =>
  turn === undefined ? tree.leafId : findPoint(tree, tree.leafId, turn);

async function diff(
  session: Session,
  contents: SnapshotContents | undefined,
  options: Options & { from?: string },
): Promise<void> {
  const from = options.from === undefined ? undefined : pointIn(session, options.from);
  const { differences, doubts } = await changesIn(session, pointIn(session, options.at), from, contents);
  if (options.json) {
    const files = differences.map((it) => ({
      path: it.path,
      status: statusOf(it),
      known: isExact(it),
      cause: it.cause,
      from: it.from,
    }));
    return print(options, files, () => '');
  }
  const { patchFor } = await import('../engine/files/patch');
  for (const difference of differences) {
    const patch = await patchFor(contents?.blobs ?? session.blobs, difference);
    if (patch) printBytes(patch);
    if (isExact(difference)) continue;
    const lack = patch ? 'only its hunks are known' : 'it changed, but how is not known';
    say(`${difference.path}: ${lack}${difference.cause ? ` (${difference.cause})` : ''}.`);
  }
  say(...doubts);
}

function restoreFiles(id: string, options: Options & Conflicts & { undo?: boolean }): Promise<void> {
  return inSession(id, restore.use, async (context) => {
    const { at: turn, force, markers, undo } = options;
    const answer = await (undo
      ? undoRestore.run(context, { force, markers })
      : restore.run(context, { turn, force, markers }));
    const { files = [], message, notes = [], gap } = restored(answer, { type: 'bringFiles' });
    print(options, files, () =>
      files
        .map(({ path, result, cause }) => `${result.padEnd(13)} ${path}${cause ? `: ${cause}` : ''}`)
        .join('\n'),
    );
    say(...(files.length === 0 ? [message] : notes));
    failIfUnfinished(files);
    if (gap !== undefined) process.exitCode = 1;
  });
}

export function failIfUnfinished(files: FileReport[]): void {
  if (files.some(({ result }) => result === 'kept'))
    say(
      'A file is kept where writing it would drop an edit that no turn made, or cross git branches. --force overwrites your side, and --markers writes both. Either can be undone.',
    );
  if (files.some(isUnfinished)) process.exitCode = 1;
}

/** Byte for byte, except to a terminal, which a file's content must not act on. */
function printBytes(bytes: Buffer): void {
  if (process.stdout.isTTY) print({}, undefined, () => bytes.toString().replace(/\n$/, ''));
  else process.stdout.write(bytes);
}
