import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Dialect, textIn } from './dialect';

const RETRYING = /^(Retrying( \(attempt \d+\/\d+, waiting \d+s\))?\.\.\.|Retry finished, resuming\.)$/;

export const PI: Dialect = {
  /** Its adapter passes on no arguments, so a script stands in between. */
  async withoutTools({ workspace, env }) {
    const [name, script] =
      process.platform === 'win32'
        ? ['without-tools.cmd', '@"%COPPICE_PI%" --no-tools %*\r\n']
        : ['without-tools', '#!/bin/sh\nexec "$COPPICE_PI" --no-tools "$@"\n'];
    await writeFile(join(workspace, name), script, { mode: 0o700 });
    return { env: { PI_ACP_PI_COMMAND: join(workspace, name), COPPICE_PI: env.PI_ACP_PI_COMMAND || 'pi' } };
  },
  statusIn: (update) => (RETRYING.test(textIn(update)?.text ?? '') ? { type: 'retrying' } : undefined),
};
