// Checks a folder of other agents' sessions against its EXPECTED.tsv: npm run test:corpus -- DIR
import { resolve } from 'node:path';
import { causeOf } from '../../src/tree/errors';
import { checkSample } from './check-sample';
import { readExpected } from './expected';

function refuse(message: string): never {
  console.error(`${message}\nUsage: npm run test:corpus -- DIR`);
  process.exit(2);
}

const folder = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? refuse('No folder was given.'));
const samples = await readExpected(folder).catch((error: unknown) =>
  refuse(`Cannot read EXPECTED.tsv in ${folder}: ${causeOf(error)}.`),
);
if (samples.length === 0) refuse(`EXPECTED.tsv in ${folder} lists no files.`);

let failed = 0;
for (const sample of samples) {
  const faults = await checkSample(folder, sample);
  console.log([`${faults.length > 0 ? 'FAIL' : 'ok  '} ${sample.file}`, ...faults].join('\n       '));
  if (faults.length > 0) failed++;
}
console.log(`${samples.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
