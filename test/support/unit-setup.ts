import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { scratchEnvironment } from './scratch-home';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

const home = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-home-')));
const environment = scratchEnvironment(home);
// Changed in place: `os.homedir()` reads the real environment, not a replaced `process.env`.
for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
Object.assign(process.env, environment);

afterAll(() => rmSync(home, { recursive: true, force: true }));
