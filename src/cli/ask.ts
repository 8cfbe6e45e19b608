import { type Command, Option } from 'commander';
import { planLine } from '../agents/shown';
import { runBegun } from '../api/wording/runs';
import type { SessionContext } from '../engine/command';
import { askAside, prompt } from '../engine/commands/prompts';
import { lastAgentIdOf } from '../engine/runs/answerer';
import type { RunUpdate } from '../engine/runs/runs';
import { startWorktree } from '../features/worktree/commands';
import { gistOf } from '../tree/calls';
import { pathsChangedIn } from '../tree/files';
import { summarise } from '../tree/summary';
import { previewOf } from '../tree/text';
import { nodesOf } from '../tree/turns';
import { type AgentFlags, agentsFor, commandFor, endpointAddress } from './agents';
import { decide } from './approvals';
import { fromOneUp, type Options, STOP_SIGNALS, subcommand, TURN } from './command';
import { type CopyOptions, recipeOf, withCopyOptions } from './copies';
import { inSession } from './engine';
import { print, say, TextStream } from './output';
import { withProgress } from './progress';

type AskOptions = Options &
  AgentFlags &
  CopyOptions & { worktree?: boolean; with?: string; yes?: boolean; aside?: boolean };

export function addAsk(program: Command): void {
  withCopyOptions(
    subcommand(
      program,
      'ask <id> <prompt>',
      'send a prompt and stream the reply; the id `new` starts a session in this folder',
    ),
  )
    .addOption(
      new Option(
        '--worktree',
        'work in a worktree of its own, until `finish`; with --at, as a fork',
      ).conflicts('aside'),
    )
    .option(
      '--with <agent>',
      'claude-code, codex, pi, another agent, or a model of the endpoint; by default the agent that answered last',
    )
    .option('--mode <mode>', "one of the agent's modes")
    .option('--collaboration <way>', "Codex's way of working: default or plan")
    .option('--model <model>', "one of the agent's models")
    .option('--effort <effort>', "how hard the agent's model thinks")
    .option(
      '--endpoint <url>',
      'an OpenAI-compatible server; its key is read from COPPICE_API_KEY',
      endpointAddress,
    )
    .option('--context-window <tokens>', 'for a server that does not report it', fromOneUp)
    .option('--max-steps <n>', 'requests to the model before it pauses', fromOneUp)
    .option('--at <turn>', `${TURN}; 0 is before the first`)
    .option('--aside', 'a side question, which changes no file and does not move the leaf')
    .option('--yes', 'allow every edit and command')
    .action(ask);
}

function ask(id: string, text: string, options: AskOptions): Promise<void> {
  const work = async (asked: SessionContext): Promise<void> => {
    const context = options.worktree ? await inWorktree(asked, options) : asked;
    const shown = new TextStream(options);
    const replies = [''];
    const onUpdate = (update: RunUpdate): void => {
      if (update.type === 'text') {
        replies[replies.length - 1] += update.text;
        return shown.write(update.text);
      }
      if (update.type === 'reasoning' || update.type === 'context') return undefined;
      shown.endLine();
      if (update.type === 'reply') replies.push('');
      if (update.type === 'approval')
        void decide(update.approval, options.yes).then((decision) =>
          context.engine.runs.approvals.answer(update.approval.id, decision),
        );
      return options.json ? undefined : say(...progressIn(update));
    };

    const input = { text, after: options.worktree ? undefined : options.at, agent: options.with };
    const { run, message, finished } = runBegun(
      await (options.aside ? askAside : prompt).run({ ...context, caller: { onUpdate } }, input),
    );
    if (message) say(message);
    for (const signal of STOP_SIGNALS) process.once(signal, () => run.stop());
    const result = await finished;
    shown.endLine();

    const { session, at } = run;
    const turn = session.tree.turn(at);
    const { status = 'done', usage = null } = turn ? summarise(turn) : {};
    const files = turn ? pathsChangedIn(session.tree, nodesOf(turn)) : [];
    const reply = replies.filter(Boolean).join('\n\n');
    const error = result.type === 'failed' ? result.message : undefined;
    print(options, { id: session.id, turnId: turn?.id, status, text: reply, files, usage, error }, () => '');
    const advice = result.type === 'failed' ? commandFor(result.error) : '';
    if (result.message) say(`${result.message} ${advice}`.trimEnd());
    if (options.aside && !options.json) say(`To follow it up, ask with --aside --at ${turn?.id}.`);
    if ((id === 'new' || options.worktree) && !options.json) say(`This is session ${session.id}.`);
    if (status !== 'done' || error !== undefined) process.exitCode = 1;
  };
  return inSession(id, prompt.use, work, { agents: agentsFor(options) });
}

async function inWorktree(context: SessionContext, options: AskOptions): Promise<SessionContext> {
  const { agents } = context.engine.host;
  // An agent that cannot be had is found out before anything is made.
  await agents.find(options.with ?? (await lastAgentIdOf(agents, context.session)));
  const input = { turn: options.at, recipe: recipeOf(options) };
  const { session, root } = await withProgress('Making the worktree', () =>
    startWorktree.run(context, input),
  );
  if (!options.json)
    say(`It works in ${root}. \`coppice finish ${session.id}\` merges that into this folder.`);
  return { ...context, session, at: session.tree.leafId };
}

function progressIn(update: RunUpdate): string[] {
  if (update.type === 'progress' || update.type === 'introduction') return [update.text];
  if (update.type === 'plan') return update.steps.map(planLine);
  if (update.type === 'result' && update.isRefused) return ['  Refused'];
  if (update.type === 'result') return update.isError ? [`  ${previewOf(update.text)}`] : [];
  const calls = (update.type === 'reply' && update.toolCalls) || [];
  return calls.map((call) => gistOf(call, process.cwd())).map(({ verb, subject }) => `› ${verb} ${subject}`);
}
