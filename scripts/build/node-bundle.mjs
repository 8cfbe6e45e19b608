import { build } from 'esbuild';
import { copyNativeLock, nativeLock } from './native-lock.mjs';

/** For an ES module that Node runs. Bundled CommonJS libraries call `require`, which such a module lacks. */
const WITH_REQUIRE = `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);`;

export const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  plugins: [nativeLock],
};

/** Writes `NAME.mjs` for each entry point, which plain Node starts quickly whatever state `dist/` is in. */
export async function bundleForNode(outdir, entryPoints) {
  await copyNativeLock(outdir);
  const outExtension = { '.js': '.mjs' };
  await build({
    ...FOR_NODE,
    entryPoints,
    outdir,
    outExtension,
    format: 'esm',
    banner: { js: WITH_REQUIRE },
    define: { __dirname: 'import.meta.dirname' },
  });
}
