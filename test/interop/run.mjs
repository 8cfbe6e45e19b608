// Installs the real agents into a cache folder, then runs the tests with no network but loopback.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { KNOWN_PROGRAMS } from '../../src/agents/acp/programs';
import { PI_NODE } from '../../scripts/bench/peer';
import { ensureBrowser } from '../../scripts/editor/browser';
import { ensureNode } from '../../scripts/editor/install';
import { ensureCodeServer } from '../../scripts/editor/install-code-server';
import { packageExtension } from '../../scripts/editor/package';
import { CACHE } from '../../scripts/editor/programs';

// The versions that docs/development.md names, and the adapters that Coppice pins. `INTEROP_LATEST=1` tries the newest.
const AGENTS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@earendil-works/pi-coding-agent': '1.10.0',
  'opencode-ai': '1.19.5',
  ...Object.fromEntries(
    KNOWN_PROGRAMS.filter((it) => it.adapter).map((it) => [it.package, it.adapter.version]),
  ),
};

const latest = Boolean(process.env.INTEROP_LATEST);
const folder = join(CACHE, latest ? 'interop-latest' : 'interop');

function installedVersion(name) {
  const manifest = join(folder, 'node_modules', name, 'package.json');
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
}

function run([program, ...args], env = process.env) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

if (latest || Object.entries(AGENTS).some(([name, version]) => installedVersion(name) !== version)) {
  const agents = Object.entries(AGENTS).map(([name, version]) => `${name}@${latest ? 'latest' : version}`);
  mkdirSync(folder, { recursive: true });
  run(['npm', 'install', '--prefix', folder, '--no-audit', '--no-fund', ...agents]);
}
for (const name of Object.keys(AGENTS)) console.log(name, installedVersion(name));

const namespace = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const isolated = spawnSync('unshare', [...namespace, 'true']).status === 0;
console.log(
  isolated ? 'Network: loopback only.' : 'Network: not isolated, as this system allows no namespace.',
);

const env = {
  ...process.env,
  COPPICE_VSIX: await packageExtension(),
  INTEROP_PATH: [join(folder, 'node_modules', '.bin'), dirname(await ensureNode(PI_NODE))].join(delimiter),
};
const runTests = (...words) => run(isolated ? ['unshare', ...namespace, ...words] : words, env);

// With no argument both run. `editor` picks the tests in the real editor, and any other goes to vitest.
const args = process.argv.slice(2);
if (args[0] !== 'editor') runTests('vitest', 'run', '--config', 'test/interop/vitest.config.mjs', ...args);
if (args[0] === 'editor' || args.length === 0) {
  await ensureCodeServer();
  await ensureBrowser();
  runTests('playwright', 'test', '--config', 'test/interop/playwright.config.mjs', ...args.slice(1));
}
