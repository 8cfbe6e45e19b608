import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ensureNode, installOnce, npmInstall, tryConda } from './install';
import { CACHE, findOnPath, tryApt } from './programs';
import { chosenVersion, type EditorVersion } from './versions';

export interface CodeServerProgram {
  node: string;
  entry: string;
}

/** Finds the chosen code-server in the cache, or installs it: from conda-forge if it can, else from npm. */
export async function ensureCodeServer(): Promise<CodeServerProgram> {
  if (process.platform === 'win32') throw new Error('code-server does not run on Windows. Run this in WSL.');
  const version = chosenVersion();
  const folder = join(CACHE, `code-server-${version.name}`);
  const fromConda = join(folder, 'share/code-server/out/node/entry.js');
  const fromNpm = join(folder, 'node_modules/code-server/out/node/entry.js');

  await installOnce(folder, async () => {
    if (version.onCondaForge && (await tryConda(folder, `code-server=${version.codeServer}`))) return;
    await installFromNpm(folder, version);
  });
  return existsSync(fromConda)
    ? { node: join(folder, 'bin/node'), entry: fromConda }
    : { node: await ensureNode(version.node), entry: fromNpm };
}

async function installFromNpm(folder: string, version: EditorVersion): Promise<void> {
  const lacksKerberos = process.platform === 'linux' && !findOnPath('krb5-config');
  if ((lacksKerberos || !findOnPath('g++')) && !(await tryApt('libkrb5-dev', 'g++', 'make', 'python3'))) {
    throw new Error(
      'code-server compiles on install. Install g++, make, python3 and libkrb5-dev, then run this again.',
    );
  }
  const prefix = dirname(dirname(await ensureNode(version.node)));
  await npmInstall(folder, `code-server@${version.codeServer}`, {
    PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter),
    // code-server reads the Node version from this, and the npm that runs this script has set it.
    npm_config_user_agent: undefined,
    // Its installer asks root for this, though npm has ignored it since version 7.
    npm_config_unsafe_perm: 'true',
    // Its native modules must be built against that Node's headers, not those of the Node that runs this.
    npm_config_nodedir: prefix,
    npm_package_config_node_gyp_nodedir: prefix,
    CPATH: join(prefix, 'include'),
  });
}
