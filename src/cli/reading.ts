// The commands that only read.
import type { Command } from 'commander';
import { toWire } from '../agents/builtin/endpoint/wire';
import { asTranscript, messagesFor } from '../agents/builtin/messages';
import { contextEntries } from '../engine/model-context/path';
import { DEFAULT_MAX_SESSIONS, listSessions } from '../sessions/listing';
import { count, previewOf } from '../tree/text';
import { entryAt, fromOneUp, type Options, store, subcommand, TURN, withSession } from './command';
import { print, say } from './output';
import { sessionAsJson, sessionAsText } from './show';

export function addReading(program: Command): void {
  subcommand(program, 'list', 'list the sessions of every workspace')
    .option('--all', 'include archived sessions')
    .option('--max-sessions <n>', 'sessions per workspace before older ones count as archived', fromOneUp)
    .action(list);

  subcommand(program, 'show <id>', "show a session's tree").action((id: string, options: Options) =>
    withSession(id, async (session) => {
      if (session.isSaved) await session.journal.verify();
      if (!options.json) say(...session.warnings);
      print(options, sessionAsJson(session), () => sessionAsText(session));
    }),
  );

  subcommand(program, 'context <id>', 'print what the model would receive')
    .option('--at <turn>', TURN)
    .action((id: string, options: Options) =>
      withSession(id, async (session) => {
        const entries = await contextEntries(session, entryAt(session, options.at));
        const name = entries.findLast((entry) => entry.type === 'reply')?.model ?? '';
        const messages = await messagesFor(
          { name, takesImages: true, takesTools: true },
          entries,
          session.blobs,
        );
        say(...session.warnings);
        print(options, toWire({ messages }).messages, () => asTranscript(messages));
      }),
    );
}

async function list(options: Options & { all?: boolean; maxSessions?: string }): Promise<void> {
  const all = await listSessions(store, Number(options.maxSessions ?? DEFAULT_MAX_SESSIONS));
  const sessions = all
    .filter((session) => options.all || !session.archived)
    .map(({ size, archivedByHand, ...session }) => session);
  print(options, sessions, () =>
    sessions
      .map(({ id, turns, title, archived, damaged, error }) =>
        [id.padEnd(8), count(turns, 'turn').padStart(11), previewOf(title)]
          .concat(archived ? '(archived)' : [], error ?? (damaged ? '(damaged)' : []))
          .join('  ')
          .trimEnd(),
      )
      .join('\n'),
  );
  const hidden = all.length - sessions.length;
  if (hidden > 0)
    say(
      `${count(hidden, 'archived session is', 'archived sessions are')} left out. \`--all\` lists every one.`,
    );
  else if (all.length === 0 && !options.json) say('No sessions yet. `coppice import FILE` brings one in.');
}
