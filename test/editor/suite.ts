import { rename, writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';
import { activationTests } from './activation';
import { modelTests } from './models';

export type Tests = Record<string, () => Promise<void>>;

export interface Outcome {
  name: string;
  failure?: string;
}

async function hang(): Promise<never> {
  await setTimeout(60_000, undefined, { ref: false });
  throw new Error('The test did not end within a minute.');
}

/** The editor calls this. The outcomes go to a file, as code-server passes on no exit code. */
export async function run(): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const [name, test] of Object.entries({ ...activationTests, ...modelTests })) {
    const failure = await Promise.race([test(), hang()]).then(
      () => undefined,
      (error: unknown) => inspect(error),
    );
    outcomes.push({ name, failure });
  }
  const file = String(process.env.OUTCOMES_FILE);
  await writeFile(`${file}.part`, JSON.stringify(outcomes));
  await rename(`${file}.part`, file);
}
