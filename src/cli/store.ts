// The commands that look after the store.
import type { Command } from 'commander';
import { describeSync, erased } from '../api/wording/sessions';
import { WORDING } from '../api/wording/wording';
import { deleteForever, deleteSession, undeleteSession } from '../engine/commands/store';
import { checkSessions, describeDiagnosis } from '../features/doctor/doctor';
import { describeShrinking, shrink } from '../features/doctor/shrink';
import { findSession } from '../ingest/found/every-session';
import { syncSessions } from '../ingest/found/sync';
import { UnknownSessionError } from '../ingest/open';
import { listTrash } from '../ingest/trash';
import { TRASH_DAYS } from '../store/trash';
import { CoppiceError } from '../tree/errors';
import { minuteOf, previewOf } from '../tree/text';
import { type Options, store, subcommand, surroundings } from './command';
import { takeOverFor, withEngine } from './engine';
import { hasFlag, TAKE_OVER } from './failure';
import { print, say } from './output';
import { withProgress } from './progress';

export function addStore(program: Command): void {
  subcommand(program, 'sync', "keep what is new in every agent's folders; exits 1 if any file fails").action(
    async (options: Options) => {
      const report = await withProgress('Syncing', (onProgress) =>
        syncSessions(store, surroundings(), { onProgress }),
      );
      if (!options.json) say(...report.failures.map(({ message }) => message));
      print(options, report, () => describeSync(report));
      if (report.failed > 0) process.exitCode = 1;
    },
  );

  subcommand(program, 'delete <id>', `move a session to the trash, which keeps it for ${TRASH_DAYS} days`)
    .option('--forever', 'remove it, and all that only it held, from the whole store')
    .action(remove);

  subcommand(
    program,
    'undelete [id]',
    'bring a session back from the trash; with no id, list the trash',
  ).action(undelete);

  subcommand(program, 'doctor', 'check every journal and kept file; exits 1 while any is damaged')
    .option('--repair', 'write damaged journals afresh, keeping the originals, and remove unused blobs')
    .action(async (options: Options & { repair?: boolean }) => {
      const diagnosis = await withProgress('Checking sessions', (onProgress) =>
        checkSessions(store, options.repair ?? false, { surroundings: surroundings(), onProgress }),
      );
      print(options, diagnosis, () => describeDiagnosis(diagnosis));
      if (diagnosis.damaged.some((finding) => !finding.repaired)) process.exitCode = 1;
    });

  subcommand(program, 'shrink', 'compress the store, with nothing lost; it is safe to stop').action(
    async (options: Options) => {
      const shrinking = await withProgress('Shrinking', (onProgress) => shrink(store, { onProgress }));
      print(options, shrinking, () => describeShrinking(shrinking));
    },
  );
}

async function remove(name: string, options: Options & { forever?: boolean }): Promise<void> {
  const isId = store.has(name) || (await store.home.isKept(name));
  const found = isId ? name : (await findSession(store, surroundings(), name))?.id;
  const trashed = options.forever && found !== name ? await findTrashed(name) : undefined;
  if (found && trashed && found !== trashed)
    throw new CoppiceError(`“${name}” fits ${found}, and ${trashed} in the trash. Give more of the id.`);
  const sessionId = found ?? trashed;
  if (sessionId === undefined) throw new UnknownSessionError(name);
  if (store.has(sessionId) && hasFlag(TAKE_OVER)) await store.using(sessionId, takeOverFor);
  await withEngine(async (engine) => {
    const context = { engine, caller: {} };
    if (!options.forever) {
      const { message } = WORDING.delete(await deleteSession.run(context, { sessionId }), { type: 'delete' });
      return print(options, { id: sessionId }, () => message);
    }
    const answer = await deleteForever.run(context, { sessionId });
    print(
      options,
      { id: sessionId, forks: answer.holders.map((it) => it.sessionId), agentFiles: answer.agentFiles },
      () => erased(answer).message,
    );
  });
}

async function undelete(name: string | undefined, options: Options): Promise<void> {
  if (name === undefined) {
    const rows = await listTrash(store.home);
    const lines = rows.map(
      ({ id, deletedAt, title }) => `${id}  ${minuteOf(deletedAt)}  ${previewOf(title)}`,
    );
    print(options, rows, () => lines.join('\n'));
    if (rows.length === 0 && !options.json) say('The trash is empty.');
    return;
  }
  const sessionId = (await findTrashed(name)) ?? name;
  const back = await withEngine((engine) => undeleteSession.run({ engine, caller: {} }, { sessionId }));
  print(options, { id: sessionId }, () => WORDING.undelete(back, { type: 'undelete', sessionId }).message);
}

/** By its id or a unique prefix of that. */
async function findTrashed(name: string): Promise<string | undefined> {
  const ids = new Set((await store.home.trashedFiles()).map(({ id }) => id));
  const matches = ids.has(name) ? [name] : [...ids].filter((id) => name && id.startsWith(name));
  if (matches.length <= 1) return matches[0];
  throw new CoppiceError(`“${name}” fits ${matches.length} sessions in the trash. Give more of the id.`);
}
