import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import type { SignInMethod } from '../agents/acp/sign-in';
import { CoppiceError } from '../tree/errors';
import { programsFor } from './agents';
import { type Options, STOP_SIGNALS, subcommand } from './command';
import { print, say } from './output';

export function addSetup(program: Command): void {
  subcommand(program, 'setup <agent>', "install an agent's adapter into Coppice's home").action(setUp);
  program.command('sign-in <agent>').description("start an agent's own sign-in").action(signIn);
}

function untilInterrupted(): AbortSignal {
  const cancel = new AbortController();
  for (const name of STOP_SIGNALS) process.once(name, () => cancel.abort(new CoppiceError('Cancelled.')));
  return cancel.signal;
}

async function setUp(id: string, options: Options): Promise<void> {
  const programs = programsFor();
  const { name } = programs.require(id);
  const lacking = programs.lacking(id);
  if (lacking) {
    say(`Installing the adapter for ${name}, ${lacking.size}.`);
    let shown = 0;
    const onProgress = (fraction: number): void => {
      if (fraction >= shown + 0.1) say(`${Math.floor((shown = fraction) * 100)}%`);
    };
    await programs.install(id, { signal: untilInterrupted(), onProgress });
  }
  print(options, { agent: id, installed: lacking !== undefined }, () => `${name} is ready.`);
}

async function signIn(id: string): Promise<void> {
  const isDone = await programsFor().signIn(id, {
    choose: chooseMethod,
    async runInTerminal({ command, args, env }) {
      const { default: spawn } = await import('cross-spawn');
      const child = spawn(command, args, { env, stdio: 'inherit' });
      await once(child, 'exit');
      return child.exitCode === 0;
    },
    wait({ name, description }, work) {
      say(`Waiting for the sign-in: ${description ?? name}`);
      return work(untilInterrupted());
    },
  });
  if (!isDone) throw new CoppiceError('The sign-in was not finished.');
}

async function chooseMethod(methods: SignInMethod[]): Promise<SignInMethod | undefined> {
  if (!process.stdin.isTTY) throw new CoppiceError('There is no terminal to sign in on.');
  say(...methods.map(({ name }, index) => `${index + 1}. ${name}`));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Which? ').catch(() => '');
  terminal.close();
  return methods[Number(answer) - 1];
}
