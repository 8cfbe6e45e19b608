// Trying a prompt several ways, and keeping one.
import type { Command } from 'commander';
import { readableError } from '../agents/errors';
import { kept, raceBegun } from '../api/wording/copies';
import type { SessionContext } from '../engine/command';
import type { Conflicts } from '../engine/files/choice';
import { isUnfinished } from '../engine/files/report';
import type { Run } from '../engine/runs/run';
import type { RunUpdate } from '../engine/runs/runs';
import { keep, race } from '../features/race/commands';
import { attemptOf, checkOf, verdictOf } from '../tree/attempts';
import { pathsChangedIn } from '../tree/files';
import { summarise } from '../tree/summary';
import { count } from '../tree/text';
import { nodesOf } from '../tree/turns';
import { type AgentFlags, agentsFor, endpointAddress } from './agents';
import { decide } from './approvals';
import { markersOption, type Options, subcommand, TURN } from './command';
import { type CopyOptions, follow, nameOf, recipeOf, sayOfCopies, withCopyOptions } from './copies';
import { inSession } from './engine';
import { failIfUnfinished } from './files';
import { print, say } from './output';

type TryOptions = CopyOptions & AgentFlags & { with: string; yes?: boolean };

export function addTrying(program: Command): void {
  withCopyOptions(
    subcommand(
      program,
      'try <id> <prompt>',
      'give one prompt to several agents, each in a copy of this folder',
    )
      .requiredOption(
        '--with <agents>',
        'two to six agents or models, with commas between; claude-code:opus gives one its model',
      )
      .option('--endpoint <url>', 'the server of any models among them', endpointAddress)
      .option('--at <turn>', `${TURN}; 0 is before the first`)
      .option('--check <command>', 'run in each copy when its agent has finished')
      .option('--yes', 'allow every edit and command'),
  ).action(tryWays);

  subcommand(program, 'keep <id> <turn>', 'move to an attempt, and bring its files')
    .option('--force', "take the attempt's side of each conflict; restore --undo gives yours back")
    .addOption(markersOption())
    .action(keepAttempt);
}

function tryWays(id: string, text: string, options: TryOptions): Promise<void> {
  const work = async (context: SessionContext): Promise<void> => {
    const onUpdate = (update: RunUpdate): void => {
      if (update.type !== 'approval') return;
      const { approval } = update;
      void decide({ ...approval, title: `${nameOf(approval.run)}: ${approval.title}` }, options.yes).then(
        (decision) => context.engine.runs.approvals.answer(approval.id, decision),
      );
    };
    const agents = options.with
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean);
    const input = { text, after: options.at, agents, recipe: recipeOf(options) };
    const begun = await race.run({ ...context, caller: { onUpdate } }, input);
    const { message } = await follow(raceBegun(begun), context, options);
    const attempts = await Promise.all(begun.runs.map(describeAttempt));
    print(options, attempts, () => attempts.map(asLine).join('\n'));
    say(message, `\`coppice keep ${begun.session.id} TURN\` brings one's files here.`);
    if (attempts.every(({ status }) => status !== 'done')) process.exitCode = 1;
  };
  return inSession(id, race.use, work, { agents: agentsFor(options) });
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
    error: last?.body.error && readableError(last.body.error),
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

function keepAttempt(id: string, turn: string, options: Options & Conflicts): Promise<void> {
  return inSession(id, keep.use, async (context) => {
    const answer = await keep.run(context, { turn, force: options.force, markers: options.markers });
    const { files = [], message } = kept(answer);
    sayOfCopies(await answer.copiesLeft);
    print(options, { id: answer.session.id, leafId: answer.to, files }, () => message);
    if (options.json && files.some(isUnfinished)) say(message);
    failIfUnfinished(files);
  });
}
