// What the commands that work in scratch copies share.
import { type Command, InvalidArgumentError } from 'commander';
import type { Result } from '../api/wording/result';
import type { CommandContext } from '../engine/command';
import { type Recipe, TRY_LIMITS } from '../engine/copies/recipe';
import type { Run } from '../engine/runs/run';
import { attemptOf } from '../tree/attempts';
import { CoppiceError } from '../tree/errors';
import { fromOneUp, type Options, STOP_SIGNALS } from './command';
import { say } from './output';

const { usualSeconds, mostSeconds } = TRY_LIMITS;

export type CopyOptions = Options & { check?: string; setUp?: string; copy?: string[]; timeout?: number };

export const withCopyOptions = (command: Command): Command =>
  command
    .option('--set-up <command>', 'run once in each copy, such as "npm ci"')
    .option('--copy <glob>', 'an ignored file that a copy needs, such as .env; may be repeated', collect)
    .option('--timeout <seconds>', `for the check and the set-up (default: ${usualSeconds})`, seconds);

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function seconds(value: string): number {
  if (Number(fromOneUp(value)) > mostSeconds) throw new InvalidArgumentError(`The most is ${mostSeconds}.`);
  return Number(value);
}

export const recipeOf = ({ check, setUp, copy, timeout }: CopyOptions): Recipe => ({
  check,
  setUp,
  ignored: copy,
  seconds: timeout,
});

export function nameOf({ session, at }: Run): string {
  const attempt = attemptOf(session.tree.turn(at));
  return attempt ? `${attempt.agent} (${attempt.way + 1})` : '';
}

/** Waits for work in copies, saying what it is at, and clears them away. Ctrl+C stops it. */
export async function follow(
  { background, message }: Result,
  { engine }: CommandContext,
  { json }: Options,
): Promise<Result> {
  if (!background) throw new CoppiceError(message);
  if (message) say(message);
  const said = new Map<Run, string>();
  const sayProgress = (run: Run): void => {
    if (json || !run.progress || run.progress === said.get(run)) return;
    said.set(run, run.progress);
    say(background.runs.length > 1 ? `${nameOf(run)}: ${run.progress}` : run.progress);
  };
  const subscription = background.runs[0]?.session.changes.subscribe(() =>
    background.runs.forEach(sayProgress),
  );
  for (const signal of STOP_SIGNALS) process.once(signal, () => background.runs.forEach((run) => run.stop()));
  const result = await background.finished.finally(() => subscription?.dispose());
  const kept = await engine.copies.sweep();
  if (!result.message.includes(kept)) sayOfCopies(kept);
  return result;
}

export function sayOfCopies(kept: string | undefined): void {
  if (kept) say(`${kept} Delete a copy's folder when you are done with it.`);
}
