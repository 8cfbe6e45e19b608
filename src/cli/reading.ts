// The commands that read one session.
import type { Command } from 'commander';
import { toWire } from '../agents/builtin/endpoint/wire';
import { asTranscript, messagesFor } from '../agents/builtin/messages';
import { contextEntries } from '../engine/model-context/path';
import { entryAt, type Options, subcommand, TURN, withSession } from './command';
import { print, say } from './output';
import { sessionAsJson, sessionAsText } from './show';

export function addReading(program: Command): void {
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
