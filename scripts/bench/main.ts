// Measures Coppice against its targets, and takes the figures of docs/performance.md.
import { rmSync } from 'node:fs';
import { cpus, totalmem, type } from 'node:os';
import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import { causeOf } from '../../src/tree/errors';
import { Lab } from './lab';
import { publish, tablesOf } from './page';
import { PI_VERSION } from './peer';
import { type Findings, targetTable } from './report';
import { activation } from './rows/activation';
import { agents } from './rows/agents';
import { append } from './rows/append';
import { graph } from './rows/graph';
import { host } from './rows/host';
import { importing } from './rows/import';
import { list } from './rows/list';
import { recording } from './rows/recording';
import { search } from './rows/search';
import { searchAll } from './rows/search-all';
import { fork, open } from './rows/sessions';
import { follow, sync } from './rows/sync';
import { blame, log, review, share, versions } from './rows/project';

const ROWS: Record<string, (lab: Lab) => Promise<Findings>> = {
  open,
  fork,
  list,
  append,
  search,
  import: importing,
  sync,
  follow,
  'search-all': searchAll,
  recording,
  versions,
  blame,
  share,
  log,
  review,
  agents,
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
  .option('--sample <file>', "a real session of pi's, to open as well")
  .option('--rounds <count>', 'runs behind each median; half as many for long work', positive, 3)
  .option('--publish', 'write the figures into docs/performance.md')
  .parse();
const options = program.opts<{ sample?: string; rounds: number; publish?: boolean }>();
if (options.publish && program.args.length > 0) program.error('--publish takes every row, so name none.');

const sample = options.sample && resolve(process.env.INIT_CWD ?? '.', options.sample);
const lab = await Lab.open(options.rounds, sample);
process.once('exit', () => rmSync(lab.folder, { recursive: true, force: true }));
process.once('SIGINT', () => process.exit(130));

const machine = `${cpus().length} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()} ${process.arch}`;
const node = (await lab.node('--print', 'process.versions.node')).trim();
const setting = `Measured on ${machine}, with Node ${node} and pi ${PI_VERSION}.`;

const findings: Findings[] = [];
for (const [name, row] of Object.entries(ROWS)) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  const start = Date.now();
  // A row that fails is a missed target, and does not cost the figures of the others.
  findings.push(
    await row(lab).catch((error: unknown) => {
      console.error(causeOf(error));
      return { targets: [{ name: `The row “${name}”`, wanted: 'runs', measured: 'failed', isMet: false }] };
    }),
  );
  console.error(`${name}: ${Math.round((Date.now() - start) / 1000)} s`);
}
const sections = findings.filter((found) => 'rows' in found);
const targets = findings.flatMap(({ targets }) => targets);
console.log([`\n${setting}\n`, ...tablesOf(sections), targetTable('Targets', targets)].join('\n'));
if (options.publish) await publish(setting, sections, targets);
process.exitCode = targets.every(({ isMet }) => isMet) ? 0 : 1;
