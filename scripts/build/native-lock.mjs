// The file lock is a native module. Its builds ship in dist/native, so no package needs node_modules.
import { existsSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';

const TARGETS = ['linux', 'darwin', 'win32'].flatMap((system) => [`${system}-x64`, `${system}-arm64`]);

export async function copyNativeLock(dist) {
  for (const target of TARGETS) {
    const source = join('node_modules/fs-native-extensions/prebuilds', target, 'fs-native-extensions.node');
    const copy = join(dist, 'native', `${target}.node`);
    if (!existsSync(copy) || !readFileSync(copy).equals(readFileSync(source))) await cp(source, copy);
  }
}

// The path goes through a variable so that esbuild leaves the `require` for run time.
const BINDING = `
  const file = ['./native/', process.platform, '-', process.arch, '.node'].join('');
  module.exports = require(file);
`;

/** Points the library at those copies. */
export const nativeLock = {
  name: 'native-lock',
  setup(build) {
    build.onLoad({ filter: /fs-native-extensions[\\/]binding\.js$/ }, () => ({ contents: BINDING }));
  },
};
