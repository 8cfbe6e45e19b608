// From turns to commits, and back.
import type { Command } from 'commander';
import { describeLeftOut } from '../api/wording/file-lists';
import { logOf, projectAround, type ProjectTurn } from '../features/commits/log';
import { nameOfTurn } from '../ingest/found/naming';
import { factsOf } from './blame';
import { fromOneUp, type Options, store, subcommand, surroundings, TURN } from './command';
import { print, say } from './output';
import { withProgress } from './progress';

export function addCommits(program: Command): void {
  subcommand(
    program,
    'commit <id>',
    "commit exactly some turns' changes; by default, all that are not committed",
  )
    .requiredOption('-m, --message <text>', "the commit's message")
    .option('--turns <turns>', `with commas between; each is ${TURN}`, (list) =>
      list.split(',').map((it) => it.trim()),
    )
    .action((id: string, options: Options & { message: string; turns?: string[] }) =>
      commitTurns(id, options),
    );

  subcommand(
    program,
    'log [range]',
    'name the turns behind each commit of a git range; by default, all of HEAD',
  )
    .option('-n, --max-count <n>', 'only so many commits', fromOneUp)
    .action(log);

  program
    .command('describe [range]')
    .description("print a pull request's description; by default, of what the main branch lacks")
    .action(async (range: string | undefined) => {
      const { describeRange } = await import('../api/describe');
      const { text, problems } = await withProgress('Reading sessions', (onProgress) =>
        describeRange(store, surroundings(), range, { onProgress }),
      );
      say(...problems);
      print({}, text, () => text.trimEnd());
    });
}

async function commitTurns(
  id: string,
  options: Options & { message: string; turns?: string[] },
): Promise<void> {
  const [{ inSession }, { commit }] = await Promise.all([
    import('./engine'),
    import('../features/commits/commands'),
  ]);
  const { leftOut, ...made } = await inSession(id, commit.use, (context) => commit.run(context, options));
  print(options, made, () => [made.commit, ...made.files].join('\n'));
  say(...[describeLeftOut(leftOut)].filter(Boolean));
}

async function log(range = 'HEAD', options: Options & { maxCount?: string }): Promise<void> {
  const project = await withProgress('Reading sessions', (onProgress) =>
    projectAround(store, surroundings(), { onProgress }),
  );
  const commits = await logOf(project, range, Number(options.maxCount));
  say(...project.problems);
  const rows = commits.map(({ commit, subject, turns }) => ({
    commit,
    subject,
    turns: turns.map(factsOf),
  }));
  const lineOf = (turn: ProjectTurn): string =>
    `    ${turn.sessionId} ${nameOfTurn(turn)}  ${turn.source}  ${turn.prompt}`;
  print(options, rows, () =>
    commits.flatMap((it) => [`${it.commit.slice(0, 7)} ${it.subject}`, ...it.turns.map(lineOf)]).join('\n'),
  );
}
