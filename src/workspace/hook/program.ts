// The hook's copy in Coppice's home. An update moves the extension's own folder, and agents' settings stay.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeWhole } from '../../store/durable';
import type { Home } from '../../store/home';
import { ifMissing } from '../../tree/errors';
import { withHeadStart } from './head-start';

export const HOOK_NAME = 'coppice-hook';
export const RECALL_LAUNCHER = 'coppice-recall';
const BUNDLE = `${HOOK_NAME}.cjs`;
const EXECUTABLE = 0o700;

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** What an agent runs. It stays the same for good, as Codex asks for trust again when it changes. */
export function hookCommand(home: Home): string {
  if (process.platform === 'win32') return `node "${join(home.hook, BUNDLE).replaceAll('\\', '/')}"`;
  return `${quoted(join(home.hook, HOOK_NAME))} 2>/dev/null || true`;
}

/** `built` is the folder of Coppice's own bundles. */
export async function placeProgram(home: Home, built: string): Promise<void> {
  const launcher = `#!/bin/sh
# Records what an agent's turn changes, for Coppice. To remove it: coppice hook remove AGENT
runtime=${quoted(process.execPath)}
[ -x "$runtime" ] || runtime=node
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS # They would only slow its start.
exec 2>/dev/null
${withHeadStart(`ELECTRON_RUN_AS_NODE=1 "$runtime" ${quoted(join(home.hook, BUNDLE))}`)}
exit 0
`;
  await place(home, { [BUNDLE]: await readFile(join(built, BUNDLE), 'utf8'), [HOOK_NAME]: launcher });
}

/** It leads to the command line of whichever Coppice was last started. */
export function placeRecallLauncher(home: Home, built: string): Promise<void> {
  const script = `process.env.COPPICE_HOME = ${JSON.stringify(home.root)};
process.argv.splice(2, 0, 'mcp');
await import(${JSON.stringify(pathToFileURL(join(built, 'cli.js')).href)});
`;
  const launcher = `#!/bin/sh
# Lets an agent look up earlier sessions. To remove it: coppice mcp remove AGENT
runtime=${quoted(process.execPath)}
[ -x "$runtime" ] || runtime=node
ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${quoted(join(home.hook, `${RECALL_LAUNCHER}.mjs`))} "$@"
`;
  return place(home, { [`${RECALL_LAUNCHER}.mjs`]: script, [RECALL_LAUNCHER]: launcher });
}

async function place(home: Home, files: Record<string, string>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = join(home.hook, name);
    if ((await readFile(path, 'utf8').catch(ifMissing)) !== content)
      await writeWhole(path, [content], EXECUTABLE);
  }
}

/** Brings a hook that is installed up to this version. */
export async function refreshProgram(home: Home, built: string): Promise<void> {
  if (existsSync(join(home.hook, BUNDLE))) await placeProgram(home, built);
  if (existsSync(join(home.hook, RECALL_LAUNCHER))) await placeRecallLauncher(home, built);
}
