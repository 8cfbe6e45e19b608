// Measures Coppice against its targets, and prints Markdown for docs/performance.md.
import { rmSync } from 'node:fs';
import { cpus, totalmem, type } from 'node:os';
import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import { Lab } from './lab';
import { PI_VERSION } from './peer';
import { type Findings, table, type Target, targetTable } from './report';
import { activation } from './rows/activation';
import { append } from './rows/append';
import { graph } from './rows/graph';
import { host } from './rows/host';
import { importing } from './rows/import';
import { list } from './rows/list';
import { samples } from './rows/samples';
import { search } from './rows/search';
import { context, fork, open } from './rows/sessions';

const ROWS: Record<string, (lab: Lab, samples: string) => Promise<Findings>> = {
  open,
  context,
  fork,
  list,
  append,
  search,
  import: importing,
  samples,
  graph,
  activation,
  host,
};

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[rows...]', 'what to measure; all by default').choices(Object.keys(ROWS)))
  .option('--samples <folder>', "other agents' real sessions, for the row “samples”")
  .option('--rounds <count>', 'runs behind each median', positive, 5)
  .parse();
const options = program.opts<{ samples?: string; rounds: number }>();
if (program.args.includes('samples') && !options.samples) program.error('That row needs --samples FOLDER.');
const isWanted = (name: string): boolean =>
  program.args.length > 0 ? program.args.includes(name) : name !== 'samples' || Boolean(options.samples);

const lab = await Lab.open(options.rounds);
process.once('exit', () => rmSync(lab.folder, { recursive: true, force: true }));
process.once('SIGINT', () => process.exit(130));

const machine = `${cpus().length} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()} ${process.arch}`;
const node = (await lab.node('--print', 'process.versions.node')).trim();
console.log(
  `Measured on ${machine}, with Node ${node} and pi ${PI_VERSION}. Medians of ${lab.rounds} runs.\n`,
);

const targets: Target[] = [];
for (const [name, row] of Object.entries(ROWS)) {
  if (!isWanted(name)) continue;
  const section = await row(lab, resolve(process.env.INIT_CWD ?? '.', options.samples ?? ''));
  if ('rows' in section) console.log(table(section.title, section.rows));
  targets.push(...section.targets);
}
if (targets.length > 0) console.log(targetTable(targets));
process.exitCode = targets.every(({ isMet }) => isMet) ? 0 : 1;
