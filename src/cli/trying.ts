// Trying a prompt several ways, and keeping one.
import { type Command, Option } from 'commander';
import { isUnfinished } from '../engine/files/report';
import type { Run } from '../engine/runs/run';
import type { RunUpdate } from '../engine/runs/runs';
import { attemptOf, checkOf, verdictOf } from '../tree/attempts';
import { pathsChangedIn } from '../tree/files';
import { summarise } from '../tree/summary';
import { count } from '../tree/text';
import { nodesOf } from '../tree/turns';
import { type AgentOptions, agentsFor, endpointAddress } from './agents';
import { decide } from './approvals';
import { type Options, subcommand, TURN, withService } from './command';
import { type CopyOptions, follow, nameOf, recipeOf, sayOfCopies, withCopyOptions } from './copies';
import { failIfUnfinished } from './files';
import { print, say } from './output';

type TryOptions = CopyOptions & AgentOptions & { with: string; yes?: boolean };

export function addTrying(program: Command): void {
  withCopyOptions(
    subcommand(
      program,
      'try <id> <prompt>',
      'give one prompt to several agents, each in a copy of this folder',
    )
      .requiredOption('--with <agents>', 'two to six agents or models, with commas between')
      .option('--endpoint <url>', 'the server of any models among them', endpointAddress)
      .option('--at <turn>', `${TURN}; 0 is before the first`)
      .option('--check <command>', 'run in each copy when its agent has finished')
      .option('--yes', 'allow every edit and command'),
  ).action(tryWays);

  subcommand(program, 'keep <id> <turn>', 'move to an attempt, and bring its files')
    .option('--force', "take the attempt's side of each conflict; restore --undo gives yours back")
    .addOption(new Option('--markers', 'write both sides of each conflict, with markers').conflicts('force'))
    .action(keep);
}

function tryWays(id: string, text: string, options: TryOptions): Promise<void> {
  const isNew = id === 'new';
  return withService(
    isNew ? undefined : id,
    async (run, service) => {
      const onUpdate = (update: RunUpdate): void => {
        if (update.type !== 'approval') return;
        const { approval } = update;
        void decide({ ...approval, title: `${nameOf(approval.run)}: ${approval.title}` }, options.yes).then(
          (decision) => service.runs.approvals.answer(approval.id, decision),
        );
      };
      const agents = options.with
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean);
      const after = isNew && options.at === '0' ? undefined : options.at;
      const outcome = await run(
        { type: 'try', text, after, agents, recipe: recipeOf(options) },
        { onUpdate },
      );
      const { message } = await follow(outcome, service, options);
      const attempts = await Promise.all((outcome.aside?.runs ?? []).map(describeAttempt));
      print(options, attempts, () => attempts.map(asLine).join('\n'));
      say(message, `\`coppice keep ${attempts[0]?.id} TURN\` brings one's files here.`);
      if (attempts.every(({ status }) => status !== 'done')) process.exitCode = 1;
    },
    agentsFor(options),
  );
}

interface AttemptReport {
  id: string;
  turnId: string | undefined;
  agent: string | undefined;
  status: string;
  error: string | undefined;
  files: string[];
  usage: object | null;
  check: { exitCode: number | null; timedOut: boolean; output: string } | null;
}

async function describeAttempt({ session, at }: Run): Promise<AttemptReport> {
  const { tree } = session;
  const turn = tree.turn(at);
  const { status = 'done', usage = null } = turn ? summarise(turn) : {};
  const [last] = await session.read(turn ? [turn.last] : []);
  const check = turn && checkOf(tree, turn);
  return {
    id: session.id,
    turnId: turn?.id,
    agent: attemptOf(turn)?.agent,
    status,
    error: last?.body.error,
    files: turn ? pathsChangedIn(tree, nodesOf(turn)) : [],
    usage,
    check: check
      ? {
          exitCode: check.exitCode,
          timedOut: check.timedOut,
          output: (await session.blob(check.output)).toString(),
        }
      : null,
  };
}

const asLine = ({ turnId, agent, status, error, files, check }: AttemptReport): string =>
  [
    turnId,
    agent?.padEnd(16),
    (check ? `check ${verdictOf(check)}` : status).padEnd(13),
    count(files.length, 'file'),
    error,
  ]
    .filter(Boolean)
    .join('  ');

function keep(
  id: string,
  turn: string,
  options: Options & { force?: boolean; markers?: boolean },
): Promise<void> {
  return withService(id, async (run) => {
    const {
      place,
      files = [],
      message,
      aside,
    } = await run({ type: 'keep', turn, force: options.force, markers: options.markers });
    sayOfCopies((await aside?.finished)?.message);
    print(options, { id: place.sessionId, leafId: place.entryId, files }, () => message);
    if (options.json && files.some(isUnfinished)) say(message);
    failIfUnfinished(files);
  });
}
